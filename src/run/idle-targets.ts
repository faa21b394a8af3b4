import { child, stringAt, stringsAt, valueAt } from "../base/json.ts";
import { absolute, folderOf } from "../base/paths.ts";
import type { Build } from "../model/built.ts";
import { idText } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import type { Unit, UnitId } from "../model/unit.ts";
import type { Plan } from "../plan/plan.ts";
import { type Objects, placeKey, type Traced, traceFinding, type Written } from "../report/trace.ts";
import { objectsIn } from "../yaml/objects.ts";
import type { Repository } from "./repository.ts";

const NAMING_LABEL = /^(?:app|name|component|app\.kubernetes\.io\/(?:name|instance|component)) *==?/;

/** What became of one patch's `target` in one unit. */
export interface Target {
  readonly place: string;
  readonly file: string;
  /** What to report if it matches in no unit. Absent when it matched in this one, or may have. */
  readonly idle?: Traced;
}

export function targetsOf(
  { uses = [], fails }: Build,
  { source }: Unit,
  { objects, tree, writerOf }: Repository,
): Target[] {
  return uses.flatMap(({ at, idle }) => {
    const written = writerOf(at);
    // A patch that a parent hands down is a default for all its children.
    const isOwn = !("declaration" in source) || idText(written.object) === idText(source.declaration.at.object);
    if (at.built && (written.inside || !isOwn)) return [];
    const isIdle =
      idle && !fails && !awaitsObjects(written, tree) && (idle.suggestion || isForOneObject(written, objects));
    return {
      place: placeKey(written),
      file: written.object.file,
      idle: isIdle ? traceFinding(idle, objects) : undefined,
    };
  });
}

/** A resource file with nothing in it is there for a tool to fill, as `flux bootstrap` does. */
function awaitsObjects({ object: { file } }: Written, tree: Tree): boolean {
  const resources = stringsAt(objectsIn(tree, file)[0]?.value, "resources").map((path) =>
    absolute(folderOf(file), path),
  );
  return resources.some((path) => tree.typeOf(path) === "file" && objectsIn(tree, path).length === 0);
}

/** A target for whichever objects opt in by a mark, or in a shared list for all of a kind, need not match today. */
function isForOneObject({ object, path }: Written, objects: Objects): boolean {
  const holder = objects.written(object);
  const target = valueAt(holder, path);
  const selector = stringAt(target, "labelSelector") ?? stringAt(target, "annotationSelector");
  if (!target || child(target, "name")) return true;
  return selector ? NAMING_LABEL.test(selector) : path[0] !== "spec" && child(holder, "kind") !== "Component";
}

/** The patches of a unit that match nothing in any unit: a Component's may be meant for another overlay. */
export function idleTargets(id: UnitId, plan: Plan, targetsIn: (unit: UnitId) => readonly Target[]): Traced[] {
  return targetsIn(id).flatMap(({ place, file, idle }) => {
    if (!idle) return [];
    const matches = (unit: UnitId): boolean => targetsIn(unit).some((other) => other.place === place && !other.idle);
    return [...plan.unitsOf(file), ...plan.declaredBy(file)].some(matches) ? [] : idle;
  });
}
