import { expect, it } from "vitest";
import { runAdmissionDifferential } from "../../tools/differential/admission/run.ts";

it("admits and refuses what a real API server does", { timeout: 300_000 }, async () => {
  const { misses, alarms, refused, accepted } = await runAdmissionDifferential(1, 700);
  expect([...alarms, ...misses]).toEqual([]);
  // Agreement would be cheap if the cases were nearly all of one sort.
  expect(Math.min(refused, accepted)).toBeGreaterThan(150);
});
