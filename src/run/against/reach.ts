import { addTo } from "../../base/indexing.ts";
import { jsonEquals, listAt, stringAt, stringify, valueAt } from "../../base/json.ts";
import { ALWAYS } from "../../base/memo.ts";
import { folderOf } from "../../base/paths.ts";
import { GIT_REPOSITORY } from "../../model/gitops-kinds.ts";
import { CRD } from "../../model/object.ts";
import { isKustomizationName } from "../../model/tree-walk.ts";
import type { Unit, UnitId } from "../../model/unit.ts";
import { DECLARING } from "../../plan/declarations.ts";
import { readLinks } from "../../plan/links.ts";
import type { Repository } from "../repository.ts";
import { openSetups, type Setups } from "../setups.ts";
import type { Earlier } from "./earlier.ts";
import { isDeclared, openSide, type Sent, type Side } from "./side.ts";

/** A unit that a change may alter, as it was and as it is. */
export interface Reached {
  readonly before?: Unit;
  readonly after?: Unit;
  /** The changed files that it rests on. */
  readonly causes: readonly string[];
}

export interface Reach {
  readonly before: Side;
  readonly after: Side;
  readonly units: readonly Reached[];
}

/** The kinds that say what is applied, and under which schema. */
const SHAPING = [...DECLARING, GIT_REPOSITORY, CRD];
const PLANNED_BY = /\.(?:ya?ml|json)$|\/Kustomization$|ignore$/i;

/**
 * Most changes leave the plan as it is, and then the earlier one, which rests on the whole repository, is not made.
 * `refusing` gives the units with an object that its schema refuses, which a changed CRD may be the cause of.
 */
export function reachOf(
  now: Repository,
  setups: Setups,
  earlier: Earlier,
  changed: readonly string[],
  refusing: () => readonly Unit[],
): Reach {
  const after = openSide(now, setups);
  const then = earlier.repository();
  if (changed.every((file) => keepsItsPlace(now, earlier, file))) {
    const before = openSide({ ...now, builds: then.builds }, setups);
    const units = Array.from(causesIn([now], changed), ([id, causes]) => ({
      before: now.plan.unit(id),
      after: now.plan.unit(id),
      causes,
    }));
    if (!units.some(({ after: unit }) => unit && reshapes(unit, before, after))) return { before, after, units };
  }
  const before = openSide(then, openSetups(then));
  const causes = causesIn([now, then], changed);
  for (const { id } of refusing()) causes.set(id, causes.get(id) ?? []);
  return { before, after, units: unitsOfBothPlans(before, after, causes, changed) };
}

function causesIn(sides: readonly Pick<Side, "plan">[], changed: readonly string[]): Map<UnitId, string[]> {
  const causes = new Map<UnitId, string[]>();
  for (const file of changed) {
    const ids = new Set(sides.flatMap(({ plan }) => plan.unitsOf(file)));
    for (const id of ids) if (PLANNED_BY.test(file) || id !== `file:${file}`) addTo(causes, id, file);
  }
  return causes;
}

function keepsItsPlace({ tree, plan }: Repository, { tree: then }: Earlier, file: string): boolean {
  const folder = folderOf(file);
  if (!PLANNED_BY.test(file)) return tree.typeOf(folder) === then.typeOf(folder);
  if (tree.typeOf(file) !== then.typeOf(file) || /ignore$|\/Chart\.yaml$/.test(file)) return false;
  if (isKustomizationName(file)) return stringify(readLinks(tree, folder)) === stringify(readLinks(then, folder));
  // An ApplicationSet may read any file.
  return (
    plan.roleOf(file) === "manifest" || plan.roleOf(file) === "patch" || tree.mentioning("ApplicationSet").length === 0
  );
}

