import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, UsageError } from "../base/errors.ts";
import { child } from "../base/json.ts";
import { shortDigest } from "./digest.ts";
import type { LockedChart, SchemaSet } from "./lock.ts";

export const STORE_FORMAT = 1;
/** Begins with `_`, as no name of schemas can. */
export const STORE_MARKER = "_store.json";
/** Inside a version's folder. No API group begins with `_`. */
export const BUILTIN_FOLDER = "_builtin";

/** The digest keeps apart two projects that give other content the same name and version. */
export function folderOf(root: string, { name, version, digest }: SchemaSet): string {
  return join(root, name, `${version}-${shortDigest(digest)}`);
}

/** Charts are kept by their content, so pins and projects that come to one archive share its folder. */
export function chartFolder(root: string, { digest }: LockedChart): string {
  return join(root, "_charts", digest.slice("sha256:".length, "sha256:".length + 32));
}

export function checkStoreFormat(root: string): void {
  const marker = join(root, STORE_MARKER);
  if (!existsSync(marker)) return;
  let format: unknown;
  try {
    format = child(JSON.parse(readFileSync(marker, "utf8")), "format");
  } catch (error) {
    throw new UsageError(`cannot read ${marker}: ${causeOf(error)}; delete it and run \`kubevet schemas pull\``);
  }
  if (format !== STORE_FORMAT) {
    throw new UsageError(
      `the schema store ${root} has format ${String(format)}, and this kubevet reads format ${STORE_FORMAT}; upgrade kubevet, or use another store`,
    );
  }
}
