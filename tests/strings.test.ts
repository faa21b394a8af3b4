import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SYNTAX_FAULTS } from "../rules/strings/file-syntax.ts";
import { promqlFault } from "../rules/strings/promql.ts";
import { checkFiles } from "./support/run.ts";

const variable = (name: string) => `$\{${name}}`;
const configMap = (key: string, text: string, kind = "ConfigMap") =>
  `apiVersion: v1\nkind: ${kind}\nmetadata: { name: web }\n${kind === "Secret" ? "stringData" : "data"}:\n  ${key}: |\n${text.replace(/^/gm, "    ")}\n`;
const loud = async (files: Record<string, string>) =>
  (await checkFiles(files)).findings.filter(({ severity }) => severity !== "info");

describe("PromQL", () => {
  test.each([
    "max_over_time(rate(requests_total[5m])[1h:]) > 1e3",
    "sum(rate(requests_total[1h30m] @ end() offset 1d)) without (pod,) > bool 0x10",
    "# not (jobs\nup{job=~`web\\.\\d+`,} * on (pod) group_left () info unless ignoring (node) absent(job:up:sum)",
    '{"http.server.requests", "service.name"="web"} > -Inf',
    "count_values('version', build_info) OR vector(0) atan2 2 ^ -1",
    "SUM BY (job) (up)",
    'label_join(up, "a", ",")',
    "xincrease(requests_total[1h])",
    'count{job="web"} > 0',
    "time() - process_start_time_seconds < 60",
  ])("takes %s", (query) => expect(promqlFault(query)).toBeUndefined());

  test.each([
    ["sum(up))", ")", "closes nothing"],
    ['up{job="web}', '"', "never closed"],
    ["up{job=“web”}", "“", "typographic"],
    ['up{host=~"a\\.b"}', "\\.", "no escape"],
    ['up{host=~"*.b"}', '"*.b"', "regular expression"],
    ["up{job=web}", "web", "cannot stand here"],
    ["up > 1 and", "", "ends too early"],
    ["sum(up[5m])", "up[5m]", "takes an instant vector"],
    ["rate(sum(up)[5m])", "5m", "only a selector"],
    ["topk(up)", "topk", "takes 2 arguments"],
    ["up or 0", "or", "gets a number"],
    ["time() > 5", ">", "needs `bool`"],
  ])("refuses %s", (query, place, words) => {
    const fault = promqlFault(query);
    expect(fault?.message).toContain(words);
    expect(query.slice(fault?.range.start, fault?.range.end)).toBe(place);
  });
});

describe("a file in a string", () => {
  test.each([
    ["a.json", `{"port": ${variable("PORT")}, "debug": {{ .Debug }}}`],
    ["a.json", '{"a": 1}\n{"a": 2}'],
    ["a.json", '{\n  agents: {\n    name: "a",\n    "b-c": 1,\n  },\n}'],
    ["a.toml", "port = $PORT\nhost = @HOST@"],
    ["a.yaml", "%YAML 1.1\n--- !config\na: !include b.yaml"],
    ["a.yaml", "{{ if .A }}\nport: 1\n{{ else }}\nport: 2\n{{ end }}"],
    ["a.yaml", `a: 1\n${variable("MORE")}\nb: 2`],
    ["a.yaml", "key: {{HOMEPAGE_VAR_KEY}}"],
    ["a.yaml", "password: %PASSWORD%"],
    ["a.yaml", "pipeline:\n  filters:\n    - name: modify\n      rename: a b\n      rename: c d"],
  ])("%s may be %j", async (key, text) => {
    expect(await loud({ "map.yaml": configMap(key, text) })).toEqual([]);
  });

  test.each([
    ["a.json", '{\n  "a": 1,\n}', 2, "warning"],
    ["a.json", '{\n  "a": 1,\n  “b”: 2\n}', 3, "error"],
    ["a.json", `{\n  "a": "${variable("A")}"\n  "b": 2\n}`, 3, "warning"],
    ["a.yaml", "a: 1\n---\nb:\n  - 1\n c: 2", 5, "error"],
    ["a.toml", "a = 1\na = 2", 2, "error"],
    ["a.yaml", "text: |\n  {{ $labels.pod }} is down\nfor 5m\nb: 1", 3, "warning"],
  ])("%s is wrong as %j, on its line", async (key, text, line, severity) => {
    expect(await loud({ "map.yaml": configMap(key, text) })).toMatchObject([
      { rule: "invalid-embedded-file", line: 5 + line, severity },
    ]);
  });

  test("a template's routes are checked around its placeholders", async () => {
    const text = "route: { receiver: chat, repeat_interval: 0s }\nreceivers:\n  - name: chat\n    text: |{{ .text }}";
    expect(await loud({ "map.yaml": configMap("a.yaml", text) })).toMatchObject([
      { rule: "invalid-alertmanager-config", line: 6 },
    ]);
  });

  test("a generator's file gets the finding", async () => {
    const files = {
      "kustomization.yaml": "configMapGenerator:\n  - name: web\n    files: [config.toml]\n",
      "config.toml": "[server]\nport = 80\nhost = shop.example.com\n",
    };
    expect(await loud(files)).toMatchObject([{ rule: "invalid-embedded-file", file: "config.toml", line: 3 }]);
  });

  test.each([
    ["a.yaml", "hunter2: 1\nhunter2: 2"],
    ["a.yaml", "a: *hunter2"],
    ["a.yaml", "a: b\nhunter2"],
    ["a.json", '{"a": hunter2}'],
    ["a.toml", "a = hunter2"],
  ])("a Secret's %s is not shown: %j", async (key, text) => {
    const findings = await loud({ "secret.yaml": configMap(key, text, "Secret") });
    expect(findings).toHaveLength(1);
    expect(JSON.stringify(findings)).not.toContain("hunter2");
  });
});

test("no text makes a parser throw", () => {
  const pieces = [..."{}[]()\"'`\\:,=-#*&!|\n \t", "up", "sum", "rate", "[5m]", "by", "1", "---\n", "{{", "}}", '"a":'];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(""));
  const isPlaced = (text: string) =>
    [promqlFault, ...Object.values(SYNTAX_FAULTS)].every((faultOf) => (faultOf(text)?.range.start ?? 0) >= 0);
  fc.assert(fc.property(texts, isPlaced), { seed: 1, numRuns: 1500 });
});

test.each([
  ["brackets", `${"(".repeat(9000)}up${")".repeat(9000)}`],
  ["a chain", `${"up+".repeat(6000)}up`],
  ["signs", `${"-".repeat(15000)}up`],
])("a query of very many %s does not overflow the stack", (_name, query) => {
  expect(promqlFault(query)?.outcome).toBe("unchecked");
});
