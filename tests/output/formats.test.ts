import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import rules from "../../rules/index.ts";
import type { Diagnostic, Report } from "../../src/model/report.ts";
import { FORMATS, type FormatName } from "../../src/output/formats.ts";
import { checkFiles, ROOT } from "../support/run.ts";
import { POD_WITH_TYPO, POD_WITH_WARNING, TOASTER } from "../support/samples.ts";

const NAMES = Object.keys(FORMATS) as FormatName[];
const OPTIONS = { colour: false, failOn: "error", toolVersion: "1.2.3", rules } as const;
const written = (format: FormatName, report: Report) => FORMATS[format](report, OPTIONS);

/** Written out, so that a change to a rule's wording is no change to a format. */
const PLACE = { file: "apps/web.yaml", line: 8, column: 7, endLine: 8, endColumn: 13 };
const SAMPLE: Report = {
  version: 1,
  findings: [
    {
      ...PLACE,
      excerpt: "      comand: [serve]",
      rule: "unknown-field",
      severity: "error",
      outcome: "dropped",
      message: "Container has no field `comand`",
      suggestion: "command",
      path: "spec.containers[0].comand",
      resource: { apiVersion: "v1", kind: "Pod", namespace: "shop", name: "web" },
      fix: { title: "rename to `command`", safety: "safe", patches: [] },
    },
    {
      ...PLACE,
      line: 10,
      endLine: 11,
      rule: "team/port",
      severity: "warning",
      outcome: "breaks",
      message: "no port is named `http`",
      help: "name the port",
      related: [{ ...PLACE, file: "apps/service.yaml", label: "asked for here" }],
    },
    {
      ...PLACE,
      file: "toaster.yaml",
      rule: "no-schema",
      severity: "info",
      outcome: "unchecked",
      message: "no schema for Toaster",
      resource: { apiVersion: "kitchen.example/v1", kind: "Toaster" },
    },
  ],
  summary: {
    files: 3,
    objects: 3,
    checked: 2,
    partlyChecked: 0,
    unchecked: 1,
    skippedFiles: 1,
    errors: 1,
    warnings: 1,
  },
  skipped: { "Helm template": 1 },
  notes: ["the baseline hides 2 findings"],
};
const SAMPLE_RULES = [
  { id: "unknown-field", outcome: "dropped", summary: "A field is unknown.", why: "It is lost.", cure: "Rename it." },
  {
    id: "team/port",
    outcome: "breaks",
    summary: "A port is unnamed.",
    why: "No traffic.",
    source: "https://team.example",
  },
] as const;

test.each(NAMES)("%s", async (format) => {
  await expect(FORMATS[format](SAMPLE, { ...OPTIONS, rules: SAMPLE_RULES })).toMatchFileSnapshot(
    `expected/${format}.txt`,
  );
});

const ODD =
  'a\n::error::b\r%0A%,c ##[d] <e f="g">&amp;]]> \u001b[31m\u0007\u0000\u009b\u202e\u2028\uffff\ud800 [h](1){0}';
const ODD_NAME = '::odd\n%2C,<a b="c">&\u001b[1m#?.yaml';
const ODD_FINDING: Diagnostic = {
  ...PLACE,
  ...Object.fromEntries(
    ["excerpt", "message", "effect", "help", "suggestion", "path", "schema"].map((key) => [key, ODD]),
  ),
  file: ODD_NAME,
  rule: ODD,
  message: ODD,
  severity: "error",
  outcome: "policy",
  resource: { apiVersion: ODD, kind: ODD, namespace: ODD, name: ODD },
  related: [{ ...PLACE, file: ODD_NAME, label: ODD, excerpt: ODD }],
};
const ODD_REPORT: Report = {
  ...SAMPLE,
  findings: [ODD_FINDING, { ...ODD_FINDING, severity: "info", outcome: "unchecked" }],
  notes: [ODD],
};

