import { withoutIndexes } from "../base/json.ts";
import type { Diagnostic } from "./report.ts";

/**
 * Names a finding by what it is about, never by its line, so that it survives edits elsewhere in the file.
 * List positions and wording are left out as well: equal findings share a fingerprint, and are told apart by counting.
 * Nothing of a value goes in, so a Secret cannot be guessed from it.
 */
export function fingerprintOf({ file, rule, outcome, resource, path }: Diagnostic): string {
  const subject = [resource?.kind, resource?.namespace, resource?.name, withoutIndexes(path)];
  const { createHash } = require("node:crypto") as typeof import("node:crypto");
  return createHash("sha256")
    .update(JSON.stringify([file, rule, outcome, ...subject]))
    .digest("hex")
    .slice(0, 32);
}
