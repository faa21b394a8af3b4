import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Workbench } from "../../src/lsp/workbench.ts";
import { cutAtRandom } from "../support/cuts.ts";
import { makeRepository, ROOT } from "../support/run.ts";
import { POD } from "../support/samples.ts";

const SEEDS = join(ROOT, "tools/differential/seeds");
/** Maps whose keys are the author's own. */
const FREE_KEYS =
  /(?:^|\.)(?:labels|annotations|matchLabels|selector|nodeSelector|data|binaryData|stringData|limits|requests|hard|capacity|parameters|options|volumeAttributes|max|min|default|defaultRequest|maxLimitRequestRatio|podFixed|overhead|properties|attributes|extra|deprecatedTopology)\./;

test("wherever a manifest that the server takes is cut, nothing crashes, and the key that was cut is offered", () => {
  const documents = readdirSync(SEEDS).flatMap((name) => readFileSync(join(SEEDS, name), "utf8").split(/^---\n/m));
  const cwd = makeRepository({});
  const workbench = new Workbench({ cwd, cache: false });
  const numbers = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999_999 })), { seed: 16, numRuns: 5000 });
  const random = () => numbers.pop()! / 1e6;
  const cuts = Array.from({ length: 600 }, () => {
    const text = documents[Math.floor(random() * documents.length)]!;
    return cutAtRandom(workbench, join(cwd, "a.yaml"), random() < 0.2 ? text.replaceAll("\n", "\r\n") : text, random);
  });
  const ofFields = cuts.flatMap((cut) => (cut && !FREE_KEYS.test(cut.path.join(".")) ? [cut] : []));
  const missed = ofFields.filter(({ path, labels }) => !labels.includes(String(path.at(-1))));
  expect(missed.map(({ path, before }) => `${path.join(".")}: ${before.slice(-80)}`)).toEqual([]);
  expect(ofFields.length).toBeGreaterThan(400);
});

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
