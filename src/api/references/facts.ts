import type { Path } from "../../base/json.ts";
import type { Collector } from "../batch-rule.ts";

/** The namespace of what is in every one, or may be in any. */
export const ANY_NAMESPACE = "*";

/** A key, a port or a section that a reference asks of its target. */
export interface Need {
  /** The sort of part: `key`. */
  readonly part: string;
  readonly value: string;
  /** Absent when it is a default. */
  readonly path?: Path;
}

/** One place where an object names another. */
export interface Reference {
  /** The pack entry that describes it, and which of its `refers`. */
  readonly rule: string;
  readonly row: number;
  readonly path: Path;
  /** As `Issuer.cert-manager.io`. */
  readonly kind: string;
  /** May be an unknown value. */
  readonly name: string;
  /** May be an unknown value. Absent when neither the reference nor its object has one. */
  readonly namespace?: string;
  /** Where these are written, if they are. */
  readonly kindPath?: Path;
  readonly namespacePath?: Path;
  readonly needs?: readonly Need[];
  /** Nothing goes wrong when the target is missing. */
  readonly isOptional?: boolean;
  /** Only the names of its fields say that it is a reference. */
  readonly isGuess?: boolean;
}

/** For each sort of part, all that an object has. A sort that is absent is not known. */
export type Parts = Readonly<Record<string, readonly string[]>>;

export interface Listing {
  readonly parts?: Parts;
  /** The lists and maps that say so. */
  readonly listedAt?: readonly Path[];
}

/** An object that appears because of another. */
export interface Making extends Listing {
  /** `*` is any. */
  readonly kind: string;
  /** `*` stands for any text. */
  readonly name: string;
  readonly namespace?: string;
  /** The field that decides its name. */
  readonly path: Path;
  readonly isUnsure?: boolean;
}

function pool<F>(id: string): Collector<F[]> {
  return { id, kinds: [], collect: () => undefined };
}

/** The entries of packs fill these. */
export const REFERENCES = pool<Reference>("references");
export const MAKINGS = pool<Making>("makings");
export const PARTS = pool<Listing>("parts");
