import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "../../src/base/json.ts";
import { SPLIT_FLAGS } from "../../src/cli/split.ts";
import { headerOf } from "../../src/model/object.ts";
import { Session } from "../../src/run/session.ts";
import { planSplit } from "../../src/split/plan.ts";
import { readEntries } from "../../src/yaml/read.ts";
import {
  configMap,
  crd,
  largeConfigMap,
  namelessConfigMap,
  namespace,
  operator,
  razeeInstaller,
  resource,
  yamlOf,
} from "../support/bundles.ts";
import { checkFiles, makeRepository, ROOT, runCli, writeFiles } from "../support/run.ts";

const GROUP = "shop.example";
const BUNDLE = yamlOf(resource(GROUP, "Widget", "shop"), crd(GROUP), namespace("shop"));
const WAIT = "kubectl wait --for=condition=Established --timeout=300s";

const valuesIn = (text: string) => Array.from(readEntries(text), ({ value }) => value);
const kindsIn = (text: string) => valuesIn(text).map((value) => headerOf(value).kind);

function plan(texts: string | readonly string[], cwd = makeRepository({}), options = {}) {
  const sources = [texts].flat().map((text, index) => ({ file: `${cwd}/${index}.yaml`, name: `${index}.yaml`, text }));
  const made = planSplit(new Session({ cwd, literal: true, cache: false, ...options }), sources, "out");
  return { ...made, texts: made.files.map(({ text }) => text), kinds: made.files.map(({ text }) => kindsIn(text)) };
}

describe("phases", () => {
  test("CRDs and Namespaces come first, with a wait for the CRDs", () => {
    const { kinds, commands, notes } = plan(BUNDLE);
    expect(kinds).toEqual([["CustomResourceDefinition", "Namespace"], ["Widget"]]);
    expect(commands).toEqual([
      "kubectl apply -f out/01-definitions.yaml",
      `${WAIT} crd/widgets.shop.example`,
      "kubectl apply -f out/02-resources.yaml",
    ]);
    expect(notes).toEqual([]);
  });

  test("a bundle with nothing to wait for is one phase", () => {
    expect(plan([configMap("b"), configMap("a")]).commands).toEqual(["kubectl apply -f out/01-resources.yaml"]);
  });

  test("a resource follows the installer of its CRD, and all else goes with the installer", () => {
    const bundle = yamlOf(
      resource("deploy.razee.io", "RemoteResource"),
      razeeInstaller,
      resource(GROUP),
      configMap("a"),
    );
    const { kinds, commands, notes } = plan(bundle);
    expect(kinds).toEqual([["Job", "Widget", "ConfigMap"], ["RemoteResource"]]);
    expect(commands.slice(1, 3)).toEqual([
      "for try in $(seq 150); do kubectl get RemoteResource.v1.deploy.razee.io >/dev/null 2>&1 && break; sleep 2; done",
      `${WAIT} crd $(kubectl api-resources --api-group=deploy.razee.io -o name)`,
    ]);
    expect(notes).toEqual([
      "nothing here is known to install Widget.shop.example, which the cluster must serve already",
    ]);
  });

  test("a Constraint follows the template that makes its kind", () => {
    const template = `${resource("templates.gatekeeper.sh", "ConstraintTemplate")}spec: { crd: { spec: { names: { kind: Own } } } }\n`;
    const constraints = ["Own", "Other"].map((kind) => resource("constraints.gatekeeper.sh", kind));
    expect(plan([...constraints, template]).kinds).toEqual([["Other", "ConstraintTemplate"], ["Own"]]);
  });

  test("a kind that --crds names is not waited for", () => {
    const cwd = makeRepository({ "crds/a.yaml": crd("deploy.razee.io") });
    const { kinds } = plan(yamlOf(razeeInstaller, resource("deploy.razee.io")), cwd, { crds: ["crds"] });
    expect(kinds).toEqual([["Job", "Widget"]]);
  });

  describe("with the user's own pack", () => {
    const installs = (from: string, to: string) =>
      `  - { id: ${from}, kinds: [Widget.${from}.example], installs: [{ crds: [${to}.example] }] }\n`;
    const split = (rules: string, ...groups: string[]) =>
      plan(
        groups.map((group) => resource(`${group}.example`)),
        makeRepository({ ".kubevet.yaml": `customRules:\n${rules}` }),
      ).texts.map((text) => /apiVersion: (\w)/.exec(text)?.[1]);

    test("installers form a chain", () => {
      expect(split(installs("a", "b") + installs("b", "c"), "c", "b", "a")).toEqual(["a", "b", "c"]);
    });

    test("an installer does not wait for itself", () => {
      expect(split(installs("a", "a"), "a")).toEqual(["a"]);
    });

    test("a circle is refused", () => {
      expect(() => split(installs("a", "b") + installs("b", "a"), "a", "b")).toThrow(
        "0.yaml:1: Widget one waits for objects that install each other's CRDs",
      );
    });
  });

  test("a resource waits for the webhook that admits it, one operator at a time", () => {
    const [first, second] = ["a.example", "b.example"] as const;
    const { commands, texts } = plan([operator("a", first), operator("b", second), resource(second), resource(first)]);
    expect(commands).toEqual([
      "kubectl apply -f out/01-resources.yaml",
      "kubectl wait --for=condition=Available --timeout=300s --namespace=default deployment/a",
      "kubectl apply -f out/02-resources.yaml",
      "kubectl wait --for=condition=Available --timeout=300s --namespace=default deployment/b",
      "kubectl apply -f out/03-resources.yaml",
    ]);
    expect(texts[1]).toContain(first);
    expect(plan([operator("a", first, "Ignore"), resource(first)]).commands).toHaveLength(1);
  });

  test("a Pod follows its ServiceAccount", () => {
    const pod = "apiVersion: v1\nkind: Pod\nmetadata: { name: a }\nspec: { serviceAccountName: web }\n";
    const account = (name: string) => `apiVersion: v1\nkind: ServiceAccount\nmetadata: { name: ${name} }\n`;
    expect(plan([pod, account("web")]).kinds).toEqual([["ServiceAccount"], ["Pod"]]);
    expect(plan([pod, account("other")]).kinds).toEqual([["Pod", "ServiceAccount"]]);
  });

  test("what `kubectl apply` cannot send goes another way", () => {
    const bundle = [namelessConfigMap, largeConfigMap("large"), configMap("small")];
    const verbs = (options = {}) =>
      plan(bundle, undefined, options).commands.map((command) => /kubectl (.*) -f/.exec(command)?.[1]);
    expect(verbs()).toEqual(["apply", "apply --server-side", "create"]);
    expect(verbs({ applier: "kubectl-server-side" })).toEqual(["apply --server-side", "create"]);
    expect(verbs({ applier: "kubectl-create" })).toEqual(["create"]);
  });

  test("other errors are counted, and do not stop it", () => {
    expect(plan(`${configMap("a")}daat: {}\n`).notes).toEqual([expect.stringContaining("leaves 1 error")]);
  });

  test("the order findings point to it, and its phases have none", async () => {
    const bundle = yamlOf(BUNDLE, razeeInstaller, resource("deploy.razee.io"));
    const outOfOrder = async (files: Record<string, string>) =>
      (await checkFiles(files)).findings.filter(({ outcome }) => outcome === "out-of-order");
    const pointer = expect.stringContaining("`kubevet split");
    expect((await outOfOrder({ "a.yaml": bundle })).map(({ help }) => help)).toEqual([pointer, pointer, pointer]);
    expect(await outOfOrder(Object.fromEntries(plan(bundle).files.map(({ name, text }) => [name, text])))).toEqual([]);
  });
});

