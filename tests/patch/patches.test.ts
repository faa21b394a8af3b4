import { describe, expect, test } from "vitest";
import { wholeGap } from "../../src/model/built.ts";
import { trace } from "../../src/model/trace.ts";
import { built } from "./building.ts";
import { MERGING, READING, STEPPING } from "./cases.ts";

describe.each([
  ["reading", READING],
  ["merge patches", MERGING],
  ["JSON patches", STEPPING],
])("%s", (_, cases) => {
  test.each(cases)("$name", ({ files, gives = {}, says = [] }) => {
    const { values, findings, place } = built(files);
    const said = findings.map(({ outcome, rule, at, suggestion }) =>
      [outcome, rule, place(at), ...(suggestion ? ["->", suggestion] : [])].join(" "),
    );
    expect(said).toEqual(says);
    for (const [key, value] of Object.entries(gives)) expect(values[0]?.[key]).toEqual(value);
  });
});

const POD = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n";

test("each field is traced to the line that wrote it", () => {
  const { objects, place } = built({
    "kustomization.yaml": `resources: [r.yaml]
patches:
- path: p.yaml
- target: {kind: Pod}
  patch: |
    - op: add
      path: /spec/containers/0
      value:
        name: c
        image: z
`,
    "r.yaml": `${POD}  - name: a\n    image: w\n  - name: b\n    image: x\n    tty: true\n`,
    "p.yaml": `${POD}  - $patch: merge\n  - name: b\n    image: y\n`,
  });
  const writer = (index: number, key: string) => place(trace(objects[0]!, ["spec", "containers", index, key]).at);
  expect([writer(0, "image"), writer(1, "image"), writer(1, "tty"), writer(2, "image")]).toEqual([
    "kustomization.yaml:5+5",
    "p.yaml:9",
    "r.yaml:11",
    "r.yaml:8",
  ]);
});

test("a patch of an object that is out of view fails nothing, and is handed on to be checked", () => {
  const { objects, findings } = built({
    "kustomization.yaml": "resources: [https://example.com/base.yaml]\npatches:\n- path: p.yaml\n",
    "p.yaml": `${POD}  - name: a\n`,
  });
  expect(findings.map(({ outcome }) => outcome)).toEqual(["unchecked"]);
  expect(objects.map((object) => wholeGap(object)?.reason)).toEqual(["patch"]);
});

test("a patch that doubles an object again and again is refused at the limit", () => {
  const steps = Array.from({ length: 60 }, (_, index) => `- {op: copy, from: /spec, path: /spec/k${index}}\n`);
  const { findings } = built({
    "kustomization.yaml": "resources: [r.yaml]\npatches:\n- path: p.yaml\n  target: {kind: Pod}\n",
    "r.yaml": `${POD}  - name: a\n`,
    "p.yaml": steps.join(""),
  });
  expect(findings.map(({ rule }) => rule)).toEqual(["limit-exceeded"]);
});
