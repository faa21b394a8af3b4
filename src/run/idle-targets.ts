import type { Build } from "../model/built.ts";
import { reported } from "../model/finding.ts";
import { idText } from "../model/object.ts";
import type { Unit, UnitId } from "../model/unit.ts";
import type { Plan } from "../plan/plan.ts";
import { type Objects, placeKey, type Traced, traceFinding } from "../report/trace.ts";

/** What became of one patch's `target` in one unit. */
export interface Target {
  readonly place: string;
  readonly file: string;
  /** What to report if it matches in no unit. Absent when it matched in this one, or may have. */
  readonly idle?: Traced;
}

export function targetsOf({ uses = [], fails }: Build, { source }: Unit, objects: Objects): Target[] {
  return uses.flatMap(({ at, idle }) => {
    const written = traceFinding(reported("", "unchecked", { at, message: "" }), objects).at;
    // A patch that a parent hands down to all its children is a default, which need not apply to any.
    const isHandedDown =
      at.built && "declaration" in source && idText(written.object) !== idText(source.declaration.at.object);
    if (isHandedDown || (at.built && written.inside)) return [];
    return {
      place: placeKey(written),
      file: written.object.file,
      idle: idle && !fails ? traceFinding(idle, objects) : undefined,
    };
  });
}

/** The patches of a unit that match nothing in any unit: a Component's may be meant for another overlay. */
export function idleTargets(id: UnitId, plan: Plan, targetsIn: (unit: UnitId) => readonly Target[]): Traced[] {
  return targetsIn(id).flatMap(({ place, file, idle }) => {
    if (!idle) return [];
    const matches = (unit: UnitId): boolean => targetsIn(unit).some((other) => other.place === place && !other.idle);
    return [...plan.unitsOf(file), ...plan.declaredBy(file)].some(matches) ? [] : idle;
  });
}
