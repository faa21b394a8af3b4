import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../../src/base/errors.ts";
import { Stopwatch } from "./measure.ts";
import { readSamples } from "./samples.ts";
import { type Row, TRIALS } from "./trials.ts";

const USAGE = `usage: npm run bench -- [--samples FOLDER] [--keep] [${Object.keys(TRIALS).join(" | ")}]...`;

function lineOf({ work, measured, figure, target, unit }: Row): string {
  const result =
    figure === undefined ? "no kubeconform on PATH" : `${Number(figure.toPrecision(figure < 100 ? 2 : 3))} ${unit}`;
  const missed = figure !== undefined && figure > target ? ", missed" : "";
  return `| ${work} | ${result} | ${target}${missed} | ${measured} |`;
}

async function main(): Promise<void> {
  const options = { samples: { type: "string", default: "../shared/cases/real" }, keep: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (positionals.some((name) => !Object.hasOwn(TRIALS, name))) throw new Error(USAGE);
  const samples = readSamples(values.samples);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "kubevet-bench-")));
  console.log(
    `Node ${process.version}, ${availableParallelism()} cores, ${samples.files.length} samples from ${samples.origin}`,
  );
  console.log("\n| Work | Result | Target, at most | Times |\n|---|---|---|---|");
  try {
    for (const [name, trial] of Object.entries(TRIALS)) {
      if (positionals.length > 0 && !positionals.includes(name)) continue;
      for (const row of await trial({ folder, samples, watch: new Stopwatch(folder) })) console.log(lineOf(row));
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
