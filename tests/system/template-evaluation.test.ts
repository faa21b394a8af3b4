import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { makeRepository } from "../support/run.ts";
import { DATA, EVALUATIONS } from "../template/evaluations.ts";

test("Helm's Go templates give the outputs that the evaluator is held to", () => {
  const chart = makeRepository({
    "Chart.yaml": "{apiVersion: v2, name: a, version: 1.0.0}",
    "values.yaml": JSON.stringify({ data: DATA, templates: EVALUATIONS.map(([template]) => template) }),
    "templates/a.yaml": [
      "{{- $all := list }}",
      "{{- range .Values.templates }}{{ $all = append $all (tpl . (fromJson (toJson $.Values.data))) }}{{ end }}",
      "outputs: {{ toJson $all }}",
    ].join("\n"),
  });
  const printed = execFileSync("helm", ["template", chart], { encoding: "utf8" });
  expect(JSON.parse(printed.split("outputs: ")[1] ?? "")).toEqual(EVALUATIONS.map(([, output]) => output));
});
