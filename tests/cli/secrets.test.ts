import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "../../src/base/json.ts";
import { checkFiles, makeFolder, makeRepository, runCli } from "../support/run.ts";

const VALUE = "hunter2";
const HEAD = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\n";
const JSON_HEAD = '"apiVersion":"v1","kind":"Secret","metadata":{"name":"login"}';
const applied = (body: string) =>
  `  uid: 0a1b\n  resourceVersion: "1"\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n      {${JSON_HEAD},${body}}\n`;

/** Each has a finding on or beside the value. */
const MANIFESTS = {
  "not base64": `${HEAD}data:\n  password: hunter2!\n`,
  "a long value": `${HEAD}data: ${"hunter2".repeat(20)}\n`,
  "a value of several lines": `${HEAD}stringData: |\n  hunter2\n  more\n`,
  "no space after the colon": `${HEAD}stringData:\n  password:hunter2\n`,
  "no space in braces": `${HEAD}stringData: {password:hunter2}\n`,
  "an equals sign": `${HEAD}stringData: {password=hunter2}\n`,
  "a list": `${HEAD}stringData:\n  - password: hunter2\n  - hunter2\n`,
  "a nested map": `${HEAD}stringData:\n  db:\n    password: hunter2\n`,
  "a bad key": `${HEAD}stringData:\n  pass word: hunter2\n`,
  "a repeated key": `${HEAD}stringData:\n  password: hunter2\n  password: hunter2x\n`,
  "a misspelled field": `${HEAD}stringdata: {password: hunter2}\n`,
  "a key at the top": `${HEAD}stringData:\npassword: hunter2\n`,
  "keys under metadata": `${HEAD}  stringData: {password: hunter2}\n  password: hunter2\n`,
  "an open quote": `${HEAD}stringData:\n  password: "hunter2\n`,
  "a colon": `${HEAD}stringData:\n  password: x: hunter2\n`,
  "an alias": `${HEAD}stringData:\n  password: *hunter2\n`,
  "an anchor": `${HEAD}stringData:\n  password: &hunter2\n  a b: c\n`,
  "a tag": `${HEAD}stringData:\n  password: !hunter2\n  a b: c\n`,
  "a tab": `${HEAD}stringData:\n\tpassword: hunter2\n`,
  "a block that is not indented": `${HEAD}stringData:\n  key: |\n    x\n  hunter2\n  other: y\n`,
  "a variable": `${HEAD}stringData:\n  password: a\${hunter2}\n`,
  "a Docker config": `${HEAD}type: kubernetes.io/dockerconfigjson\nstringData:\n  .dockerconfigjson: '{hunter2'\n`,
  "a missing key": `${HEAD}type: kubernetes.io/tls\nstringData: {tls.key: hunter2}\n`,
  "flow style": "{apiVersion: v1, kind: Secret, metadata: {name: Login}, stringData: {password: hunter2}}\n",
  "flow style over lines": "{apiVersion: v1, kind: Secret, metadata: {\n  name: Login}, stringData: {a: hunter2}}\n",
  JSON: `{${JSON_HEAD},"stringData":{"password":"hunter2"},"imutable":true}`,
  "broken JSON": `{${JSON_HEAD},\n"data":{"password":"hunter2" "b":"c"}}`,
  "a neighbour on the line": `{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"A"}},{${JSON_HEAD},"stringData":{"a":"hunter2"}}]}`,
  "a misspelled kind": "{apiVersion: v1, kind: Secert, metadata: {name: a}, data: {password: hunter2}}\n",
  "a misspelled kind, and a repeat": `${HEAD.replace("Secret", "Secrt")}data:\n  a: hunter2\n  a: hunter2\n`,
  "no kind": "apiVersion: v1\nmetadata: {name: a}\ntype: Opaque\ndata:\n  a: hunter2\n  a: hunter2\n",
  "a field lost since the last apply": `${HEAD}${applied('"dta":{"password":"hunter2"}')}`,
  "a value lost since the last apply": `${HEAD}${applied('"password":"hunter2"')}`,
  "a suppression": `${HEAD}stringData:\n  password: "a#hunter2" # kubevet-disable-line unknown-field\n`,
  "a fix beside it": `${HEAD}stringData:\n  password: hunter2\nimutable: true\n`,
};

