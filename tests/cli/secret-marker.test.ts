import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { makeFolder, makeRepository, runCli } from "../support/run.ts";

const MARKER = "hunter2";

const kinds = fc.constantFrom(
  "kind: Secret",
  "kind: &k Secret",
  "kind: !!str Secret",
  'kind: "Sec\\x72et"',
  "kind:\n  Secret",
  "kind: >-\n  Secret",
  "x: &k Secret\nkind: *k",
  "? kind\n: Secret",
  "<<: { kind: Secret }",
  "kind: Secert",
  "kidn: Secret",
);
const values = fc.constantFrom(
  MARKER,
  `${MARKER}!`,
  `"${MARKER}`,
  `'${MARKER}'`,
  `[${MARKER}]`,
  `{ a: ${MARKER} }`,
  `*${MARKER}`,
  `!${MARKER}`,
  `a: ${MARKER}`,
  `|\n    ${MARKER}\n   ${MARKER}`,
  `\${${MARKER}}`,
  `"{ \\"a\\": ${MARKER}"`,
  `@${MARKER}`,
);
const bodies = fc
  .tuple(
    fc.constantFrom("data", "stringData", "dta"),
    fc.constantFrom("password", "pass word", "config.json", "config.yaml", ".dockerconfigjson"),
    values,
    fc.constantFrom("block", "flow", "glued", "twice", "bare"),
  )
  .map(([field, key, value, form]) => {
    if (form === "flow") return `${field}: { ${key}: ${value} }`;
    if (form === "glued") return `${field}: {${key}:${MARKER}}`;
    if (form === "bare") return `${field}: ${value}`;
    return `${field}:\n${`  ${key}: ${value}\n`.repeat(form === "twice" ? 2 : 1)}`.trimEnd();
  });
const secrets = fc
  .tuple(kinds, bodies, fc.constantFrom("", "\nimutable: true", "\ntype: kubernetes.io/dockerconfigjson", "\n\tx: y"))
  .map(([kind, body, more]) => `apiVersion: v1\n${kind}\nmetadata:\n  name: login\n${body}${more}\n`);

const PLAIN = "apiVersion: v1\nkind: Secret\nmetadata: { name: login }\n";
const USER = `apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - { name: web, image: web, env: [{ name: A, valueFrom: { secretKeyRef: { name: login, key: absent } } }] }
`;
const indented = (text: string) => text.replace(/^(?=.)/gm, "      ");
const patched = (entry: string) => ({
  "a.yaml": `${PLAIN}---\n${USER}`,
  "kustomization.yaml": `resources: [a.yaml]\npatches:\n  - ${entry}`,
});
const step = (value: string) => `- op: add\n  path: /data\n  value:\n    password: ${value}\n`;
const generated = (entry: string) => ({
  "a.yaml": USER,
  "kustomization.yaml": `resources: [a.yaml]\nsecretGenerator:\n  - name: login\n    ${entry}\n`,
});

const folders = fc.oneof(
  secrets.map((text) => ({ "a.yaml": text, "b.yaml": USER })),
  secrets.map((text) => ({ "a.yaml": `${USER}---\n${text}`, "kustomization.yaml": "resources: [a.yaml]\n" })),
  secrets.map((text) => ({ ...patched("path: p.yaml\n"), "p.yaml": text })),
  secrets.map((text) => patched(`patch: |\n${indented(text)}`)),
  bodies.map((text) => ({ ...patched("{ path: p.yaml, target: { name: login } }\n"), "p.yaml": `${text}\n` })),
  values.map((text) => ({ ...patched("{ path: p.yaml, target: { name: login } }\n"), "p.yaml": step(text) })),
  values.map((text) => patched(`target: { name: login }\n    patch: |\n${indented(step(text))}`)),
  fc
    .tuple(fc.constantFrom("literals", "literal", "files"), fc.constantFrom("password=", "pass word=", "="), values)
    .map(([field, key, value]) => generated(`${field}:\n      - ${key}${value.replaceAll("\n", " ")}`)),
  fc
    .constantFrom(`pass word=${MARKER}`, `a=${MARKER}\na=${MARKER}`, `a.json={${MARKER}`, `password: ${MARKER}`)
    .map((text) => ({ ...generated("envs: [a.env]"), "a.env": text })),
);

test("a marker in a Secret, however it is written, patched or broken, is in no output and no cache file", () => {
  const cases = fc.sample<Record<string, string>>(folders, { seed: 12, numRuns: 600 });
  const cwd = makeRepository(
    Object.fromEntries(cases.flatMap((files, at) => Object.entries(files).map(([name, it]) => [`c${at}/${name}`, it]))),
  );
  const cache = makeFolder();
  const leaksIn = (text: string) => text.match(new RegExp(`.{0,160}${MARKER}.{0,40}`, "gs"))?.slice(0, 8) ?? [];
  const reports = ["json", "sarif", "gitlab", "junit", "github"].map((name) => `--report=${name}=${join(cache, name)}`);
  for (const args of [reports, ["--diff"], ["--write-baseline", "--baseline", join(cache, "baseline")]]) {
    const { stdout, stderr } = runCli(args, { cwd, env: { KUBEVET_CACHE_DIR: cache } });
    expect(leaksIn(stdout + stderr)).toEqual([]);
  }
  expect(JSON.parse(readFileSync(join(cache, "json"), "utf8")).summary.errors).toBeGreaterThan(500);
  const written = readdirSync(cache, { recursive: true, encoding: "utf8" }).map((name) => join(cache, name));
  const files = written.filter((path) => statSync(path).isFile());
  expect(files.map((path) => basename(path))).toEqual(expect.arrayContaining(["log", "baseline", "sarif"]));
  expect(files.flatMap((file) => leaksIn(readFileSync(file, "utf8")))).toEqual([]);
});
