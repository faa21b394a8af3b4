import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Report } from "../../src/model/report.ts";
import { configMap, FAULTY, SIZE_SCHEMA, VALID, widget, widgetCrd } from "../support/manifests.ts";
import { checkFiles, checkFolder, makeRepository, runCli, writeFiles } from "../support/run.ts";
import { REPOSITORY } from "./repository.ts";

const BOM = "\uFEFF";
const crlf = (text: string) => text.replaceAll("\n", "\r\n");
const FORMS: Record<string, (text: string) => string | Uint8Array> = {
  "a byte order mark": (text) => BOM + text,
  CRLF: crlf,
  "no final newline": (text) => text.trimEnd(),
  "UTF-16LE and CRLF": (text) => Buffer.from(BOM + crlf(text), "utf16le"),
  "UTF-16BE": (text) => Buffer.from(BOM + text, "utf16le").swap16(),
};

const placed = ({ findings }: Report) =>
  findings.map(({ file, line, column, rule }) => `${file}:${line}:${column} ${rule}`);
/** The whole report, but for the fixes, which name the folder. */
async function reportOn(files: Parameters<typeof checkFiles>[0]) {
  const report = await checkFiles(files);
  return { ...report, findings: report.findings.map((finding) => ({ ...finding, fix: finding.fix?.title })) };
}
const changed = (change: (path: string, text: string) => [string, string | Uint8Array]) =>
  Object.fromEntries(Object.entries(REPOSITORY).map(([path, text]) => change(path, text)));

const EXPECTED = [
  "apps/web/kustomization.yaml:4:5 invalid-kustomization",
  "apps/web/kustomization.yaml:11:9 unknown-field",
  "apps/web/pod.yaml:6:54 wrong-type",
  "apps/web/pod.yaml:9:13 team/greeting",
  "apps/web/pod.yaml:23:7 unknown-field",
  "chart/templates/map.yaml:1:1 skipped",
  "clusters/home/sync.yaml:2:7 no-schema",
  "kitchen/kettle.json:5:21 wrong-type",
  "kitchen/toaster.yaml:5:3 unknown-field",
];

test("the clean repository", async () => {
  expect(placed(await checkFiles(REPOSITORY))).toEqual(EXPECTED);
});

describe.each(Object.entries(FORMS))("saved with %s", (name, save) => {
  test("manifests, kustomizations, the config, packs, schemas and ignore files", async () => {
    const isCutShort = (path: string) => name.startsWith("UTF-16") && path === "apps/web/pod.yaml";
    const saved = await reportOn(changed((path, text) => [path, isCutShort(path) ? text : save(text)]));
    expect(saved).toEqual(await reportOn(REPOSITORY));
  });

  test("a file of two documents, of which kustomize reads one in UTF-16", async () => {
    const { findings } = await checkFiles(changed((path, text) => [path, save(text)]));
    const lost = { file: "apps/web/pod.yaml", line: 14, message: expect.stringContaining("first document only") };
    expect(findings.filter(({ rule }) => rule === "silent-loss")).toMatchObject(
      name.startsWith("UTF-16") ? [lost] : [],
    );
  });

  test("standard input", () => {
    const text = `${VALID}---\n${configMap("data:\n  é: a\nimutable: true\n", "b")}`;
    const clean = runCli(["-"], { input: text });
    expect(clean.stdout).toContain("<stdin>:12:1");
    expect(runCli(["-"], { input: save(text) })).toEqual(clean);
  });

  test("the baseline, added CRDs and the lock", () => {
    const cwd = makeRepository({ "a.yaml": FAULTY, "crd.txt": save(widgetCrd(SIZE_SCHEMA)) });
    expect(runCli(["schemas", "add", "shop@1", "crd.txt"], { cwd }).status).toBe(0);
    expect(runCli(["--write-baseline"], { cwd }).status).toBe(0);
    for (const name of ["a.yaml", "kubevet.lock", ".kubevet-baseline.json"]) {
      writeFiles(cwd, { [name]: save(readFileSync(join(cwd, name), "utf8")) });
    }
    writeFiles(cwd, { "widget.json": widget({ size: "big" }) });
    expect(runCli(["--format", "line"], { cwd }).stdout).toMatch(/^widget.json:.*\[wrong-type\]\n$/);
  });
});

