import type { ApplierName } from "../model/applier.ts";
import type { ObjectId } from "../model/object.ts";
import type { KubernetesRelease, SchemaSource } from "../model/schema.ts";

export interface DecodeOptions {
  readonly id: ObjectId;
  readonly schemas: SchemaSource;
  readonly release: KubernetesRelease;
  /** Every bundled version, by minor: they tell what is too old or too new. */
  readonly bundled: ReadonlyMap<number, SchemaSource>;
  /** The object is a patch: only types and unknown fields are checked, and `$patch` and null are allowed. */
  readonly partial: boolean;
  readonly applier?: ApplierName;
  readonly requireSchemas: boolean;
}

/** The bundled versions on one side of the release, nearest first. */
export function otherReleases({ bundled, release }: DecodeOptions, side: "older" | "newer"): [number, SchemaSource][] {
  const sign = side === "newer" ? 1 : -1;
  return [...bundled].filter(([minor]) => sign * (minor - release.minor) > 0).sort(([a], [b]) => sign * (a - b));
}
