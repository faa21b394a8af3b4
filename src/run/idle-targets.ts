import { child, stringsAt, valueAt } from "../base/json.ts";
import { absolute, folderOf } from "../base/paths.ts";
import type { Build } from "../model/built.ts";
import { type Location, type Reported, reported } from "../model/finding.ts";
import { idText } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import type { Declaration, Unit, UnitId } from "../model/unit.ts";
import type { Plan } from "../plan/plan.ts";
import { placeKey, type Traced, traceFinding, type Written } from "../report/trace.ts";
import { objectsIn } from "../yaml/objects.ts";
import type { Repository } from "./repository.ts";

/** What became of one patch's `target` in one unit. */
export interface Target {
  readonly place: string;
  readonly file: string;
  /** What to report if it matches in no unit. Absent when it matched in this one, or may have. */
  readonly idle?: Traced;
}

export function targetsOf({ uses = [], fails }: Build, { source }: Unit, { objects, tree }: Repository): Target[] {
  return uses.flatMap(({ at, idle }) => {
    const written = traceFinding(reported("", "unchecked", { at, message: "" }), objects).at;
    if (at.built && "declaration" in source && isStanding(at, written, idle, source.declaration)) return [];
    const isIdle = idle && !fails && !awaitsObjects(written, tree);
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

/** A patch that a parent hands down, or one for whichever objects have a kind or a label, need not apply to any today. */
function isStanding(at: Location, written: Written, idle: Reported | undefined, declaration: Declaration): boolean {
  if (written.inside || idText(written.object) !== idText(declaration.at.object)) return true;
  const target = valueAt(declaration.object, at.path.slice(declaration.at.path.length));
  return !!idle && !idle.suggestion && !child(target, "name");
}

/** The patches of a unit that match nothing in any unit: a Component's may be meant for another overlay. */
export function idleTargets(id: UnitId, plan: Plan, targetsIn: (unit: UnitId) => readonly Target[]): Traced[] {
  return targetsIn(id).flatMap(({ place, file, idle }) => {
    if (!idle) return [];
    const matches = (unit: UnitId): boolean => targetsIn(unit).some((other) => other.place === place && !other.idle);
    return [...plan.unitsOf(file), ...plan.declaredBy(file)].some(matches) ? [] : idle;
  });
}
