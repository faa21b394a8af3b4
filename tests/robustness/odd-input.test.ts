import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { configMap, FAULTY, SIZE_SCHEMA, VALID, widget, widgetCrd } from "../support/manifests.ts";
import { BIN, makeRepository, runCli } from "../support/run.ts";
import { findingsUnderSmallHeap, repeated, SMALL_HEAP } from "./small-heap.ts";

const findingsIn = (files: Parameters<typeof makeRepository>[0]) => findingsUnderSmallHeap(makeRepository(files));
const withCrd = (schema: object, spec: unknown) =>
  findingsIn({ "crd.json": widgetCrd(schema), "widget.json": widget(spec) });
const matching = (...patterns: string[]) => patterns.map((pattern) => expect.stringMatching(pattern));

describe("a CRD cannot stall the run", () => {
  const CATASTROPHIC = "^(a+)+$";
  const NEAR_MATCH = `${"a".repeat(5000)}!`;

  test("by a pattern", () => {
    expect(withCrd({ type: "string", pattern: CATASTROPHIC }, NEAR_MATCH)).toEqual(
      matching("^widget.json invalid-value: .*must match"),
    );
  });

  test("by a pattern in a CEL rule", () => {
    const rules = [{ rule: `self.matches('${CATASTROPHIC}')` }];
    expect(withCrd({ type: "string", maxLength: 9000, "x-kubernetes-validations": rules }, NEAR_MATCH)).toEqual(
      matching("^widget.json cel-rule"),
    );
  });

  test("by a CEL rule of cubic cost", () => {
    const rules = [{ rule: "self.all(a, self.all(b, self.all(c, a + b + c >= 0)))" }];
    const schema = { type: "array", items: { type: "integer" }, "x-kubernetes-validations": rules };
    expect(withCrd(schema, Array(5000).fill(1))).toEqual(
      matching("^crd.json invalid-crd: .*may cost over", "^widget.json cel-rule: .*passes the cost limit"),
    );
  });

  test("by a deeply nested CEL rule", () => {
    const rules = [{ rule: `${"(".repeat(20_000)}true${")".repeat(20_000)}` }];
    expect(withCrd({ type: "integer", "x-kubernetes-validations": rules }, 1)).toEqual(
      matching("^crd.json invalid-crd: .*nested too deeply", "^widget.json cel-unchecked: .*nested too deeply"),
    );
  });
});

describe.each(["__proto__", "constructor"])("`%s` is a name like any other", (name) => {
  test("as a kind, a group and a key", () => {
    const files = {
      "a.yaml": VALID.replace("ConfigMap", name),
      "b.yaml": VALID.replace("v1", `${name}/${name}`),
      "c.yaml": configMap(`  labels: { a: ${name}x }\n${name}: { immutable: 1 }\ndata: { ${name}: a }\n`),
      "d/kustomization.yaml": `${name}: { resources: 1 }\nresources: []\n`,
    };
    expect(findingsIn(files).filter((finding) => !finding.includes("invalid-metadata"))).toEqual(
      matching(
        `^a.yaml unknown-kind: .*${name}`,
        `^b.yaml unknown-kind: .*${name}`,
        `^c.yaml unknown-field: .*${name}`,
        `^d/kustomization.yaml .*${name}`,
      ),
    );
  });

  test("as a field of a CRD", () => {
    const schema = { type: "object", required: [name], properties: { [name]: SIZE_SCHEMA } };
    expect(withCrd(schema, {})).toEqual(matching(`^widget.json missing-field: .*${name}`));
    expect(withCrd(schema, { [name]: { size: "big" } })).toEqual(matching("^widget.json wrong-type: `size`"));
  });
});

