import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { type JsonObject, startsWithPath, valueAt } from "../../src/base/json.ts";
import { coalesce } from "../../src/charts/coalesce.ts";
import { printedNumber } from "../../src/charts/numbers.ts";
import { unreadKeys } from "../../src/charts/unread.ts";
import { keysIn } from "../../tools/charts/edits.ts";
import { Random } from "../../tools/differential/random.ts";
import { analysed, type Files, metadata } from "../charts/analysed.ts";
import { SCHEMA_CASES } from "../charts/schema-cases.ts";
import { makeFolder, writeFiles } from "../support/run.ts";
import { ACCEPTED_TEMPLATES, REFUSED_TEMPLATES } from "../template/parse-cases.ts";

function helm(files: Files, values: JsonObject = {}) {
  const folder = makeFolder();
  writeFiles(folder, { "Chart.yaml": metadata("web"), ...files });
  return spawnSync("helm", ["template", folder, "--values=-"], { input: JSON.stringify(values), encoding: "utf8" });
}

const inBlock = (text: string) => `kind: Note\ntext: |\n  ${text}\n`;
const KEYS = ["a", "b", "c"];

/** Every leaf is a word of its own, so the output shows which were read. */
function tree(name: string, depth: number): JsonObject {
  return Object.fromEntries(KEYS.map((key) => [key, depth > 1 ? tree(name + key, depth - 1) : `<${name}${key}>`]));
}

/** A template that gets from the map `from` to some of its leaves, by the ways that charts have. */
function program(from: string, depth: number, random: Random, definitions: string[]): string {
  if (depth === 0) return `{{ ${from} }}`;
  const [key, name] = [random.pick(KEYS), `n${random.below(1e9)}`];
  const down = (inner: string) => program(inner, depth - 1, random, definitions);
  const on = (same: string) => program(same, depth, random, definitions);
  const define = (body: string) => definitions.push(`{{ define "${name}" }}${body}{{ end }}`) && `"${name}"`;
  const ways = [
    () => down(`(${from}).${key}`) + down(`(index ${from} "${random.pick(KEYS)}")`),
    () => `{{ with (${from}).${key} }}${down(".")}{{ end }}`,
    () => down(`(dig "${key}" "" ${from})`),
    () => down(`(get (${from} | default dict) "${key}")`),
    () => down(`(first (pluck "${key}" ${from}))`),
    () => `{{ $${name} := "" }}{{ if ${from} }}{{ $${name} = ${from} }}{{ end }}${on(`$${name}`)}`,
    () => `{{ include ${define(on(".map"))} (dict "map" ${from}) }}`,
    () => `{{ template ${define(on("(last .)"))} (list 1 ${from}) }}`,
    () => on(`(include ${define("{{ toYaml . }}")} ${from} | fromYaml)`),
    () => on(`(mergeOverwrite (dict) (deepCopy ${from}))`),
    () => `{{ $${name} := dict }}{{ $_ := set $${name} "k" ${from} }}${on(`$${name}.k`)}`,
    () => `{{ $${name} := dict }}{{ range $k, $v := ${from} }}{{ $_ := set $${name} $k $v }}{{ end }}${on(`$${name}`)}`,
    () => `{{ range ${from} }}${down(".")}{{ end }}`,
    () => `{{ $${name} := ${from} }}{{ range list "${key}" }}${down(`(index $${name} .)`)}{{ end }}`,
    () => `{{ toJson (pick ${from} "${key}") | replace "\\\\u003c" "<" | replace "\\\\u003e" ">" }}`,
    () => `{{ tpl ${JSON.stringify(on(".map"))} (dict "map" ${from}) }}`,
  ];
  return random.pick(ways)?.() ?? "";
}

test("in random charts, no key that Helm prints is called unread, and most of the others are", () => {
  const random = new Random(14);
  const definitions: string[] = [];
  const names = Array.from({ length: 150 }, (_, index) => `v${index}`);
  const values = Object.fromEntries(names.map((name) => [name, tree(name, 3)]));
  const programs = names.map((name) => [
    `templates/${name}.yaml`,
    inBlock(program(`.Values.${name}`, 3, random, definitions)),
  ]);
  const files = { ...Object.fromEntries(programs), "templates/_all.tpl": definitions.join("\n") };
  const { stdout, stderr } = helm(files, values);
  expect(stderr).toBe("");

  const analysis = analysed(files);
  const unread = unreadKeys(analysis, values, coalesce(analysis.chart, values).values);
  const leaves = keysIn(values).filter((path) => path.length === 4);
  const isPrinted = (path: (typeof leaves)[number]) => stdout.includes(valueAt(values, path) as string);
  const called = leaves.filter((leaf) => unread.some(({ path }) => startsWithPath(leaf, path)));
  expect(called.filter(isPrinted)).toEqual([]);
  expect(called.length / leaves.filter((leaf) => !isPrinted(leaf)).length).toBeGreaterThan(0.85);
});

test("Helm refuses just those values that the table of schemas faults", () => {
  const files = SCHEMA_CASES.flatMap(([schema], index) => [
    [`charts/case${index}/Chart.yaml`, metadata(`case${index}`)],
    [`charts/case${index}/values.schema.json`, JSON.stringify(schema)],
  ]);
  const { stderr } = helm(
    Object.fromEntries(files),
    Object.fromEntries(SCHEMA_CASES.map(([, values], index) => [`case${index}`, values])),
  );
  expect(SCHEMA_CASES.map((_, index) => stderr.includes(`case${index}:\n- at`))).toEqual(
    SCHEMA_CASES.map(({ length }) => length > 2),
  );
});

test("Helm prints numbers as we say", () => {
  const numbers = [0, 16, 1.1, 999999, 1000000, 20240101, -1234567.5, 0.0001, 0.00001, 1e21];
  const { stdout } = helm({ "templates/a.yaml": inBlock("{{ range .Values.numbers }}{{ . }} {{ end }}") }, { numbers });
  expect(stdout).toContain(numbers.map(printedNumber).join(" "));
});

test("Go takes the templates that we accept", () => {
  const files = ACCEPTED_TEMPLATES.map((text, index) => [`templates/_${index}.tpl`, text]);
  expect(helm(Object.fromEntries(files)).stderr).toBe("");
});

test.each(REFUSED_TEMPLATES)("Go refuses %j in our words", (text, message) => {
  // Helm shows only what follows the last colon.
  expect(helm({ "templates/a.yaml": text }).stderr).toContain(message.split(": ").at(-1));
});
