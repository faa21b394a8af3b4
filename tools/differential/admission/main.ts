import { parseArgs } from "node:util";
import { causeOf } from "../../../src/base/errors.ts";
import { runAdmissionDifferential } from "./run.ts";

const LEAST_CAUGHT = 0.99;

async function main(): Promise<void> {
  // Exiting, unlike dying of the signal, stops the server.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(2));
  try {
    const options = { seed: { type: "string", default: "1" }, count: { type: "string", default: "3000" } } as const;
    const { seed, count } = parseArgs({ options }).values;
    if (!/^\d+$/.test(seed + count)) throw new Error("usage: npm run differential:admission -- [--seed N] [--count N]");
    const { minor, refused, accepted, misses, alarms } = await runAdmissionDifferential(Number(seed), Number(count));
    for (const text of misses) console.log(`Missed\n${text}\n`);
    for (const text of alarms) console.log(`False alarm\n${text}\n`);
    console.log(
      `1.${minor}: caught ${refused - misses.length} of ${refused} refusals, ${alarms.length} false alarms in ${accepted} accepted`,
    );
    process.exitCode = alarms.length === 0 && misses.length <= refused * (1 - LEAST_CAUGHT) ? 0 : 1;
  } catch (error) {
    console.error(causeOf(error));
    process.exitCode = 2;
  }
}

void main();
