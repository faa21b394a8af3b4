import type { Json, JsonObject, Path } from "../base/json.ts";
import type { ApplierName } from "../model/applier.ts";
import type { Built } from "../model/built.ts";
import type { Field } from "../model/field.ts";
import type { Finding, RuleInfo } from "../model/finding.ts";
import type { Header } from "../model/object.ts";
import type { KindSchema } from "../model/schema.ts";

/** Kinds as `Deployment.apps` or `Service`, or every kind. */
export type Kinds = readonly string[] | "*";

/** An object that an operator will create because of the one being checked. */
export interface Implied {
  /** As much of it as is known. Rules may only fault the fields that are given. */
  readonly object: JsonObject;
  /** The field that decides its name. Findings about it are reported there. */
  readonly at: Path;
  /** Who creates it: `Crossplane`. */
  readonly by: string;
  /** For a CRD, the chart or the image that installs it. */
  readonly installer?: string;
  /** How to change it. */
  readonly help?: string;
  /** What the operator does when such an object is written too: shares it, or takes it as its own. Default: a clash. */
  readonly existing?: "shared" | "adopted";
  /** Something unseen could change it, so findings about it are warnings at most. */
  readonly unsure?: boolean;
}

export interface ObjectContext {
  readonly header: Header;
  /** The Kubernetes version: 34 for 1.34. */
  readonly minor: number;
  /** Absent when nothing shows who applies the object. */
  readonly applier?: ApplierName;
  /** Absent for a custom resource without a schema, whose values may then have any type. */
  readonly schema?: KindSchema;
  /** The object as it is sent: before pruning and defaults. */
  readonly sent: JsonObject;
  /** With its earlier forms and its gaps. For an implied object, the one that implies it. */
  readonly built: Built;
  /** `--literal`: nothing around the object is in view, not even which webhooks the cluster has. */
  readonly literal: boolean;
  /** The object is not written anywhere: an operator will create it. */
  readonly implied: boolean;
  /** The objects of `Kind.group`, or `Kind.group/name`, anywhere in the repository, as written. It is slow: ask only when the answer matters. */
  readonly lookUp: (query: string) => readonly JsonObject[];
  /** Has the ordinary rules check an object that this one gives rise to. */
  readonly imply: (implied: Implied) => void;
  readonly report: (finding: Finding) => void;
}

export interface ObjectRule<T = unknown> extends RuleInfo {
  readonly kinds: Kinds;
  /** Sees the decoded object: pruned, with a CRD's defaults, and with every known value of its schema's type. */
  check(object: Field<T>, context: ObjectContext): void;
}

export function defineRule<T = Json>(rule: ObjectRule<T>): ObjectRule<T> {
  return rule;
}

/** A rule that the reader, the schema walk or the engine reports: only its documentation lives in `rules/`. */
export function describeRule(rule: RuleInfo): RuleInfo {
  return rule;
}
