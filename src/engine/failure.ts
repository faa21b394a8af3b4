import { messageOf, UsageError } from "../base/errors.ts";
import { type Location, type Reported, reported } from "../model/finding.ts";

/** A bug of ours fails the run and names its part, and everything else is still checked. */
export function internalError(part: string, at: Location, error: unknown): Reported {
  // A schema that cannot be read is for the user to mend.
  if (error instanceof UsageError) throw error;
  return reported("internal-error", "unchecked", {
    at,
    severity: "error",
    message: `${part} failed here: ${messageOf(error)}`,
    help: "this is a bug in kubevet; please report it with the manifest",
  });
}
