import {
  APPLICATION,
  APPLICATION_SET,
  type BatchContext,
  below,
  type Declaration,
  expandApplicationSet,
  type Generated,
  type Group,
  type Json,
  type Location,
  listAt,
  type Member,
  type Path,
  valueAt,
} from "../../src/api/index.ts";

const expansions = new WeakMap<Member, Generated>();

export function expansionOf(set: Member, context: BatchContext): Generated {
  const known = expansions.get(set);
  const made = known ?? expandApplicationSet({ object: context.sent(set), at: set.at() }, context.tree, context.topOf);
  expansions.set(set, made);
  return made;
}

/** Those that are written, and those that ApplicationSets make. */
export function applicationsIn(objects: Group, context: BatchContext): Declaration[] {
  return [
    ...objects.ofKind(APPLICATION).map((member) => ({ object: context.sent(member), at: member.at() })),
    ...objects.ofKind(APPLICATION_SET).flatMap((set) => expansionOf(set, context).applications),
  ];
}

export function sourcesOf({ object }: Declaration): { readonly source: Json; readonly path: Path }[] {
  const several = listAt(object, "spec", "sources");
  if (several.length > 0) return several.map((source, index) => ({ source, path: ["spec", "sources", index] }));
  const source = valueAt(object, ["spec", "source"]);
  return source ? [{ source, path: ["spec", "source"] }] : [];
}

export function placeIn({ at }: Declaration, ...path: Path): Location {
  return below(at, ...path);
}
