import type { JsonObject } from "../base/json.ts";
import { headerOf, splitGroupKind } from "../model/object.ts";
import type { Unit } from "../model/unit.ts";
import { objectsIn } from "../yaml/objects.ts";
import { isPlain } from "./builds.ts";
import type { Repository } from "./repository.ts";

/** Answers a pack's `lookUp` of `Kind.group`, or `Kind.group/name`: what is written, after what only a build makes. */
export function lookUp({ tree, builds }: Repository, unit: Unit, query: string): readonly JsonObject[] {
  const slash = query.indexOf("/");
  const groupKind = slash < 0 ? query : query.slice(0, slash);
  const name = slash < 0 ? undefined : query.slice(slash + 1);
  const isWanted = ({ value }: { value: JsonObject }): boolean => {
    const header = headerOf(value);
    return header.groupKind === groupKind && (name === undefined || header.name === name);
  };
  const written = tree.memo.get("look-up", query, () =>
    tree
      .mentioning(splitGroupKind(groupKind).kind)
      .filter((file) => name === undefined || tree.text(file)?.includes(name))
      .flatMap((file) => objectsIn(tree, file).filter(isWanted)),
  );
  const built = isPlain(unit) ? [] : builds.whole(unit).objects.filter(isWanted);
  const made = built.filter(({ id }) => !written.some((other) => other.id.file === id.file));
  return [...made, ...written].map(({ value }) => value);
}
