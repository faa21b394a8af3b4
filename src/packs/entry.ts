import type { Weighing } from "../api/references/evidence.ts";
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

type OneOrMore<T> = T | readonly T[];

/** For each sort of part, such as `key` or `port`, its paths. A map stands for its keys. */
export type PartPaths = Readonly<Record<string, OneOrMore<string>>>;

export interface RefersEntry extends Guards, Omit<Weighing, "to"> {
  /** Where the name stands. It becomes `self`. */
  readonly at: OneOrMore<string>;
  readonly to: OneOrMore<string>;
  /** Of several paths, the first that is there counts. */
  readonly kindAt?: OneOrMore<string>;
  readonly groupAt?: OneOrMore<string>;
  readonly namespaceAt?: OneOrMore<string>;
  /** When no `namespaceAt` is there. `*` is any. Default: the object's own. */
  readonly namespace?: string;
  /** `path`: it may be `namespace/name`. `host`: it is a Service's DNS name. `text`: it may hold such names. */
  readonly form?: "path" | "host" | "text";
  readonly needs?: PartPaths;
  readonly defaults?: Readonly<Record<string, string>>;
  /** The target may be missing when any of these holds. */
  readonly optional?: Patterns;
  /** Names that are there though nothing in the repository makes them. */
  readonly always?: readonly string[];
}

export interface MakesEntry extends Guards {
  /** `*` is any. */
  readonly kind: OneOrMore<string>;
  /** Of several, the first that can be filled in counts. `*` stands for any text. */
  readonly name: OneOrMore<string>;
  /** Default: the owner's. */
  readonly namespace?: OneOrMore<string>;
  /** The field that becomes `self`. Default: `metadata.name`. */
  readonly at?: OneOrMore<string>;
  readonly has?: PartPaths;
  /** Parts that it always has, beside those of `has`. */
  readonly fixed?: Readonly<Record<string, readonly string[]>>;
  /** Its parts are not known when any of these holds. */
  readonly open?: Patterns;
  /** It may or may not be made. */
  readonly maybe?: boolean;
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
  readonly refers?: OneOrMore<RefersEntry>;
  readonly makes?: readonly MakesEntry[];
  readonly has?: PartPaths;
}
