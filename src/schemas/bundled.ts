import type { SchemaSource } from "../model/schema.ts";
import { packagePath } from "../system/package.ts";
import { builtinSchemas } from "./builtin.ts";

/** The Kubernetes versions in schemas/, oldest first: 34 is 1.34. */
export const BUNDLED_MINORS: readonly number[] = [29, 30, 31, 32, 33, 34, 35, 36];
/** The newest that was made from a real server, and tested against one. */
export const TESTED_MINOR = 34;

const sources = new Map<number, SchemaSource>();

/** Reads nothing until it is asked for a kind. */
export function bundledSchemas(minor: number): SchemaSource {
  const source =
    sources.get(minor) ??
    builtinSchemas(packagePath("schemas", `1.${minor}`), { source: "bundled", label: `Kubernetes 1.${minor}` });
  sources.set(minor, source);
  return source;
}