const KUSTOMIZATIONS = {
  "literals that are no list": "secretGenerator:\n  - name: a\n    literals: password=hunter2\n",
  "a literal that is a map": "secretGenerator:\n  - name: a\n    literals:\n      - password=hunter2: x\n",
  "a misspelled field": "kind: Kustomization\nsecretGenerator:\n  - name: a\n    literal: [password=hunter2]\n",
  "a misspelled generator": "kind: Kustomization\nsecretsGenerator: [{name: a, literals: [password=hunter2]}]\n",
  "a literal among the files": "secretGenerator:\n  - name: a\n    files: [password=hunter2]\n",
  "an inline patch": `kind: Kustomization\npatches:\n  - patch: |\n${`${HEAD}data: {a: hunter2!}\ndta: hunter2`.replace(/^/gm, "      ")}\n`,
};

const FILES = Object.fromEntries([
  ...Object.values(MANIFESTS).map((text, index) => [`m${index}/secret.yaml`, text]),
  ...Object.values(KUSTOMIZATIONS).map((text, index) => [`k${index}/kustomization.yaml`, text]),
]);

test.each([
  ...Object.entries(MANIFESTS).map(([name, text]) => [name, "secret.yaml", text]),
  ...Object.entries(KUSTOMIZATIONS).map(([name, text]) => [name, "kustomization.yaml", text]),
])("no finding shows the value: %s in %s", async (_name, file, text) => {
  const { findings } = await checkFiles({ [file]: text });
  expect(findings).not.toEqual([]);
  expect(stringify(findings)).not.toContain(VALUE);
});

test("a rule of the user's cannot show the value", async () => {
  const rule = (id: string, rest: string) => `  - { id: ${id}, kinds: [Secret], why: Because., ${rest} }\n`;
  const rules = [
    rule("whole", 'assert: "false", message: "{object} {object.stringData.password}"'),
    rule("part", 'at: stringData, let: { copy: self.password }, assert: "false", message: "{self} {copy}"'),
    rule("failing", 'assert: "int(object.stringData.password) > 0", message: Never.'),
  ];
  const { findings } = await checkFiles({
    ".kubevet.yaml": `customRules:\n${rules.join("")}`,
    "secret.yaml": `${HEAD}stringData: {password: hunter2}\n`,
  });
  expect(findings).toHaveLength(3);
  expect(stringify(findings)).not.toContain(VALUE);
});

test("other objects in the file keep their excerpts", async () => {
  const text = `${HEAD}---\napiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: Web\n`;
  expect((await checkFiles({ "all.yaml": text })).findings).toMatchObject([{ excerpt: "  name: Web" }]);
});

test("neither the output, the diff, the baseline nor the cache holds the value", () => {
  const cwd = makeRepository(FILES);
  const cache = makeFolder();
  for (const args of [[], ["--diff"], ["--write-baseline"]]) {
    const { stdout, stderr } = runCli(args, { cwd, env: { KUBEVET_CACHE_DIR: cache } });
    expect(stdout).not.toBe("");
    expect(stdout + stderr).not.toContain(VALUE);
  }
  const cached = readdirSync(cache, { recursive: true, encoding: "utf8" }).map((name) => join(cache, name));
  const files = [join(cwd, ".kubevet-baseline.json"), ...cached.filter((path) => statSync(path).isFile())];
  expect(files.length).toBeGreaterThan(1);
  expect(files.filter((file) => readFileSync(file, "utf8").includes(VALUE))).toEqual([]);
});