describe("text", () => {
  test("each document keeps its bytes, its `---` line and the comments above it", () => {
    const map = `# Licence\n---\n${configMap("a")}data:   {mode: '0644'}   # odd\n\n`;
    const space = `--- # ours\n# Why\n${namespace("shop")}---\n# The end`;
    expect(plan(map + space).texts).toEqual([`${space}\n`, `---\n${map}`]);
  });

  test("line ends stay as they are", () => {
    const windows = (text: string) => text.replaceAll("\n", "\r\n");
    expect(plan(windows(yamlOf(configMap("a"), namespace("b")))).texts).toEqual([
      windows(`---\n${namespace("b")}`),
      windows(`---\n${configMap("a")}`),
    ]);
  });

  test("JSON stays JSON, in files of its own", () => {
    const json = '{"apiVersion": "v1", "kind": "ConfigMap",\n\t"metadata": {"name": "a"}, "data": {"url": "a\\/b"}}';
    const { files } = plan([json + json, configMap("b")]);
    expect(files).toEqual([
      { name: "01-resources.json", text: `${json}\n${json}\n` },
      { name: "02-resources.yaml", text: `---\n${configMap("b")}` },
    ]);
  });

  test("a List is cut between its items", () => {
    const [head, tail] = ["---\napiVersion: v1\nitems:\n", "kind: List # after\n"];
    const map =
      "# Settings\n- apiVersion: v1\n  kind: ConfigMap\n  metadata: { name: a }\n  data:\n    a: |+\n      # text\n\n";
    const space = "# Home\n-\n  apiVersion: v1\n  kind: Namespace\n  metadata:\n    name: b # ours\n";
    expect(plan(head + map + space + tail).texts).toEqual([head + space + tail, head + map + tail]);
  });

  test("a JSON List keeps its numbers", () => {
    const widget = '\n  {"apiVersion": "a.example/v1", "kind": "Widget", "spec": {"n": 9007199254740993, "m": 1.0}}';
    const space = '\n  {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "b"}}';
    const list = (...items: string[]) => `{"apiVersion": "v1", "kind": "List", "items": [${items.join(",")}\n]}\n`;
    expect(plan(list(widget, space, widget)).texts).toEqual([list(space), list(widget, widget)]);
  });

  test("a List that is read item by item is cut as well", () => {
    const item = (text: string) => `- ${text.trimEnd().replaceAll("\n", "\n  ")}\n`;
    const maps = Array.from(
      { length: 12 },
      (_none, index) => `${configMap(`m${index}`)}data: { a: ${"x".repeat(200_000)} }`,
    );
    const { kinds } = plan(`apiVersion: v1\nkind: List\nitems:\n${[...maps, namespace("b")].map(item).join("")}`);
    expect(kinds).toEqual([["Namespace"], maps.map(() => "ConfigMap")]);
  });

  test("an alias between items is kept within a phase, and refused across phases", () => {
    const list = (kind: string) =>
      `apiVersion: v1\nkind: List\nitems:\n- { apiVersion: v1, kind: ${kind}, metadata: &m { name: a } }\n- { apiVersion: v1, kind: Secret, metadata: *m }\n`;
    expect(plan(list("ConfigMap")).texts).toEqual([`---\n${list("ConfigMap")}`]);
    expect(() => plan(list("Namespace"))).toThrow("Secret a cannot be taken out of this List");
  });

  test("however objects are written, each comes out once and unchanged", () => {
    const cwd = makeRepository({});
    const object = fc.constantFrom(
      configMap("a"),
      `${configMap("b")}data:\n  text: |+\n    # kept\n\n`,
      `${configMap("c")}data:\n  text: >-\n    - folded\n`,
      `${configMap("d")}data:\n`,
      namespace("shop"),
      crd(GROUP),
      resource(GROUP),
    );
    const json = (text: string) => stringify(valuesIn(text)[0]);
    const block = (indent: string, items: string[]) =>
      items.map((text) => `# note\n${indent}- ${text.replace(/\n(?=.)/g, `\n${indent}  `)}`).join("");
    const writers = [
      (items: string[]) => yamlOf(...items),
      (items: string[]) => `---\n---\n${items.join("...\n--- # next\n")}`,
      (items: string[]) => items.map(json).join("\n"),
      (items: string[]) => items.map(json).join("\n---\n").replace(/^/, "---\n"),
      (items: string[]) => `{"kind": "List", "apiVersion": "v1", "items": [${items.map(json).join(" ,\n")}]}`,
      (items: string[]) => `kind: List\napiVersion: v1\nitems: [\n  ${items.map(json).join(", # a, b\n  ")},\n  ]\n`,
      (items: string[]) => `apiVersion: v1\nitems:\n${block("", items)}kind: List\n`,
      (items: string[]) => `kind: List\napiVersion: v1\nitems: # all\n${block("  ", items)}`,
    ];
    const file = fc
      .tuple(
        fc.constantFrom(...writers),
        fc.array(object, { minLength: 1, maxLength: 4 }),
        fc.constantFrom("\n", "\r\n"),
      )
      .map(([write, items, newline]) => write(items).replaceAll("\n", newline));
    const sorted = (texts: readonly string[]) => texts.flatMap(valuesIn).map(stringify).sort();
    const holds = (texts: string[]) => void expect(sorted(plan(texts, cwd).texts)).toEqual(sorted(texts));
    fc.assert(fc.property(fc.array(file, { minLength: 1, maxLength: 3 }), holds), { seed: 1, numRuns: 150 });
  });
});