function reshapes(unit: Unit, before: Side, after: Side): boolean {
  const [then, now] = [before.sentBy(unit), after.sentBy(unit)];
  const differs = ({ identity }: Sent): boolean =>
    !jsonEquals(then.get(identity)?.built.value, now.get(identity)?.built.value);
  const mayShape = ({ header: { groupKind, name }, built }: Sent): boolean => {
    if (groupKind !== "ConfigMap" && groupKind !== "Secret") return SHAPING.includes(groupKind);
    const isForArgo = valueAt(built.value, ["metadata", "labels", "argocd.argoproj.io/secret-type"]) !== undefined;
    return isForArgo || variableSourceNames(after).includes(name ?? "");
  };
  return [...then.values(), ...now.values()].some((sent) => differs(sent) && mayShape(sent));
}

function variableSourceNames({ tree, plan }: Side): readonly string[] {
  const namesIn = ({ source }: Unit): string[] =>
    source.kind === "flux"
      ? listAt(source.declaration.object, "spec", "postBuild", "substituteFrom").flatMap(
          (entry) => stringAt(entry, "name") ?? [],
        )
      : [];
  return tree.memo.get("variable-source-names", "", () => [...new Set(plan.units().flatMap(namesIn))], ALWAYS);
}

function unitsOfBothPlans(
  before: Side,
  after: Side,
  causes: Map<UnitId, string[]>,
  changed: readonly string[],
): Reached[] {
  const [then, now] = [before, after].map(({ plan }) => new Map(plan.units().map((unit) => [unit.id, unit])));
  const redeclared = [...new Set([...(now?.keys() ?? []), ...(then?.keys() ?? [])])].filter(
    (id) => settingsOf(then?.get(id)) !== settingsOf(now?.get(id)),
  );
  const isRedeclared = new Set(redeclared);
  const causesOf = (id: UnitId, seen: Set<UnitId>): string[] => {
    if (seen.has(id)) return [];
    seen.add(id);
    const makers = isRedeclared.has(id) ? [then?.get(id), now?.get(id)].flatMap((unit) => makersOf(unit)) : [];
    return [...(causes.get(id) ?? []), ...makers.flatMap((maker) => causesOf(maker, seen))];
  };
  const makersOf = (unit: Unit | undefined): UnitId[] => {
    const source = unit?.source;
    if (source?.kind !== "flux" && source?.kind !== "argocd") return [];
    const variables = source.kind === "flux" ? source.variableSources.flatMap((one) => one?.at ?? []) : [];
    return [source.declaration.at, ...variables].flatMap(
      ({ built, object }) => built?.unit ?? after.plan.unitsOf(object.file),
    );
  };
  // A file's own unit is there for any file, also one that another unit takes in.
  const unitOn = ({ plan, tree }: Side, id: UnitId): Unit | undefined => {
    const unit = plan.unit(id);
    if (unit?.source.kind !== "file") return unit;
    return tree.typeOf(unit.anchor) && plan.unitsOf(unit.anchor).includes(id) ? unit : undefined;
  };
  const ids = new Set([...causes.keys(), ...redeclared, ...loosenedFiles(before, after, changed)]);
  return Array.from(ids, (id) => {
    const found = [...new Set(causesOf(id, new Set()))];
    return {
      before: unitOn(before, id),
      after: unitOn(after, id),
      causes: found.length > 0 || causes.has(id) ? found : changed,
    };
  });
}

/** The lone files that a changed kustomization now takes in. */
function loosenedFiles(before: Side, after: Side, changed: readonly string[]): UnitId[] {
  const kustomizations = changed.filter((file) => isKustomizationName(file));
  const named = kustomizations.flatMap((file) => readLinks(after.tree, folderOf(file)));
  return named.flatMap(({ path }) =>
    before.plan.unitsOf(path).filter((id) => id === `file:${path}` && before.tree.typeOf(path) === "file"),
  );
}

/** Without the places of its declaration, which move when an object is added above it. */
function settingsOf(unit: Unit | undefined): string | undefined {
  if (!unit || !isDeclared(unit)) return unit?.id;
  return JSON.stringify(unit.source, (key, value: unknown) =>
    key === "at" ? undefined : typeof value === "bigint" ? String(value) : value,
  );
}
