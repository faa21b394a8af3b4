import { defineBatchRule, defineCollector, isDefinite, type Json, quoted } from "../../src/api/index.ts";
import { indexBy } from "./indexes.ts";

const ANNOTATION = ["metadata", "annotations", "traefik.ingress.kubernetes.io/router.middlewares"] as const;
const INGRESS = "Ingress.networking.k8s.io";
const PROVIDER = "@kubernetescrd";

const usedMiddlewares = defineCollector<string[], Json>({
  id: "used-middlewares",
  kinds: [INGRESS],
  collect(ingress) {
    const { value } = ANNOTATION.reduce((field, key) => field.get(key), ingress);
    return typeof value === "string" ? value.split(",").map((name) => name.trim()) : undefined;
  },
});

export default defineBatchRule({
  id: "middleware-misnamed",
  outcome: "breaks",
  severity: "warning",
  summary: "An Ingress names a Traefik Middleware without its namespace or provider, or with another namespace.",
  why: "In the annotation a Middleware is `NAMESPACE-NAME@kubernetescrd`. Traefik drops a router that lacks a middleware.",
  cure: "Write the Middleware's namespace, a dash, its name and `@kubernetescrd`.",
  source: "https://doc.traefik.io/traefik/reference/routing-configuration/kubernetes/ingress/",
  scope: "cluster",
  kinds: [INGRESS],
  collectors: [usedMiddlewares],
  check(objects, { report }) {
    const middlewares = [
      ...objects.ofKind("Middleware.traefik.io"),
      ...objects.ofKind("Middleware.traefik.containo.us"),
    ];
    if (!middlewares.every(({ header }) => isDefinite(header.namespace) && isDefinite(header.name))) return;
    const byName = indexBy(middlewares, ({ header }) => header.name);
    const byFullName = indexBy(middlewares, ({ header }) => `${header.namespace}-${header.name}`);
    for (const { member, fact } of objects.facts(usedMiddlewares)) {
      for (const written of fact) {
        const name = written.replace(PROVIDER, "");
        if (name.includes("@") || (written !== name && byFullName.has(name))) continue;
        // People take the namespace for that of the Ingress, or for `default`.
        const bare = [member.header.namespace, "default"].map((namespace) => name.replace(`${namespace}-`, ""));
        const [meant, another] =
          byFullName.get(name) ?? [name, ...bare].map((one) => byName.get(one)).find(Boolean) ?? [];
        if (!meant || another || member.batch.incomplete) continue;
        const full = `${meant.header.namespace}-${meant.header.name}${PROVIDER}`;
        report({
          at: member.at(...ANNOTATION),
          message: `Traefik knows this Middleware as ${quoted(full)}, and not as ${quoted(written)}`,
          effect: "Traefik drops the route, and answers with 404",
          related: [{ at: meant.at("metadata", "name"), label: "the Middleware" }],
        });
      }
    }
  },
});
