import type { JsonObject, Path } from "../base/json.ts";
import type { Batch } from "../model/batch.ts";
import type { Field } from "../model/field.ts";
import type { Finding, Location, RuleInfo } from "../model/finding.ts";
import type { Header, Named, ObjectId } from "../model/object.ts";
import type { KindSchema, SchemaOrigin } from "../model/schema.ts";
import type { Tree } from "../model/tree.ts";
import type { Implied, Kinds, ObjectContext } from "./rule.ts";

/** Takes from one object the little that rules about several need. Rules may share a collector. */
export interface Collector<F = unknown, T = unknown> {
  readonly id: string;
  /** The id of a collector of lists, to whose list this one adds. */
  readonly pool?: string;
  readonly kinds: Kinds;
  /** Returns small plain JSON, with paths for places and never a Secret's values: it is cached. */
  collect(object: Field<T>, context: ObjectContext): F | undefined;
}

export function defineCollector<F, T>(collector: Collector<F, T>): Collector<F, T> {
  return collector;
}

/** One built object of a batch. */
export interface Member {
  readonly id: ObjectId;
  readonly header: Header;
  /** The names and namespaces that it had earlier in its build, the last first. */
  readonly formerly?: readonly Named[];
  readonly batch: Batch;
  /** Its place in the order in which the batch is sent. */
  readonly position: number;
  /** Absent when its scope is not known. */
  readonly namespaced?: boolean;
  /** Absent when it has no schema. */
  readonly origin?: SchemaOrigin;
  /** Set when an operator creates it. `id` is then the object that implies it. */
  readonly implied?: Omit<Implied, "object"> & { readonly owner: Header };
  /** The location of one of its fields; for an implied object, always the field that implies it. */
  at(...path: Path): Location;
}

export interface Collected<F> {
  readonly member: Member;
  readonly fact: F;
}

export interface Group {
  readonly members: readonly Member[];
  readonly batches: readonly Batch[];
  ofKind(groupKind: string): readonly Member[];
  /** In every namespace. */
  find(groupKind: string, name: string): readonly Member[];
  facts<F>(collector: Collector<F>): readonly Collected<F>[];
  factOf<F>(member: Member, collector: Collector<F>): F | undefined;
}

/** An object that was sent at the commit of `--against`, and that no unit of its cluster sends now. */
export interface Removed {
  readonly header: Header;
  /** The edit that removes it. As a related location, it has a finding shown by a hook that is given only that file. */
  readonly at: Location;
  /** Its applier deletes it. Otherwise it stays in a cluster that has it. */
  readonly isPruned: boolean;
  /** Set when it was not sent itself: the object for which an operator made it. */
  readonly maker?: Header;
}

export interface BatchContext {
  /** Of this cluster. Empty but under `--against`. */
  readonly removed: () => readonly Removed[];
  /** For a group of several batches, the first of them. */
  readonly batch: Batch;
  /** The Kubernetes version: 34 for 1.34. */
  readonly minor: number;
  /** A member, or another form of it, as object rules see it, with its schema. Like `sent`, it needs the member's build. */
  readonly decoded: (
    member: Member,
    form?: JsonObject,
  ) => { readonly value?: JsonObject; readonly schema?: KindSchema };
  /** What was sent at the commit of `--against`, for a member that the change alters. A Secret's values are unknown. */
  readonly earlier: (member: Member) => JsonObject | undefined;
  /** `--fresh-cluster`: the cluster has nothing but Kubernetes, `--crds` and this input. */
  readonly freshCluster: boolean;
  /** Whether `--crds` says that the cluster has this kind. */
  readonly installed: (groupKind: string) => boolean;
  /** The objects of all the files given. */
  readonly input: () => Group;
  /** The objects of one file, once for each batch that it is in. */
  readonly objectsOf: (file: string) => Group;
  /** The objects of every file in the repository that may hold this kind. It is slow: ask only when it matters. */
  readonly everywhere: (groupKind: string) => Group;
  /** The objects of another cluster. It is slow: ask only when it matters. */
  readonly objectsIn: (cluster: string) => Group;
  /** A member as it is sent. It may have to be built again: prefer a collector, unless all of the object is needed. */
  readonly sent: (member: Member) => JsonObject;
  /** The repository's files, for a rule about a path. */
  readonly tree: Tree;
  /** The top of the repository that an Argo CD source names, when that is this one. */
  readonly topOf: (url: string) => string | undefined;
  /** False when the text of a file lacks that word. */
  readonly mayMention: (file: string, name: string) => boolean;
  readonly report: (finding: Finding) => void;
}

export interface BatchRule extends RuleInfo {
  /**
   * `batch`: what is applied in one go. `related`: that or, for a lone file, the lone files of its folder.
   * `cluster`: all that one Flux or Argo CD root applies or, with no root, what is related.
   */
  readonly scope: "batch" | "related" | "cluster";
  /** The rule runs on a group only when it holds one of these kinds. */
  readonly kinds: Kinds;
  readonly collectors: readonly Collector[];
  /** Uses indexes, never a scan for each object: a group can hold 100,000. */
  check(objects: Group, context: BatchContext): void;
}

export function defineBatchRule(rule: BatchRule): BatchRule {
  return rule;
}
