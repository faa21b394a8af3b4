import { addTo } from "../../base/indexing.ts";
import { child, isList, isObject, type Json, listAt, type Path, startsWithPath } from "../../base/json.ts";
import { withItems, withKey } from "../../base/json-edit.ts";
import { memoised, perObject } from "../../base/lazy.ts";
import { quoted } from "../../base/text.ts";
import type { Writer } from "../../model/built.ts";
import { trace } from "../../model/trace.ts";
import { edited } from "./changes.ts";
import type { NameReference } from "./default-fields.ts";
import { nameOf } from "./duplicates.ts";
import { editField, type FieldSpec, Misfit } from "./field-specs.ts";
import { describe, type Gvk, isOfKind, textOf } from "./identity.ts";
import { originalId, type Resource } from "./resource.ts";
import type { Site } from "./site.ts";

interface Link {
  readonly target: Gvk;
  readonly spec: FieldSpec;
}

/** The objects that may have been renamed or moved, by each name that they have had. */
type Renamed = ReadonlyMap<string, readonly Resource[]>;

const linksOf = perObject((references: readonly NameReference[]) => {
  const all = references.flatMap((target) => target.referrers.map((spec): Link => ({ target, spec })));
  return memoised((kind: string) => all.filter(({ spec }) => !spec.kind || spec.kind === kind));
});

/** Makes each field that holds an earlier name of an object hold its last one. It runs once, when the build ends. */
export function followRenames(
  resources: readonly Resource[],
  references: readonly NameReference[],
  site: Site,
): readonly Resource[] {
  const renamed = new Map<string, Resource[]>();
  for (const resource of resources) {
    for (const { name } of resource.earlier) if (renamed.get(name)?.at(-1) !== resource) addTo(renamed, name, resource);
  }
  const links = linksOf(references);
  return resources.map((resource) => {
    const original = originalId(resource);
    const own = links(original.kind).filter(({ spec }) => isOfKind(original, spec));
    return own.length > 0 ? new Referrer(resource, resources, renamed, site).follow(own) : resource;
  });
}

/** One list ends with the other, and neither is empty unless both are. */
function endAlike(a: readonly string[], b: readonly string[]): boolean {
  const shared = Math.min(a.length, b.length);
  return shared === 0 ? a.length === b.length : a.slice(-shared).join() === b.slice(-shared).join();
}

class Referrer {
  private readonly followed: { path: Path; target: Resource }[] = [];

  constructor(
    private readonly resource: Resource,
    private readonly all: readonly Resource[],
    private readonly renamed: Renamed,
    private readonly site: Site,
  ) {}

  follow(links: readonly Link[]): Resource {
    const { followed } = this;
    this.checkSubjects();
    const writer: Writer = (path) => {
      const target = followed.findLast((one) => startsWithPath(path, one.path))?.target;
      const field = path.at(-1) === "namespace" ? "namespace" : "name";
      return target && { ...trace(target.built, ["metadata", field]).at, isVerbatim: false };
    };
    const change = { site: this.site, purpose: "follow a reference", writer, adds: true };
    return edited(this.resource, change, (object) =>
      links.reduce(
        (value, link) => editField(value, link.spec, { apply: (field, path) => this.inField(field, path, link) }),
        object,
      ),
    );
  }

  private checkSubjects(): void {
    const { built, id } = this.resource;
    for (const [index, subject] of id.kind === "RoleBinding" ? listAt(built.value, "subjects").entries() : []) {
      const namespace = child(subject, "kind") === "ServiceAccount" ? child(subject, "namespace") : undefined;
      if (subject !== null && (namespace === undefined || typeof namespace === "string")) continue;
      const { at } = trace(built, subject === null ? ["subjects", index] : ["subjects", index, "namespace"]);
      const fault = subject === null ? "an empty subject" : "a subject whose `namespace` is empty or not a string";
      this.site.fail({ at, message: `${describe(id)} has ${fault}` });
    }
  }

  private inField(field: Json, path: Path, link: Link): Json {
    if (!isList(field)) return this.inReference(field, path, link);
    return withItems(field, (item, index) => this.inReference(item, [...path, index], link));
  }

