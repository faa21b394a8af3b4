import { UsageError } from "../base/errors.ts";
import type { ChartFiles } from "../model/chart.ts";

const MIB = 1024 * 1024;
const LARGEST_UNPACKED = 256 * MIB;
const PACKED_SUBCHART = /^(?:charts\/[^/]+\/)*charts\/[^/_.][^/]*\.tgz$/;
const DEEPEST_SUBCHART = 10;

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
    const { gunzipSync } = require("node:zlib") as typeof import("node:zlib");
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

/** The files of a chart's archive, by their paths from its top. */
export function unpackChart(packed: Uint8Array, shown: string, allowance = newAllowance(), depth = 0): ChartFiles {
  const bytes = inflate(Buffer.from(packed.buffer, packed.byteOffset, packed.length), shown, allowance);
  if (!isTar(bytes)) throw new UsageError(`${shown} is a damaged or incomplete archive`);
  const files = new Map([...untar(bytes, shown)].map(([name, file]) => [name.slice(name.indexOf("/") + 1), file]));
  if (!files.has("Chart.yaml")) throw new UsageError(`${shown} is not a chart: it has no Chart.yaml`);
  return withSubchartsUnpacked(files, allowance, depth);
}

/** `charts/db-1.0.0.tgz` becomes the folder `charts/db-1.0.0`, since a chart may hold two versions of another. */
export function withSubchartsUnpacked(files: ChartFiles, allowance: Allowance, depth = 0): ChartFiles {
  const unpacked = new Map<string, Uint8Array>();
  for (const [name, bytes] of files) {
    if (!PACKED_SUBCHART.test(name)) {
      unpacked.set(name, bytes);
      continue;
    }
    if (depth === DEEPEST_SUBCHART) throw new UsageError(`${name} is packed more than ${DEEPEST_SUBCHART} charts deep`);
    const folder = name.slice(0, -".tgz".length);
    for (const [inner, file] of unpackChart(bytes, name, allowance, depth + 1))
      unpacked.set(`${folder}/${inner}`, file);
  }
  return unpacked;
}
