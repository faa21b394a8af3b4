import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { UsageError } from "../../src/base/errors.ts";
import { readConfig } from "../../src/config/config.ts";
import { APPLIERS } from "../../src/model/applier.ts";
import type { Report } from "../../src/model/report.ts";
import { FORMATS } from "../../src/output/formats.ts";
import { configMap, DOUBTFUL, FAULTY, PACK, SIZE_SCHEMA, VALID, widget, widgetCrd } from "../support/manifests.ts";
import { checkFiles, checkFolder, makeRepository, ROOT, runCli } from "../support/run.ts";

const brief = ({ findings }: Report) => findings.map(({ file, severity, rule }) => `${file} ${severity} ${rule}`);
const OFF = "rules: { unknown-field: off }\n";
const FLOW_SCHEMA =
  "apiVersion: flowcontrol.apiserver.k8s.io/v1beta3\nkind: FlowSchema\nmetadata: { name: a }\nspec: { priorityLevelConfiguration: { name: a } }\n";

describe("which config", () => {
  test("it is found upwards, and its paths count from its own folder", async () => {
    const root = makeRepository({
      ".kubevet.yml": "ignore: [/apps/old.yaml]",
      "apps/old.yaml": FAULTY,
      "apps/new.yaml": FAULTY,
    });
    expect(brief(await checkFolder(join(root, "apps")))).toEqual(["new.yaml error unknown-field"]);
  });

  test("each file has the nearest one, and nothing of those above", async () => {
    const files = {
      ".kubevet.yaml": OFF,
      "a.yaml": FAULTY,
      "team/.kubevet.yaml": "# none yet\n",
      "team/a.yaml": FAULTY,
    };
    expect(brief(await checkFiles(files))).toEqual(["team/a.yaml error unknown-field"]);
  });

  test("--config and --no-config replace it", async () => {
    const files = { ".kubevet.yaml": OFF, "ci.yaml": "rules: { unknown-field: warning }", "a.yaml": FAULTY };
    expect(brief(await checkFiles(files, ["--config", "ci.yaml"]))).toEqual(["a.yaml warning unknown-field"]);
    expect(brief(await checkFiles(files, ["--no-config"]))).toEqual(["a.yaml error unknown-field"]);
    await expect(checkFiles(files, ["--config", "no.yaml"])).rejects.toThrow(
      "no.yaml: cannot read the config: no such file",
    );
  });
});

describe.each([
  {
    setting: "kubernetesVersion: 1.30",
    text: FLOW_SCHEMA,
    without: ["error removed-api"],
    withIt: ["warning deprecated-api"],
  },
  {
    setting: "applier: kubectl-create",
    text: VALID.replace("name:", "generateName:"),
    before: "applier: kubectl-apply",
    without: ["error generated-name"],
    withIt: [],
  },
  {
    setting: "crds: [.git/crds.json]",
    text: widget({ sise: 1 }),
    without: ["info no-schema"],
    withIt: ["error unknown-field"],
  },
  {
    setting: 'schemaLocations: [".git/{{.ResourceKind}}.json"]',
    text: widget({ size: "large" }),
    without: ["info no-schema"],
    withIt: ["error wrong-type"],
  },
  { setting: "packs: [.git/pack.yaml]", text: VALID, without: [], withIt: ["error team/named"] },
  {
    setting: "rules: { unknown-field: info }",
    text: FAULTY,
    without: ["error unknown-field"],
    withIt: ["info unknown-field"],
  },
  { setting: "requireSchemas: true", text: widget({}), without: ["info no-schema"], withIt: ["error no-schema"] },
  {
    setting: "freshCluster: true",
    text: configMap("  namespace: shop\n"),
    without: [],
    withIt: ["error missing-namespace"],
  },
])("$setting", ({ setting, before = "", text, without, withIt }) => {
  // Nothing under .git is found unless a setting names it.
  const files = {
    "a/x.yaml": text,
    "b/x.yaml": text,
    ".git/crds.json": widgetCrd(SIZE_SCHEMA),
    ".git/widget.json": JSON.stringify({ type: "object", properties: { spec: SIZE_SCHEMA } }),
    ".git/pack.yaml": PACK,
  };
  const both = (a: string[], b: string[]) => [...a.map((it) => `a/x.yaml ${it}`), ...b.map((it) => `b/x.yaml ${it}`)];

  test("holds for every file", async () => {
    expect(brief(await checkFiles({ ...files, ".kubevet.yaml": setting }))).toEqual(both(withIt, withIt));
  });

  test("holds by path", async () => {
    const config = `${before}\noverrides:\n  - paths: [b/]\n    ${setting}\n`;
    expect(brief(await checkFiles({ ...files, ".kubevet.yaml": config }))).toEqual(both(without, withIt));
  });
});

