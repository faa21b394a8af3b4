import type { Implied } from "../api/rule.ts";
import type { JsonObject } from "../base/json.ts";
import type { Outcome, Severity } from "../model/finding.ts";

type Scalar = string | number | boolean;

/** For each path, the values to look for there. In a string, `*` stands for any text. */
export type Patterns = Readonly<Record<string, Scalar | readonly Scalar[]>>;

/** Conditions that cost next to nothing, unlike CEL, which has to be loaded. */
export interface Guards {
  /** Every path must hold one of its values. */
  readonly match?: Patterns;
  /** No path may hold one of its values. */
  readonly unless?: Patterns;
}

export interface ImpliedEntry extends Guards {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  /** Default: the owner's. `$NAME` stands for one that cannot be known. */
  readonly namespace?: string;
  readonly spec?: JsonObject;
  /** The field that decides the name, when it is not the entry's. It becomes `self`. */
  readonly at?: string;
  readonly existing?: Implied["existing"];
}

export interface InstalledEntry extends Guards {
  /** Each a group, or one kind as `Kind.group`. It may hold placeholders. */
  readonly crds: readonly string[];
}

/** One rule, as schemas/pack.schema.json describes it and docs/packs.md explains it. */
export interface PackEntry extends Guards {
  readonly id: string;
  readonly kinds: readonly string[] | "workloads" | "*";
  readonly outcome?: Outcome;
  readonly severity?: Severity;
  readonly summary?: string;
  readonly why?: string;
  readonly help?: string;
  readonly source?: string;
  readonly at?: string | readonly string[];
  readonly let?: Readonly<Record<string, string>>;
  readonly when?: string;
  readonly unsure?: string;
  readonly assert?: string;
  readonly names?: readonly string[];
  readonly message?: string;
  readonly effect?: string;
  readonly by?: string;
  readonly implies?: readonly ImpliedEntry[];
  readonly installs?: readonly InstalledEntry[];
}
