import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { Workbench } from "../../src/lsp/workbench.ts";
import { makeRepository } from "../support/run.ts";
import { POD } from "../support/samples.ts";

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
  expect(heapAfter(2048, 10_240) - early).toBeLessThan(2);
}, 300_000);