describe("the command", () => {
  const contents = (folder: string) =>
    Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
  const PHASES = ["01-definitions.yaml", "02-resources.yaml"];

  test("reads files, folders, standard input and UTF-16, and prints nothing but commands", () => {
    const cwd = makeRepository({
      "in/b.yml": Buffer.from(`\uFEFF${configMap("b")}`, "utf16le"),
      "in/a.yaml": configMap("a"),
      "in/notes.txt": "no",
      "-c.yaml": configMap("c"),
    });
    const args = ["split", "--out", "deep/out", "in", "-", "in/a.yaml", "--", "-c.yaml"];
    expect(runCli(args, { cwd, input: configMap("piped") })).toEqual({
      status: 0,
      stdout: "kubectl apply -f deep/out/01-resources.yaml\n",
      stderr: "kubevet: wrote 1 file in deep/out\n",
    });
    const maps = ["a", "b", "piped", "c"].map((name) => configMap(name));
    expect(contents(join(cwd, "deep/out"))).toEqual({ "01-resources.yaml": `---\n${yamlOf(...maps)}` });
    expect(readdirSync(join(cwd, "deep"))).toEqual(["out"]);
  });

  test("replaces phases only with --force, and then leaves no old one", () => {
    const before = { "07-resources.json": "old", "02-resources.yaml": "old", "README.md": "mine" };
    const cwd = makeRepository({ "a.yaml": BUNDLE });
    writeFiles(join(cwd, "out"), before);
    const refused = runCli(["split", "a.yaml", "--out", "out"], { cwd });
    expect(refused).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("exists; --force") });
    expect(contents(join(cwd, "out"))).toEqual(before);
    expect(runCli(["split", "a.yaml", "--out", "out", "--force"], { cwd }).status).toBe(0);
    expect(readdirSync(join(cwd, "out"))).toEqual([...PHASES, "README.md"]);
  });

  test("never replaces its own input", () => {
    const cwd = makeRepository({ "01-resources.yaml": BUNDLE });
    const { stderr } = runCli(["split", "01-resources.yaml", "--out", ".", "--force"], { cwd });
    expect(stderr).toContain("01-resources.yaml is among the files to split");
    expect(readFileSync(join(cwd, "01-resources.yaml"), "utf8")).toBe(BUNDLE);
  });

  test.skipIf(process.platform === "win32")("keeps a private file private", () => {
    const cwd = makeRepository({ "a.yaml": BUNDLE });
    chmodSync(join(cwd, "a.yaml"), 0o600);
    runCli(["split", "a.yaml", "--out", "out"], { cwd });
    expect(PHASES.map((name) => statSync(join(cwd, "out", name)).mode & 0o777)).toEqual([0o600, 0o600]);
  });

  test.skipIf(process.platform === "win32")("a shell passes odd names on as they are", () => {
    const cwd = makeRepository({ "a.yaml": crd(GROUP).replace("widgets.shop.example", "a b;$(c)'`d`") });
    const { stdout } = runCli(["split", "a.yaml", "--out", "it's $HOME, *"], { cwd });
    const input = `kubectl() { for word; do :; done; printf '%s\\n' "$word"; }\n${stdout}`;
    expect(spawnSync("sh", ["-e"], { cwd, input, encoding: "utf8" }).stdout).toBe(
      "\"it's $HOME, */01-definitions.yaml\"\ncrd/a b;$(c)'`d`\n",
    );
  });

  const KUSTOMIZATION = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n";
  test.each<[string, string | Uint8Array, string[]?]>([
    ["a.yaml:6: ", `${configMap("a")}---\nkind: ConfigMap\n\tdata: 1\n`],
    ["a.yaml:1: this is not an object with a valid `apiVersion` and `kind`", "- one\n"],
    ["a.yaml:1: this is not an object with a valid", "apiVersion: v1\nkind: --all\n"],
    ["a.yaml:1: this is for kustomize", KUSTOMIZATION],
    ["a.yaml:1: `crd/\\u001b[2J` has a control character", crd(GROUP).replace("widgets.shop.example", "\\e[2J")],
    ["a.yaml: no objects to split", "# nothing\n"],
    ["a.yaml: the file is not text", Buffer.from([1, 0, 2, 0, 0])],
    ["a.yaml: some bytes are not valid text", Buffer.from(`${configMap("a")}# \xe9\n`, "latin1")],
    ["b.yaml: no such file or folder", BUNDLE, ["a.yaml", "b.yaml", "--out", "out"]],
    ["<stdin>: no objects to split", BUNDLE, ["-", "--out", "out"]],
    ["name the files to split", BUNDLE, ["--out", "out"]],
    ["name the folder for the phases with --out", BUNDLE, ["a.yaml"]],
    ["--out a.yaml: it is not a folder", BUNDLE, ["a.yaml", "--out", "a.yaml"]],
    ["--out a.yaml/out: cannot write there", BUNDLE, ["a.yaml", "--out", "a.yaml/out"]],
    ["helm", BUNDLE, ["a.yaml", "--out", "out", "--applier", "helm"]],
  ])("says %j, and writes nothing", (message, content, args = ["a.yaml", "--out", "out"]) => {
    const cwd = makeRepository({ "a.yaml": content });
    const result = runCli(["split", ...args], { cwd });
    expect(result).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect(existsSync(join(cwd, "out"))).toBe(false);
  });

  test("has its flags in --help and in the manual", () => {
    const help = runCli(["split", "--help"]).stdout;
    const page = readFileSync(join(ROOT, "docs/order.md"), "utf8");
    const flags = Object.keys(SPLIT_FLAGS).map((flag) => `--${flag}`);
    expect(flags.filter((flag) => !help.includes(flag) || !page.includes(`\`${flag}`))).toEqual([]);
  });
});
