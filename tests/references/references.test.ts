import { expect, test } from "vitest";
import rules from "../../rules/index.ts";
import { referencesIn } from "../../src/api/index.ts";
import { createRulebook } from "../../src/engine/rulebook.ts";
import { Session } from "../../src/run/session.ts";
import { snippet } from "../support/manual.ts";
import { configMap, deployment, type Files, flux, object, scenario, textsOf } from "../support/repositories.ts";
import { checkFiles, makeRepository } from "../support/run.ts";

const inShop = (name: string) => ({ name, namespace: "shop" });
const reader = (ref: object, name = "web") => deployment({ envFrom: [ref] }, inShop(name));
const listing = (...resources: string[]) => ({ resources });

test("the manual's pack declares a reference, the parts of its target, and what an operator makes", async () => {
  const migration = (name: string, databaseRef: object) =>
    object("example.com/v1", "Migration", inShop(name), { spec: { databaseRef } });
  const env = (key: string) => ({ name: key, valueFrom: { secretKeyRef: { name: "orders-login", key } } });
  const { findings } = await checkFiles(
    textsOf({
      ".kubevet.yaml": "packs: [team.pack]\n",
      "team.pack": snippet("packs.md", "team/database-not-found"),
      "app.yaml": [
        object("example.com/v1", "Database", inShop("orders"), { spec: { schemas: [{ name: "public" }] } }),
        migration("a", { name: "orders", schema: "public" }),
        migration("b", { name: "orders", schema: "audit" }),
        migration("c", { name: "orders", kind: "ClusterDatabase" }),
        migration("d", { name: "billing" }),
        deployment({ env: [env("user"), env("pass")] }, inShop("web")),
      ],
    }),
  );
  const alarms = findings.filter(({ severity }) => severity !== "info");
  expect(alarms.map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`)).toEqual([
    "error team/database-not-found: Database shop/orders has no schema `audit`, only `public`",
    "warning team/database-not-found: there is no ClusterDatabase `orders`: that is the name of a Database",
    "warning secret-not-found: Secret shop/orders-login has no key `pass`, only `user` and `password`",
  ]);
});

test("an editor can ask for an object's references, their targets and candidates, and its referrers", () => {
  const cwd = makeRepository(
    textsOf({
      "app.yaml": [
        configMap(inShop("settings")),
        configMap(inShop("flags")),
        configMap({ name: "settings", namespace: "other" }),
        reader({ configMapRef: { name: "settings" } }),
      ],
    }),
  );
  const { plan, across } = new Session({ cwd, cache: false }).select(["."])[0]!.project;
  const objects = across.groupOf(plan.unitsOf(`${cwd}/app.yaml`));
  const references = referencesIn(objects);
  const [link, another] = references.linksOf(objects.find("Deployment.apps", "web")[0]!);
  expect([link?.path.at(-2), another]).toEqual(["configMapRef", undefined]);
  expect(references.targetsOf(link!).map(({ at }) => at.object.document)).toEqual([0]);
  expect(references.candidatesFor(link!).map(({ name }) => name)).toEqual(["settings", "flags"]);
  expect(objects.ofKind("ConfigMap").map((member) => references.referrersOf(member))).toEqual([[link], [], []]);
});

test("no two collectors share an id, under which one would read the other's facts", () => {
  const collectors = new Set(createRulebook(rules).batchRules.flatMap((rule) => rule.collectors));
  const ids = [...collectors].map(({ id }) => id);
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

const MISSPELLED: Files = {
  "app/web.yaml": reader({ secretRef: { name: "web-lgoin" } }),
  "app/secret.yaml": object("v1", "Secret", inShop("web-login")),
  "app/kustomization.yaml": listing("web.yaml", "secret.yaml"),
};
const withToo = (more: object | object[]): Files => ({
  ...MISSPELLED,
  "app/more.yaml": more,
  "app/kustomization.yaml": listing("web.yaml", "secret.yaml", "more.yaml"),
});
const FOUND = ["app/web.yaml: warning secret-not-found"];

scenario("an unused object of nearly the name is evidence", MISSPELLED, FOUND);
scenario("but not when a script mentions it", withToo(configMap(inShop("job"), { run: "get secret web-login" })));
scenario("nor when an operator's resource has the name", withToo(object("example.com/v1", "Key", inShop("web-lgoin"))));
scenario("nor beside a remote base", {
  ...MISSPELLED,
  "app/kustomization.yaml": listing("web.yaml", "secret.yaml", "https://example.com/base.yaml"),
});
scenario("nor when another part of the repository has the very name", {
  ...MISSPELLED,
  "logins/secret.yaml": object("v1", "Secret", inShop("web-lgoin")),
});
scenario(
  "another overlay of the same app is no excuse",
  {
    ...MISSPELLED,
    "prod/kustomization.yaml": listing("../app"),
    "test/kustomization.yaml": listing("../app", "secret.yaml"),
    "test/secret.yaml": object("v1", "Secret", inShop("web-lgoin")),
  },
  FOUND,
);
scenario(
  "a reference is followed across the Kustomizations of a cluster",
  {
    "cluster/kustomization.yaml": listing("sync.yaml"),
    "cluster/sync.yaml": [flux("web", "./web"), flux("settings", "./settings")],
    "web/web.yaml": deployment(
      { env: [{ name: "A", valueFrom: { configMapKeyRef: { name: "settings", key: "b" } } }] },
      inShop("web"),
    ),
    "settings/settings.yaml": configMap(inShop("settings"), { a: "1" }),
  },
  ["web/web.yaml: error config-map-not-found"],
);

test("a Secret's values are no addresses", async () => {
  const service = object("v1", "Service", { name: "db", namespace: "data" }, { spec: { ports: [{ port: 1 }] } });
  const secret = object("v1", "Secret", inShop("a"), { stringData: { url: "db.data.svc:2" } });
  const plain = configMap(inShop("a"), { url: "db.data.svc:3" });
  const { findings } = await checkFiles(textsOf({ "app.yaml": [service, secret, plain] }));
  expect(findings.map(({ message }) => message)).toEqual(["Service data/db has no port number `3`, only `1`"]);
});

const readers = (count: number): Files =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `${index}.yaml`,
      reader({ secretRef: { name: "web-login" } }, `a${index}`),
    ]),
  );
const SLIP = { "web.yaml": MISSPELLED["app/web.yaml"]!, "secret.yaml": MISSPELLED["app/secret.yaml"]! };

scenario("a near name with a few users is another object's", { ...SLIP, ...readers(3) });
scenario("a name that many spell one way shows the slip", { ...SLIP, ...readers(4) }, [
  "web.yaml: warning secret-not-found",
]);

test.each([
  ["renames", { name: "web", port: 80 }],
  ["deletes", { port: 80, $patch: "delete" }],
])("a check of only the patch that %s a port shows the route that names it", (_, port) => {
  const service = (...ports: object[]) => object("v1", "Service", inShop("web"), { spec: { ports } });
  const spec = { defaultBackend: { service: { name: "web", port: { name: "http" } } } };
  const cwd = makeRepository(
    textsOf({
      "base/service.yaml": service({ name: "http", port: 80 }, { name: "admin", port: 81 }),
      "base/ingress.yaml": object("networking.k8s.io/v1", "Ingress", inShop("web"), { spec }),
      "base/kustomization.yaml": listing("service.yaml", "ingress.yaml"),
      "prod/port.yaml": service(port),
      "prod/kustomization.yaml": { ...listing("../base"), patches: [{ path: "port.yaml" }] },
    }),
  );
  const { findings } = new Session({ cwd, cache: false }).checkNow(["prod/port.yaml"]);
  expect(findings.map(({ file, rule }) => `${file} ${rule}`)).toEqual(["base/ingress.yaml backend-not-found"]);
});
