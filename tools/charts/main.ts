// Holds the checks of Helm values to the real Helm, on folders of charts that have their dependencies in charts/.
// npm run charts -- [--seeds N] [--seed N] [--probes N] [--cache FOLDER] [--verbose] CHART...
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { formatPath } from "../../src/base/json.ts";
import { type Measured, measure } from "./measure.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: "string", default: "10" },
    seed: { type: "string", default: "1" },
    probes: { type: "string", default: "1" },
    cache: { type: "string" },
    verbose: { type: "boolean" },
  },
});

function summary(all: readonly Measured[]): string {
  const total = (count: (one: Measured) => number): number => all.reduce((sum, one) => sum + count(one), 0);
  const caught = (from: string): string => {
    const seeds = all.flatMap((one) => one.seeds).filter((seed) => seed.from === from);
    return `${seeds.filter(({ isCaught }) => isCaught).length}/${seeds.length} in ${from}s`;
  };
  const findings = (["confirmed", "refuted", "unjudged"] as const).map(
    (verdict) => `${total((one) => one[verdict].length)} ${verdict}`,
  );
  const tried = `${total((one) => one.examples)} examples, ${total((one) => one.probed)} unread keys tried`;
  return `${tried}; findings: ${findings.join(", ")}; slips caught: ${caught("example")}, ${caught("default")}`;
}

async function main(): Promise<void> {
  const settings = {
    seeds: Number(flags.seeds),
    seed: Number(flags.seed),
    probes: Number(flags.probes),
    cache: flags.cache,
  };
  const all: Measured[] = [];
  for (const folder of positionals) {
    const one = await measure(resolve(folder), settings);
    all.push(one);
    console.log(`${basename(folder)}: ${summary([one])}`);
    for (const verdict of flags.verbose
      ? (["refuted", "unjudged", "confirmed"] as const)
      : (["refuted", "unjudged"] as const))
      for (const finding of one[verdict]) console.log(`  ${verdict}: ${finding}`);
    for (const { path, slip, isCaught } of flags.verbose ? one.seeds : [])
      if (!isCaught) console.log(`  missed: ${formatPath(path)} as ${slip}`);
  }
  console.log(`${all.length} charts: ${summary(all)}`);
  process.exitCode = Number(all.some(({ refuted }) => refuted.length > 0));
}

void main();
