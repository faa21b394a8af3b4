import { parseArgs } from "node:util";
import { causeOf } from "../../src/base/errors.ts";
import { formatResult, passes } from "./report.ts";
import { type Plan, runDifferential } from "./run.ts";
import { runUpdates } from "./updates/run.ts";

const USAGE =
  "usage: npm run differential -- [--updates] [--seed N] [--count N] [--only SEED-FILE-PATTERN]\nWith --updates, --count 0 changes every field once.";

function readPlan(): Plan & { updates: boolean } {
  const options = {
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "5000" },
    only: { type: "string", default: "." },
    updates: { type: "boolean", default: false },
  } as const;
  const { seed, count, only, updates } = parseArgs({ options }).values;
  if (!/^\d+$/.test(seed) || !/^\d+$/.test(count)) throw new Error(USAGE);
  return { seed: Number(seed), count: Number(count), only: new RegExp(only), updates };
}

async function main(): Promise<void> {
  // Exiting, unlike dying of the signal, stops the server.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(2));
  try {
    const plan = readPlan();
    const result = await (plan.updates ? runUpdates : runDifferential)(plan);
    console.log(formatResult(result));
    process.exitCode = passes(result) ? 0 : 1;
  } catch (error) {
    console.error(causeOf(error));
    process.exitCode = 2;
  }
}

void main();
