import { fitsGlob } from "../../base/glob.ts";
import { addTo, grouped } from "../../base/indexing.ts";
import { perObject } from "../../base/lazy.ts";
import type { Location } from "../../model/finding.ts";
import { asWritten, isUnknown } from "../../model/unknown.ts";
import type { Group, Member } from "../batch-rule.ts";
import { ANY_NAMESPACE, type Listing, MAKINGS, PARTS, REFERENCES, type Reference } from "./facts.ts";

/** What a reference may lead to: an object in view, or one that an object in view gives rise to. */
export interface Target extends Listing {
  readonly kind: string;
  /** `*` stands for any text. */
  readonly name: string;
  readonly namespace?: string;
  /** The object itself or, with `isMade`, the one that makes it. */
  readonly member: Member;
  readonly isMade: boolean;
  /** It may not come to be, or not under that name. */
  readonly isUnsure: boolean;
  /** Where its name is decided. */
  readonly at: Location;
}

/** A reference, with the object that holds it. */
export interface Link extends Reference {
  readonly from: Member;
}

/** What an object looks for, by a reference or by a selector. */
export type Sought = Pick<Link, "from" | "kind" | "name" | "namespace">;

const CLUSTER_SCOPED = /^(?:Cluster[A-Z]\w*|\w+Class|Namespace|Node|PersistentVolume)(?:\.|$)|\.user\.openshift\.io$/;
const VARIABLE = /\$\{[^}]*\}|\{\{.*?\}\}/g;

/** What a name that holds variables may become. */
export function patternOf(name: string): string {
  if (!isUnknown(name)) return name;
  const pattern = asWritten(name).replace(VARIABLE, "*");
  return pattern.includes("*") ? pattern : "*";
}

/** Few kinds come with a schema that says so, and kustomize gives a namespace to any kind that it does not know. */
export function isClusterScopedKind(kind: string): boolean {
  return CLUSTER_SCOPED.test(kind);
}

export function isClusterScoped({ kind, member, isMade }: Target): boolean {
  return (isMade ? undefined : member.namespaced) === false || isClusterScopedKind(kind);
}

/** Of one batch, or of the lone files of a folder. */
export function areTogether({ batch: a }: Member, { batch: b }: Member): boolean {
  return a === b || (a.kind === "file" && b.kind === "file");
}

/** Whether a target's namespace is the one that a link looks in. Undefined when that cannot be known. */
export function isInReach({ namespace, from }: Link, target: Target): boolean | undefined {
  if (namespace === ANY_NAMESPACE || target.namespace === ANY_NAMESPACE || isClusterScoped(target)) return true;
  if (namespace === undefined || target.namespace === undefined) {
    return (namespace === target.namespace && areTogether(from, target.member)) || undefined;
  }
  if (!isUnknown(namespace) && !isUnknown(target.namespace)) return namespace === target.namespace;
  return (namespace === target.namespace && namespace.includes("$")) || undefined;
}

/** The targets of one kind and name, or the links to them, by namespace. */
class ByNamespace<T extends { readonly namespace?: string }> {
  readonly all: T[] = [];
  private readonly placed = new Map<string, T[]>();
  private readonly unplaced: T[] = [];

  add(item: T, isPlaced: boolean): void {
    this.all.push(item);
    if (isPlaced && isDefinite(item.namespace)) addTo(this.placed, item.namespace, item);
    else this.unplaced.push(item);
  }

  /** Those that may be in a namespace. */
  near(namespace: string | undefined): readonly T[] {
    return isDefinite(namespace) ? [...(this.placed.get(namespace) ?? []), ...this.unplaced] : this.all;
  }
}

export function isDefinite(namespace: string | undefined): namespace is string {
  return namespace !== undefined && namespace !== ANY_NAMESPACE && !isUnknown(namespace);
}

function file<T extends { readonly namespace?: string }>(
  index: Map<string, ByNamespace<T>>,
  key: string,
  item: T,
  isPlaced = true,
): void {
  const items = index.get(key) ?? new ByNamespace<T>();
  index.set(key, items);
  items.add(item, isPlaced);
}

/** The references among the objects of a cluster, and all that they may lead to. */
export class References {
  readonly links: readonly Link[];
  private readonly byReferrer = new Map<Member, Link[]>();
  private readonly byRule: ReadonlyMap<string, readonly Link[]>;
  /** By `kind/name`. */
  private readonly linksTo = new Map<string, ByNamespace<Link>>();
  private readonly exact = new Map<string, ByNamespace<Target>>();
  /** By kind. */
  private readonly ofKind = new Map<string, ByNamespace<Target>>();
  private readonly patterns = new Map<string, ByNamespace<Target>>();
  private readonly byMember = new Map<Member, Target[]>();

