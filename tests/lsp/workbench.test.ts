import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { Workbench } from "../../src/lsp/workbench.ts";
import { makeRepository } from "../support/run.ts";
import { POD } from "../support/samples.ts";
import { SHOP, shopFile } from "../support/shop.ts";

test("memory stays level over 10,000 edits", () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  const cwd = makeRepository({ "kustomization.yaml": "namePrefix: a-\nresources: [a.yaml]\n", "a.yaml": POD });
  const workbench = new Workbench({ cwd });
  const heapAfter = (from: number, to: number) => {
    for (let edit = from; edit < to; edit++) {
      const line = [`  hostname: h${edit}`, `  field${edit}: 1`, `  half${edit}`][edit % 3];
      workbench.update(join(cwd, "a.yaml"), `${POD}${line}\n`);
      expect(workbench.check(join(cwd, "a.yaml")).findings).toHaveLength(Math.min(edit % 3, 1));
    }
    collect();
    return process.memoryUsage().heapUsed / 2 ** 20;
  };
  const early = heapAfter(0, 2048);
  expect(heapAfter(2048, 10_240) - early).toBeLessThan(4);
}, 300_000);

test("a hasty check has the object's own findings at once, and those across objects after a full one", () => {
  const cwd = makeRepository(SHOP);
  const workbench = new Workbench({ cwd });
  const [name, text] = shopFile("base/service.yaml", "targetPort: http", "targetPort: www\n      protcol: TCP");
  const rules = (isHasty: boolean) => workbench.check(join(cwd, name), isHasty).findings.map(({ rule }) => rule);
  expect(rules(true)).toEqual([]);
  workbench.update(join(cwd, name), text);
  expect(rules(true)).toEqual(["unknown-field"]);
  expect(rules(false)).toEqual(["target-port-not-found", "unknown-field"]);
  expect(rules(true)).toEqual(["target-port-not-found", "unknown-field"]);
});

test("a base's overlays are checked a slice at a time, and an edit in between is not missed", () => {
  const text = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\n`;
  const overlays = ["a", "b", "c"].map((name) => [
    `${name}/kustomization.yaml`,
    `resources: [../base]\nnamespace: ${name}\n`,
  ]);
  const cwd = makeRepository({
    "base/map.yaml": text("fine"),
    "base/kustomization.yaml": "resources: [map.yaml]\n",
    ...Object.fromEntries(overlays),
  });
  const file = `${cwd}/base/map.yaml`;
  const workbench = new Workbench({ cwd, cache: false });
  expect([0, 1, 2].map((from) => workbench.advance(file, from, 0))).toEqual([1, 2, undefined]);
  workbench.update(file, text("Bad_"));
  expect(workbench.advance(file, 2, Number.POSITIVE_INFINITY)).toBeUndefined();
  expect(workbench.findingsIn(file).map(({ message }) => message)).toEqual([
    expect.not.stringContaining("as built by"),
  ]);
});
