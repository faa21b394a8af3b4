import type { Json, Path } from "../base/json.ts";
import type { Field } from "../model/field.ts";
import type { Finding, RuleInfo } from "../model/finding.ts";
import type { Difference } from "../updates/differences.ts";
import type { Method } from "../updates/merge.ts";
import type { Kinds, ObjectContext } from "./rule.ts";

export interface UpdateContext<T = unknown> extends Pick<ObjectContext, "header" | "minor" | "lookUp"> {
  /** What the cluster holds: the earlier manifest, with its defaults and what the cluster gave it. */
  readonly old: Field<T>;
  /** What the new manifest would give in a cluster that did not have the object. */
  readonly fresh: Field<T>;
  readonly method: Method;
  /** Where the updated object differs from `old`, or from another form, at or beneath a field. */
  readonly differences: (field: Field<unknown>, from?: Field<unknown>) => Difference[];
  /** The objects of `Kind.group` that the cluster had before. */
  readonly lookUpEarlier: ObjectContext["lookUp"];
  readonly report: (finding: Finding) => void;
}

/** A rule about a built-in object that is already in the cluster, and changes. It runs only under `--against`. */
export interface UpdateRule<T = unknown> extends RuleInfo {
  readonly kinds: Kinds;
  /** Sees what the server validates: the new manifest merged into the stored object, with every default. */
  checkUpdate(object: Field<T>, context: UpdateContext<T>): void;
  /** For an editor: how the rule limits changes to a field, as "cannot change". Nothing when it does not. */
  limitOn?(groupKind: string, path: Path): string | undefined;
}

export function defineUpdateRule<T = Json>(rule: UpdateRule<T>): UpdateRule<T> {
  return rule;
}