  /** A reference is a name, or a map with a name and perhaps a namespace. */
  private inReference(reference: Json, path: Path, link: Link): Json {
    if (reference === null) return reference;
    if (isList(reference)) throw new Misfit(path, "must be a name or a map");
    const isMap = isObject(reference);
    if (isMap && reference.name === undefined) throw new Misfit(path, "must have a `name`");
    const name = textOf(isMap ? reference.name : reference);
    let candidates = this.renamed.get(name)?.filter((other) => this.canReach(other)) ?? [];
    if (isMap && reference.namespace !== undefined) candidates = this.within(textOf(reference.namespace), candidates);
    const [target, ...others] = this.choose(candidates, link);
    if (!target) return reference;
    const { id } = target;
    const rival = others.find((other) => other.id.name !== id.name || (isMap && other.id.namespace !== id.namespace));
    if (rival) {
      this.reportRivals(name, path, [target, rival]);
      return reference;
    }
    this.followed.push({ path: [...path], target });
    if (!isMap) return id.name === name ? reference : id.name;
    const named = withKey(reference, "name", id.name);
    return id.namespace ? withKey(named, "namespace", id.namespace) : named;
  }

  /** A RoleBinding also reaches the accounts in the namespaces that its subjects name. */
  private canReach({ id }: Resource): boolean {
    const own = this.resource.id;
    if (own.isClusterScoped || id.isClusterScoped || own.scope === id.scope) return true;
    const isSubject = (subject: Json): boolean =>
      child(subject, "kind") === "ServiceAccount" && child(subject, "namespace") === id.namespace;
    return own.kind === "RoleBinding" && listAt(this.resource.built.value, "subjects").some(isSubject);
  }

  /** A written namespace means the one that objects began in if any did, and else the one that they are in now. */
  private within(namespace: string, candidates: readonly Resource[]): Resource[] {
    const beganThere = (other: Resource): boolean => originalId(other).scope === namespace;
    const first = candidates.filter(beganThere);
    if (first.length > 0 || candidates.length === 0) return first;
    if (this.all.some((other) => beganThere(other) && this.canReach(other))) return [];
    return candidates.filter(({ id }) => id.scope === namespace);
  }

  /** Of several, those that went through the same prefixes and suffixes as the referrer win. */
  private choose(candidates: readonly Resource[], { target, spec }: Link): readonly Resource[] {
    if (candidates.length === 0) return candidates;
    const { resource } = this;
    const { id: own, built } = resource;
    const [group, kind] = ["apiGroup", "kind"].map((key) => child(built.value.roleRef, key));
    const namesRole = spec.path.endsWith("roleRef/name") && group !== undefined && kind !== undefined;
    const kinds = namesRole ? [target, { group: textOf(group), version: "", kind: textOf(kind) }] : [target];
    const fitting = candidates.filter(
      ({ id, earlier }) =>
        kinds.every((wanted) => earlier.some((old) => isOfKind(old, wanted))) &&
        (own.isClusterScoped || id.isClusterScoped || id.kind === "ServiceAccount" || id.scope === own.scope),
    );
    if (fitting.length === 1) return fitting;
    const sides = ["prefixes", "suffixes"] as const;
    const isAlike = (other: Resource, side: (typeof sides)[number]): boolean => endAlike(other[side], resource[side]);
    const loosely = fitting.filter((other) =>
      sides.every((side) => other[side].length === 0 || resource[side].length === 0 || isAlike(other, side)),
    );
    return loosely.length > 1 ? loosely.filter((other) => sides.every((side) => isAlike(other, side))) : loosely;
  }

  private reportRivals(name: string, path: Path, rivals: readonly Resource[]): void {
    this.site.fail({
      at: trace(this.resource.built, [...path]).at,
      message: `${quoted(name)} may stand for ${rivals.map(({ id }) => describe(id)).join(" or for ")}, and kustomize cannot choose`,
      related: rivals.map((rival) => ({ at: nameOf(rival), label: `this becomes ${describe(rival.id)}` })),
    });
  }
}