test("a later override wins, and keeps what it does not set", async () => {
  const config = `rules: { service-named-kubernetes: error }
overrides:
  - { paths: ["*.yaml"], rules: { unknown-field: off } }
  - { paths: [b.yaml], rules: { unknown-field: warning } }
`;
  const files = { ".kubevet.yaml": config, "a.yaml": FAULTY, "b.yaml": `${FAULTY}---\n${DOUBTFUL}` };
  expect(brief(await checkFiles(files))).toEqual([
    "b.yaml warning unknown-field",
    "b.yaml error service-named-kubernetes",
  ]);
});

test("flags win over the config and its overrides", async () => {
  const config = "requireSchemas: true\noverrides: [{ paths: [a.yaml], kubernetesVersion: 1.34 }]";
  const files = { ".kubevet.yaml": config, "a.yaml": FLOW_SCHEMA, "b.json": widget({}) };
  const report = await checkFiles(files, ["--kubernetes-version", "1.30", "--require-schemas=false"]);
  expect(brief(report)).toEqual(["a.yaml warning deprecated-api", "b.json info no-schema"]);
});

test("format and failOn come from the config unless a flag gives them", () => {
  const cwd = makeRepository({ ".kubevet.yaml": "format: line\nfailOn: warning\n", "a.yaml": DOUBTFUL });
  expect(runCli([], { cwd })).toMatchObject({ status: 1, stdout: expect.stringMatching(/^a.yaml:4:9: warning: /) });
  expect(runCli(["--fail-on", "error", "--format", "json"], { cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^\{/),
  });
});

describe("ignore", () => {
  const names = ["a.yaml", "old/a.yaml", "old/keep.yaml", "apps/old/a.yaml"];

  test.each([
    ["old/", ["a.yaml"]],
    ["./old", ["a.yaml", "apps/old/a.yaml"]],
    ["a.yaml", ["old/keep.yaml"]],
    ["'**/old/*', '!./old/keep.yaml'", ["a.yaml", "old/keep.yaml"]],
    ["'apps\\old\\'", ["a.yaml", "old/a.yaml", "old/keep.yaml"]],
    ["'.\\old\\*.yaml'", ["a.yaml", "apps/old/a.yaml"]],
  ])("%s", async (patterns, left) => {
    const files = {
      ".kubevet.yaml": `ignore: [${patterns}]`,
      ...Object.fromEntries(names.map((name) => [name, FAULTY])),
    };
    const { findings, skipped } = await checkFiles(files);
    expect(findings.map(({ file }) => file)).toEqual(left);
    expect(skipped["ignored by the config"]).toBe(names.length - left.length);
  });

  test("holds for a file that is named, as by a hook, and an ignored CRD still gives its schema", async () => {
    const files = {
      ".kubevet.yaml": "ignore: [vendor/]",
      "vendor/a.yaml": FAULTY,
      "vendor/crd.json": widgetCrd(SIZE_SCHEMA),
      "w.json": widget({ sise: 1 }),
    };
    expect(brief(await checkFiles(files, ["vendor/a.yaml", "w.json"]))).toEqual(["w.json error unknown-field"]);
  });
});

test.each([
  [
    "version: 1\nkubernetes-version: 1.33",
    "2:1: the config has no setting `kubernetes-version`; did you mean `kubernetesVersion`?",
  ],
  ["exclude: [old]", "1:1: the config has no setting `exclude`; it takes version, kubernetesVersion,"],
  ["__proto__: { literal: true }", "1:1: the config has no setting `__proto__`"],
  ["applier: fluxx", "1:10: `applier` must be `kubectl-apply`, "],
  ["failOn: warnings", "1:9: `failOn` must be `error` or `warning`; did you mean `warning`?"],
  ["rules:\n  unknown-feild: off", "2:3: there is no rule `unknown-feild`; did you mean `unknown-field`?"],
  ["rules:\n  constructor: off", "2:3: there is no rule `constructor`"],
  ["rules:\n  __proto__: off", "2:3: there is no rule `__proto__`"],
  ["rules:\n  unknown-field: on", "2:18: `rules.unknown-field` must be `error`, `warning`, `info` or `off`"],
  ["rules:\n  unknown-field: { toString: 1 }", "2:3: `rules.unknown-field` must be"],
  [
    "overrides:\n  - paths: [a]\n    aplier: flux",
    "3:5: `overrides[0]` has no setting `aplier`; did you mean `applier`?",
  ],
  ["overrides:\n  - path: [a]", "2:5: `overrides[0]` has no setting `path`; did you mean `paths`?"],
  ["overrides:\n  - applier: flux", "2:5: `overrides[0]` needs `paths`"],
  ["overrides:\n  - paths: [none]\n    kubernetesVersion: new", "3:24: `new` is no Kubernetes version"],
  ["ignore: old/", "1:9: `ignore` must be a list"],
  ["literal: 'yes'", "1:10: `literal` must be true or false"],
  ["- a", "1:3: the config must be a mapping"],
  ["kubernetesVersion: latest", "1:20: `latest` is no Kubernetes version; write it as 1.34 or v1.34.2"],
  ["crds:\n  - crds/*.yaml", "2:5: `crds/*.yaml` does not exist; `crds` takes no wildcards"],
  ["packs: [team.yaml]", "1:9: `team.yaml` does not exist"],
  ["version: 2\nnovelty: true", "1:10: this config has format version 2, which needs a newer kubevet"],
  ['version: "1"', "1:10: `version` must be `1`, without quotes"],
  ["version: 1.33", "1:1: `version` is that of this file's format; did you mean `kubernetesVersion`?"],
  ["ignore: [a]\nignore: [b]", "2:1: the key `ignore` is written twice"],
  ["ignore:\n  - *.yaml", "2:6: a value that starts with `*` is an alias"],
  ["literal: true\n---\nliteral: false", "3: the config must be one YAML document"],
])("a mistake is told with its place: %j", async (config, message) => {
  const failure = await checkFiles({ ".kubevet.yaml": config, "a.yaml": VALID }).catch((error: unknown) => error);
  expect(failure).toBeInstanceOf(UsageError);
  expect(String(failure)).toContain(`.kubevet.yaml:${message}`);
});

test("an alias gives a version as it was typed", () => {
  const text = "kubernetesVersion: &current 1.30\noverrides: [{ paths: [a], kubernetesVersion: *current }]";
  const config = readConfig(join(makeRepository({ ".kubevet.yaml": text }), ".kubevet.yaml"), ".kubevet.yaml");
  expect(config.typed(["overrides", 0, "kubernetesVersion"])).toBe("1.30");
});

describe("the published schema", () => {
  const schema = JSON.parse(readFileSync(join(ROOT, "schemas/config.schema.json"), "utf8"));
  const page = readFileSync(join(ROOT, "docs/config.md"), "utf8");

  test("is valid, and takes the manual's example", () => {
    const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
    expect(validate(load(/```yaml\n(.*?)```/s.exec(page)?.[1] ?? "none"))).toBe(true);
    expect(validate({ applier: "none" })).toBe(false);
  });

  test("has the same choices as the flags", () => {
    expect(schema.definitions.applier.enum).toEqual(APPLIERS);
    expect(schema.properties.format.enum.toSorted()).toEqual(Object.keys(FORMATS).sort());
  });

  test("has no setting that the manual lacks", () => {
    expect(Object.keys(schema.properties).filter((key) => !page.includes(`\`${key}\``))).toEqual([]);
  });
});