describe("text from a manifest or a file's name stays text", () => {
  test.each(NAMES)("%s has nothing that a terminal acts on", (format) => {
    expect(written(format, ODD_REPORT).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cs}\u2028\u202e]/u);
  });

  test("json and gitlab give the name back as it was", () => {
    expect(JSON.parse(written("json", ODD_REPORT)).findings[0]).toMatchObject({ file: ODD_NAME, message: ODD });
    expect(JSON.parse(written("gitlab", ODD_REPORT))).toMatchObject([{ location: { path: ODD_NAME } }]);
  });

  test("line has one line for a finding, and pretty starts no line with it", () => {
    expect(written("line", ODD_REPORT).trimEnd().split("\n")).toHaveLength(2);
    expect(written("pretty", ODD_REPORT)).not.toMatch(/^::/m);
  });

  test("github has one command for a finding, with just its own properties", () => {
    const [first = "", ...rest] = written("github", ODD_REPORT).trimEnd().split("\n");
    expect(rest).toEqual([expect.stringMatching(/^::notice title=kubevet::/)]);
    const [, properties = "", message = ""] = /^::error (.*?)::(.*)$/.exec(first) ?? [];
    const pairs = Object.fromEntries(properties.split(",").map((pair) => pair.split(/=(.*)/, 2)));
    expect(Object.keys(pairs)).toEqual(["file", "line", "endLine", "col", "endColumn", "title"]);
    expect(decodeURIComponent(pairs.file)).toBe('::odd\\n%2C,<a b="c">&\\u001b[1m#?.yaml');
    expect(decodeURIComponent(message)).toContain("a\\n::error::b\\u000d%0A%,c");
  });

  test("junit has just its own elements", () => {
    const tag = /<(\/?[\w-]+)(?: \w+="[^<"]*")*\/?>/g;
    const xml = written("junit", ODD_REPORT).replace(/^<\?xml.*\?>/, "");
    expect(Array.from(xml.matchAll(tag), ([, name]) => name).join(" ")).toBe(
      "testsuites testsuite testcase failure /failure /testcase testcase skipped /testcase testcase system-out /system-out /testcase /testsuite /testsuites",
    );
    expect(xml.replace(tag, "")).not.toMatch(/[<>]/);
    expect(xml).not.toMatch(/&(?!#\d+;)|\uffff/);
  });

  test("sarif makes no link or placeholder of it, and the URI names the file", () => {
    const [result] = JSON.parse(written("sarif", ODD_REPORT)).runs[0].results;
    expect(result.message.text).toContain("\\[h\\](1){{0}}");
    const { uri } = result.locations[0].physicalLocation.artifactLocation;
    expect(decodeURIComponent(new URL(uri, "file:///").pathname)).toBe(`/${ODD_NAME}`);
  });
});

