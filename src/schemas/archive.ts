import { gunzipSync } from "node:zlib";
import { UsageError } from "../base/errors.ts";
import { MIB } from "../system/http.ts";

const LARGEST_UNPACKED = 256 * MIB;

/** How many more bytes one source may unpack to, the archives inside it included. */
export interface Allowance {
  bytes: number;
}

export function newAllowance(): Allowance {
  return { bytes: LARGEST_UNPACKED };
}

/** Bytes that are not gzip are returned as they are. */
export function inflate(bytes: Buffer, shown: string, allowance: Allowance): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    const inflated = gunzipSync(bytes, { maxOutputLength: Math.max(allowance.bytes, 1) });
    allowance.bytes -= inflated.length;
    return inflated;
  } catch (error) {
    const tooLarge = `unpacks to more than the limit of ${LARGEST_UNPACKED / MIB} MiB`;
    throw new UsageError(`${shown} ${error instanceof RangeError ? tooLarge : "is a damaged or incomplete archive"}`);
  }
}

export function isTar(bytes: Buffer): boolean {
  return bytes.toString("latin1", 257, 262) === "ustar";
}

/** The regular files of a tar archive. Links are left out, and so is any name that leads out of the archive. */
export function untar(bytes: Buffer, shown: string): Map<string, Buffer> {
  const { Parser } = require("tar") as typeof import("tar");
  const files = new Map<string, Buffer>();
  let damaged = false;
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const steps = entry.path.split(/[\\/]/).filter((step) => step !== ".");
      const inside = steps.every((step) => step !== "" && step !== ".." && !step.includes(":"));
      const chunks: Buffer[] = [];
      if (inside && entry.type === "File") entry.on("end", () => files.set(steps.join("/"), Buffer.concat(chunks)));
      entry.on("data", (chunk) => chunks.push(chunk));
    },
  });
  parser.on("error", () => {
    damaged = true;
  });
  parser.end(bytes);
  if (damaged) throw new UsageError(`${shown} is a damaged or incomplete archive`);
  return files;
}
