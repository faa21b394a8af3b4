import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../../src/base/errors.ts";
import { Stopwatch } from "./measure.ts";
import { partsOf } from "./repositories.ts";
import type { Row } from "./rows.ts";
import { readSamples } from "./samples.ts";
import { TRIALS } from "./trials.ts";

const USAGE = `usage: npm run bench -- [--samples FOLDER] [--catalog FOLDER] [--keep] [PART]... [FOLDER[:FILE]]...
parts: ${Object.keys(TRIALS).join(", ")}`;

function lineOf({ work, measured, figure, target, unit }: Row): string {
  const result =
    figure === undefined ? "no kubeconform on PATH" : `${Number(figure.toPrecision(figure < 100 ? 2 : 3))} ${unit}`;
  const missed = figure !== undefined && figure > target ? ", missed" : "";
  return `| ${work} | ${result} | ${target}${missed} | ${measured} |`;
}

async function main(): Promise<void> {
  const options = { samples: { type: "string" }, catalog: { type: "string" }, keep: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const named = positionals.filter((word) => Object.hasOwn(TRIALS, word));
  const repositories = positionals.filter((word) => !named.includes(word));
  if (repositories.some((word) => !existsSync(partsOf(word).folder))) throw new Error(USAGE);
  const parts =
    positionals.length === 0 ? Object.keys(TRIALS) : [...named, ...(repositories[0] ? ["repositories"] : [])];
  const catalog = values.catalog && resolve(values.catalog);
  const samples = readSamples(values.samples);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "kubevet-bench-")));
  console.log(
    `Node ${process.version}, ${availableParallelism()} cores, ${samples.files.length} samples from ${samples.origin}`,
  );
  console.log("\n| Work | Result | Target, at most | Times |\n|---|---|---|---|");
  try {
    for (const [name, trial] of Object.entries(TRIALS)) {
      if (!parts.includes(name)) continue;
      const bench = { folder, samples, repositories, catalog, watch: new Stopwatch(folder) };
      for (const row of await trial(bench)) console.log(lineOf(row));
    }
  } finally {
    if (values.keep) console.log(`\nThe input is in ${folder}`);
    else rmSync(folder, { recursive: true });
  }
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