  constructor(readonly objects: Group) {
    for (const { member, fact } of objects.facts(REFERENCES)) {
      // Of the entries that describe one field, the last counts, and a guess only when there is no other.
      const byPlace = new Map<string, Link>();
      for (const reference of fact) {
        const place = [...reference.path, reference.name].join();
        if (!reference.isGuess || !byPlace.has(place)) byPlace.set(place, { ...reference, from: member });
      }
      this.byReferrer.set(member, [...byPlace.values()]);
    }
    this.links = [...this.byReferrer.values()].flat();
    this.byRule = grouped(this.links, ({ rule }) => rule);
    for (const link of this.links) file(this.linksTo, `${link.kind}/${isUnknown(link.name) ? "" : link.name}`, link);
    for (const member of objects.members) for (const target of targetsOf(member, objects)) this.add(target);
  }

  /** The references that an object holds. */
  linksOf(member: Member): readonly Link[] {
    return this.byReferrer.get(member) ?? [];
  }

  /** Those that one pack entry describes. */
  linksBy(rule: string): readonly Link[] {
    return this.byRule.get(rule) ?? [];
  }

  /** The objects of exactly its name that a link may lead to. */
  targetsOf(link: Link): Target[] {
    const near = this.exact.get(`${link.kind}/${link.name}`)?.near(link.namespace) ?? [];
    return near.filter((target) => isInReach(link, target) !== false);
  }

  /** Every object that a link could name. */
  candidatesFor(link: Link): Target[] {
    const near = this.ofKind.get(link.kind)?.near(link.namespace) ?? [];
    return near.filter((target) => isInReach(link, target) !== false);
  }

  /** The references to an object, or to what it makes. */
  referrersOf(member: Member): Link[] {
    return (this.byMember.get(member) ?? []).flatMap((target) => this.usersOf(target));
  }

  /** An object itself, as a target. */
  selfOf(member: Member): Target | undefined {
    return this.byMember.get(member)?.find(({ isMade }) => !isMade);
  }

  /** In every namespace. */
  named(kind: string, name: string): readonly Target[] {
    return this.exact.get(`${kind}/${name}`)?.all ?? [];
  }

  /** What is not known by name, and may turn out to be a link's target. */
  makersOf(link: Sought): Target[] {
    return [link.kind, "*"]
      .flatMap(
        (kind) => this.patterns.get(kind)?.near(isClusterScopedKind(link.kind) ? undefined : link.namespace) ?? [],
      )
      .filter((target) => fitsGlob(link.name, target.name));
  }

  /** The links that may lead to a target, those whose name is not known among them. */
  usersOf(target: Target): Link[] {
    const namespace = isClusterScoped(target) ? undefined : target.namespace;
    return [target.name, ""]
      .flatMap((name) => this.linksTo.get(`${target.kind}/${name}`)?.near(namespace) ?? [])
      .filter((link) => fitsGlob(target.name, patternOf(link.name)));
  }

  private add(target: Target): void {
    const isPlaced = !isClusterScoped(target);
    if (!target.isUnsure) addTo(this.byMember, target.member, target);
    if (target.isUnsure || target.kind === "*" || target.name.includes("*")) {
      file(this.patterns, target.kind, target, isPlaced);
      return;
    }
    file(this.exact, `${target.kind}/${target.name}`, target, isPlaced);
    file(this.ofKind, target.kind, target, isPlaced);
  }
}

function targetsOf(member: Member, objects: Group): Target[] {
  const { groupKind: kind, name, namespace } = member.header;
  const made = (objects.factOf(member, MAKINGS) ?? []).map(
    ({ path, isUnsure = false, ...making }): Target => ({
      ...making,
      member,
      isMade: true,
      isUnsure,
      at: member.at(...path),
    }),
  );
  if (name === undefined) return made;
  const isMade = member.implied !== undefined;
  const listings = objects.factOf(member, PARTS) ?? [];
  const parts = isMade ? undefined : Object.assign({}, ...listings.map((listing) => listing.parts));
  const listedAt = listings.flatMap((listing) => listing.listedAt ?? []);
  const at = member.at("metadata", "name");
  return [{ kind, name: patternOf(name), namespace, member, isMade, isUnsure: false, parts, listedAt, at }, ...made];
}

export const referencesIn = perObject((objects: Group) => new References(objects));
