import { expect, it } from "vitest";
import { formatResult, passes } from "../../tools/differential/report.ts";
import { runDifferential } from "../../tools/differential/run.ts";
import { runUpdates } from "../../tools/differential/updates/run.ts";

it("gives a real API server's verdict on mutated objects", { timeout: 600_000 }, async () => {
  const result = await runDifferential({ seed: 1, count: 3000 });
  expect(passes(result), formatResult(result)).toBe(true);
  // Agreement would be cheap if the mutants were nearly all of one sort.
  expect(result.verdicts.rejected).toBeGreaterThan(750);
  expect(result.verdicts.stored).toBeGreaterThan(750);
});

it("gives its verdict on updates, applied client-side and server-side", { timeout: 600_000 }, async () => {
  const result = await runUpdates({ seed: 1, count: 900, only: /plain|custom/ });
  expect(passes(result), formatResult(result)).toBe(true);
  expect(result.verdicts.rejected).toBeGreaterThan(100);
  expect(result.verdicts.stored).toBeGreaterThan(100);
});
