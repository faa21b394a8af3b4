import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Workbench } from "../../src/lsp/workbench.ts";
import { Random } from "../../tools/differential/random.ts";
import { cutAtRandom } from "../support/cuts.ts";
import { makeRepository, ROOT } from "../support/run.ts";

const SEEDS = join(ROOT, "tools/differential/seeds");
/** Maps whose keys are the author's own. */
const FREE_KEYS =
  /(?:^|\.)(?:labels|annotations|matchLabels|selector|nodeSelector|data|binaryData|stringData|limits|requests|hard|capacity|allocatable|parameters|options|volumeAttributes|max|min|default|defaultRequest|maxLimitRequestRatio|podFixed|overhead|properties|attributes|extra|deprecatedTopology)\./;

test("wherever a manifest that the server takes is cut, nothing crashes, and the key that was cut is offered", () => {
  const documents = readdirSync(SEEDS).flatMap((name) => readFileSync(join(SEEDS, name), "utf8").split(/^---\n/m));
  const cwd = makeRepository({});
  const workbench = new Workbench({ cwd, cache: false });
  const random = new Random(16);
  const cuts = Array.from({ length: 600 }, () => {
    const text = random.pick(documents)!;
    return cutAtRandom(workbench, join(cwd, "a.yaml"), random.oneIn(5) ? text.replaceAll("\n", "\r\n") : text, random);
  });
  const ofFields = cuts.flatMap((cut) => (cut && !FREE_KEYS.test(cut.path.join(".")) ? [cut] : []));
  const missed = ofFields.filter(({ path, labels }) => !labels.includes(String(path.at(-1))));
  expect(missed.map(({ path, before }) => `${path.join(".")}: ${before.slice(-80)}`)).toEqual([]);
  expect(ofFields.length).toBeGreaterThan(400);
});