describe("paths", () => {
  test("with spaces, accents and signs", async () => {
    const odd = (text: string) =>
      text.replaceAll("apps/web", "apps/café crème (1) #2").replaceAll("pod.yaml", "my pöd.yaml");
    const files = changed((path, text) => [odd(`[x] 100%/${path}`), odd(text.replace("[apps/web/]", '["apps/web/"]'))]);
    const { findings } = await checkFolder(join(makeRepository(files), "[x] 100%"));
    const clean = await checkFiles(REPOSITORY);
    expect(findings.map(({ file, rule, severity }) => [file, rule, severity])).toEqual(
      clean.findings.map(({ file, rule, severity }) => [odd(file), rule, severity]),
    );
  });

  test("with endings in capitals", async () => {
    const capitals = (text: string) =>
      text.replace(/\b(pod|toaster|team)\.yaml/g, "$1.YAML").replace("kitchen/kettle.json", "kitchen/kettle.JSON");
    const files = changed((path, text) => [capitals(path), capitals(text)]);
    expect(placed(await checkFiles(files))).toEqual(EXPECTED.map(capitals));
  });

  test("with Windows separators in the config", async () => {
    const config = REPOSITORY[".kubevet.yaml"]!.replaceAll('"', "'").replaceAll("/", "\\");
    expect(await reportOn({ ...REPOSITORY, ".kubevet.yaml": config })).toEqual(await reportOn(REPOSITORY));
  });
});

test.each([
  ["UTF-16 without a mark", Buffer.from(VALID, "utf16le"), "UTF-16 without a byte order mark, which kubectl cannot"],
  ["UTF-32", Buffer.from(new Uint32Array([0xfeff, ...Buffer.from(VALID)]).buffer), "UTF-32, which kubectl cannot"],
  ["Latin-1", Buffer.from(configMap("data: { a: é }"), "latin1"), "bytes that are not UTF-8"],
  ["bare carriage returns", `${VALID}---\n${VALID}`.replaceAll("\n", "\r"), "bare carriage return"],
  ["a mark left by joining files", `${VALID}${BOM}---\n${VALID}`, "a byte order mark hides this `---`"],
  ["a DOS end of file", `${VALID}\u001a`, "control character U+001A"],
  ["a comment in JSON", `// exported\n${widget({}).replaceAll(":", ": ")}`, "kind of comment"],
  ["no space after any colon", "apiVersion:v1\nkind:Namespace\n", "a single value, not an object"],
  ["JSON in a code fence", `\`\`\`json\n${widget({})}\n\`\`\`\n`, "Markdown code fence"],
  ["indenting by tabs", VALID.replace("  ", "\t"), "tab"],
])("what kubectl refuses or misreads is named: %s", async (_name, content, cause) => {
  const { findings } = await checkFiles({ "a.yaml": content });
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining(cause)]);
});

test("indenting by no-break spaces is named", async () => {
  const { findings } = await checkFiles({ "a.yaml": configMap("data:\n\xA0\xA0a: b\n") });
  expect(findings).toMatchObject([{ line: 6, help: expect.stringContaining("invisible character U+00A0") }]);
});

test("a replacement character that was written as such is no loss", async () => {
  expect((await checkFiles({ "a.yaml": configMap("data: { a: \uFFFD }") })).findings).toEqual([]);
});

test("Latin-1 in a comment is an error only where kustomize reads it", async () => {
  const content = Buffer.from(configMap("# Café\n"), "latin1");
  const files = { "a.yaml": content, "k/a.yaml": content, "k/kustomization.yaml": "resources: [a.yaml]\n" };
  expect(placed(await checkFiles(files))).toEqual(["k/a.yaml:5:1 invalid-yaml"]);
});
