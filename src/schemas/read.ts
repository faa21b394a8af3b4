import { readFileSync, statSync } from "node:fs";
import { decodeText } from "../yaml/encoding.ts";

/** A file that a person may have saved, in any encoding that a manifest may have. Throws as `readFileSync` does. */
export function readSaved(path: string): string {
  const stats = statSync(path);
  // Opening a FIFO would wait for a writer for ever.
  if (!stats.isFile() && !stats.isDirectory()) throw new Error("it is not a regular file");
  const decoded = decodeText(readFileSync(path));
  if ("problem" in decoded) throw new Error(decoded.problem);
  return decoded.text;
}