describe("sarif", () => {
  const path = join(ROOT, "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  // The schema is draft 4, and differs from draft 7 only in these two keys.
  const { $schema: _draft, id: _id, ...schema } = JSON.parse(readFileSync(path, "utf8"));
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  const faultsOf = (log: unknown) => (validate(log) ? [] : validate.errors);

  test("it is valid with no findings, with odd text, and with every rule", () => {
    const everyRule = rules.map(({ id }) => ({ ...SAMPLE.findings[0]!, rule: id }));
    for (const findings of [[], ODD_REPORT.findings, everyRule]) {
      expect(faultsOf(JSON.parse(written("sarif", { ...SAMPLE, findings })))).toEqual([]);
    }
    expect(faultsOf(JSON.parse(written("sarif", SAMPLE).replace('"warning"', '"grave"')))).not.toEqual([]);
  });

  test("a real run has each result's rule, with help, and its related places", async () => {
    const log = JSON.parse(written("sarif", await checkFiles({ "a.yaml": `${POD_WITH_WARNING}kind: Pod\n` })));
    expect(faultsOf(log)).toEqual([]);
    const [{ results, tool }] = log.runs;
    expect(results).toMatchObject([
      { ruleId: "duplicate-env" },
      { ruleId: "duplicate-key", relatedLocations: [{ id: 1 }] },
    ]);
    for (const { ruleId, ruleIndex } of results) {
      expect(tool.driver.rules[ruleIndex]).toMatchObject({ id: ruleId, help: { text: expect.stringMatching(/\w/) } });
    }
  });
});

test.each([
  ["sarif", /(?<="kubevet\/v1": ")[^"]+/g],
  ["gitlab", /(?<="fingerprint": ")[^"]+/g],
] as const)("%s fingerprints differ for alike findings, and survive moved lines", async (format, pattern) => {
  const twice = `${POD_WITH_TYPO}    - { name: other, image: other, comand: [run] }\n`;
  const printsOf = async (text: string) => written(format, await checkFiles({ "a.yaml": text })).match(pattern);
  const before = await printsOf(twice);
  expect(new Set(before).size).toBe(2);
  expect(await printsOf(`# moved\n${TOASTER}---\n${twice}`)).toEqual(before);
  expect(await printsOf(twice.replace("name: web", "name: api"))).not.toContain(before?.[0]);
});

test("junit fails a warning only where the run does", () => {
  expect(FORMATS.junit(SAMPLE, { failOn: "warning" })).toContain('failures="2" errors="0" skipped="1"');
});

describe("no format shows a Secret's value", () => {
  const secret = (body: string) => `apiVersion: v1\nkind: Secret\nmetadata: { name: db }\n${body}\n`;
  test.each([
    secret("data: { word: hunter2! }"),
    secret("stringData:\n  word: 987654"),
    secret("stringData:\n  word: hunter2\n  word: hunter2x"),
    secret("stringdata: { word: hunter2 }"),
    secret('stringData: { "bad key": hunter2 }'),
    secret("stringData: hunter2"),
    secret("stringData:\n  word: [hunter2]"),
    secret("stringData:\n  word: *hunter2"),
    secret("stringData:\n  word: !!int hunter2"),
    secret("stringData:\n  word: !hunter2 a: b"),
    secret('stringData:\n  word: "hunter2\\q'),
    secret("stringData:\n  word: hunter2: x"),
    secret("stringData:\n  word: hunter2 # kubevet-disable-line wrong-type"),
    secret("type: kubernetes.io/dockerconfigjson\nstringData:\n  .dockerconfigjson: hunter2"),
    secret("data: { word: hunter2! }").replace("Secret", "Secrte"),
    '{"apiVersion":"v1","kind":"Secret","metadata":{"name":"DB"},"stringData":{"word":"hunter2"}}',
    `apiVersion: v1\nkind: List\nitems:\n- { apiVersion: v1, kind: Secret, metadata: { name: db }, data: { a: hunter2! } }\n`,
  ])("%j", async (text) => {
    const report = await checkFiles({ "a.yaml": text });
    expect(report.findings).not.toEqual([]);
    for (const format of NAMES) expect(written(format, report), format).not.toMatch(/hunter2|987654/);
  });
});

test("sarif keeps a rule's descriptions within GitHub's 1,024 characters", () => {
  const long = { ...SAMPLE_RULES[1], why: "{a} ".repeat(400) };
  const [rule] = JSON.parse(FORMATS.sarif(SAMPLE, { ...OPTIONS, rules: [long] })).runs[0].tool.driver.rules;
  expect(rule.fullDescription.text).toMatch(/^\{\{a}} .{1000,1017}…$/);
  expect(rule.help.markdown).toBe(long.why);
});

test("junit gives findings at one place different names, since GitLab keeps one of each", () => {
  const findings = [SAMPLE.findings[0]!, SAMPLE.findings[0]!];
  expect(written("junit", { ...SAMPLE, findings }).match(/(?<= name=")unknown[^"]+/g)).toEqual([
    "unknown-field at 8:7",
    "unknown-field at 8:7 (2)",
  ]);
});

test("pretty leads with what a pull would bring, and fits the terminal", () => {
  const folded = (rule: string, help?: string) => ({
    ...SAMPLE.findings[2]!,
    rule,
    message: "it is out of view",
    help,
  });
  const chart = "chart-values-unchecked";
  const findings = [folded("a"), folded("b"), folded("b"), folded(chart, "pull"), folded(chart, "pull"), folded(chart)];
  const report = { ...SAMPLE, findings, skipped: {}, notes: [] };
  expect(
    FORMATS.pretty(report, { colour: false, columns: 64, isFirstRun: true }),
  ).toBe(`not checked: (--format line lists each)
  the values of 2 Helm releases without a chart: run
      \`kubevet schemas pull\`
  toaster.yaml:8: it is out of view [b, and 1 more]
  toaster.yaml:8: it is out of view [a]
  toaster.yaml:8: it is out of view [chart-values-unchecked]
1 error, 1 warning; 3 objects in 3 files: 2 checked, 1 unchecked

next: \`kubevet schemas pull\` downloads charts for 2 Helm
      releases. \`kubevet init\` offers that, a git hook and a CI
      step.
`);
});