describe("kustomizations", () => {
  test("that include each other", () => {
    const files = {
      "a/kustomization.yaml": "resources: [../b, map.yaml]\n",
      "a/map.yaml": FAULTY,
      "b/kustomization.yaml": "resources: [../a]\n",
    };
    expect(findingsIn(files)).toEqual(
      matching("^a/kustomization.yaml .*form a cycle", "^a/map.yaml unknown-field", "^b/kustomization.yaml .*a cycle"),
    );
  });

  const layers = (count: number, sides: string[]) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, level) => {
        const below = level + 1 < count ? sides.map((side) => `../${side}${level + 1}`) : ["../base"];
        return sides.map((side) => [
          `${side}${level}/kustomization.yaml`,
          `resources: [${below}]\nnamePrefix: ${side}`,
        ]);
      }).flat(),
    );
  const base = { "base/kustomization.yaml": "resources: [map.yaml]\n", "base/map.yaml": FAULTY };

  test("that reach a file in a trillion ways", () => {
    expect(findingsIn({ ...layers(40, ["a", "b"]), ...base })).toContainEqual(
      expect.stringMatching("kustomization.yaml limit-exceeded: .*50,000 objects"),
    );
  });

  test("that name a path of 50,000 folders", () => {
    expect(findingsIn({ "kustomization.yaml": `resources: [${"a/".repeat(50_000)}b]` })).toEqual(
      matching("^kustomization.yaml .*does not exist"),
    );
  });

  test("that nest too deep", () => {
    expect(findingsIn({ ...layers(120, ["a"]), ...base })).toContainEqual(expect.stringMatching("more than 100 deep"));
  });
});

test.each([
  ["zero", (index: number) => index % 256],
  ["control", (index: number) => (index % 255) + 1],
])("a binary file with %s bytes", (name, byteAt) => {
  expect(findingsIn({ "a.yaml": Uint8Array.from({ length: 4096 }, (_, index) => byteAt(index)) })).toEqual([
    `a.yaml invalid-yaml: cannot read this file: the file is not text: it holds ${name} bytes`,
  ]);
});

describe.skipIf(process.platform === "win32")("what is not a file", () => {
  test("links that loop, dangle or lead to a folder", () => {
    const folder = makeRepository({ "k/kustomization.yaml": "resources: [../self/k]\n" });
    const links = { self: ".", "a.yaml": "a.yaml", "b.yaml": "gone", "c.yaml": "." };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name));
    expect(findingsUnderSmallHeap(folder)).toEqual(
      matching(
        "^a.yaml unreadable-file: .*links form a loop",
        "^b.yaml unreadable-file: .*no such file",
        "^c.yaml unreadable-file: .*it is a folder",
        "^k/kustomization.yaml .*form a cycle",
      ),
    );
  });

  test("a FIFO in a folder is not waited on", () => {
    const cwd = makeRepository({ "k/kustomization.yaml": "resources: [pipe]\n" });
    execFileSync("mkfifo", ["a.yaml", ".gitignore", "k/pipe"], { cwd });
    expect(findingsUnderSmallHeap(cwd)).toEqual(
      matching("^a.yaml unreadable-file: .*not a regular file", "^k/kustomization.yaml .*not a regular file"),
    );
  });

  test.each([".kubevet.yaml", "kubevet.lock"])("nor is a FIFO named %s", (name) => {
    const cwd = makeRepository({ "widget.json": widget({}) });
    execFileSync("mkfifo", [name], { cwd });
    expect(runCli([], { cwd })).toMatchObject({ status: 2, stderr: expect.stringMatching(`${name}.*regular file`) });
  });
});

test("a closed pipe is no error, and the exit code stays", async () => {
  const cwd = makeRepository({ "a.yaml": repeated(600, (n) => configMap("imutable: true\n", `a${n}`), "---\n") });
  const child = spawn(process.execPath, [BIN], { cwd, env: { ...process.env, ...SMALL_HEAP } });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
});

test("a finding is traced through a JSON patch of many operations", () => {
  const steps = repeated(15_000, (n) => `- { op: add, path: /data/a, value: a${n} }\n`);
  const files = {
    "kustomization.yaml": "resources: [a.yaml]\npatches: [{ path: steps.yaml, target: { kind: ConfigMap } }]\n",
    "a.yaml": configMap("data: { a: b }\n"),
    "steps.yaml": `${steps}- { op: add, path: /data/b, value: 1 }\n`,
  };
  expect(findingsIn(files)).toContainEqual(expect.stringMatching("^steps.yaml wrong-type"));
});

test("a reference to a name of thousands of words", () => {
  const name = `${"a-".repeat(3000)}a`;
  const containers = [{ name: "a", image: "a", envFrom: [{ configMapRef: { name } }] }];
  const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "a", namespace: "a" }, spec: { containers } };
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name, namespace: "a" } };
  expect(findingsIn({ "a.yaml": `${JSON.stringify(pod)}\n---\n${JSON.stringify(secret)}\n` })).toContainEqual(
    expect.stringMatching("^a.yaml invalid-name"),
  );
});
