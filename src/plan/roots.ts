import { jsonEquals } from "../base/json.ts";
import { headerOf } from "../model/object.ts";
import { shown } from "../model/tree-walk.ts";
import type { ClusterId, Unit, UnitId } from "../model/unit.ts";
import { argoUnits } from "./argocd.ts";
import { type Build, declarationsIn, FLUX_KINDS } from "./declarations.ts";
import { fluxUnits } from "./flux.ts";
import type { Holders } from "./holders.ts";
import type { DeclaredUnit } from "./intake.ts";
import type { PartId } from "./parts.ts";
import { plainUnit } from "./plain-units.ts";
import type { Reading } from "./reading.ts";
import type { Claim } from "./sources.ts";

/** A part with Flux or Argo CD objects in it, and all that follows when it is applied. */
export interface Root {
  readonly part: PartId;
  readonly cluster: ClusterId;
  /** Each with the cluster that holds its declaration. */
  readonly units: readonly { readonly unit: DeclaredUnit; readonly home: ClusterId }[];
  /** The parts with declarations in them that those units take in. */
  readonly takes: ReadonlySet<PartId>;
  readonly claims: readonly Claim[];
}

export interface Descent extends Omit<Reading, "note"> {
  readonly build: Build;
  /** The parts that lead to a declaration. */
  readonly holders: Holders;
}

/** Declarations that rename one another as they apply one another would never end. */
const DEEPEST_PARENT = 12;

export function followRoot(part: PartId, cluster: ClusterId, descent: Descent): Root {
  const { graph, build, holders } = descent;
  const claims: Claim[] = [];
  const reading = { ...descent, note: (claim: Claim) => void claims.push(claim) };
  const found = new Map<UnitId, Root["units"][number]>();
  const takes = new Set<PartId>();
  const first = { ...plainUnit(graph.tree, part), cluster };

  /** What the root declares is applied once by hand. If a unit applies it again, that form is the one that lasts. */
  const provisional = new Set<UnitId>();
  function add(declared: DeclaredUnit, maker: Unit): DeclaredUnit | undefined {
    const known = found.get(declared.id)?.unit;
    const isReplaced = maker !== first && provisional.delete(declared.id);
    if (known && jsonEquals(known.source.declaration.object, declared.source.declaration.object)) return undefined;
    const isRival = known && !isReplaced;
    const unit = isRival ? { ...declared, id: `${declared.id} in ${shown(graph.tree, declared.anchor)}` } : declared;
    if (isRival && (known.anchor === declared.anchor || found.has(unit.id))) return undefined;
    if (maker === first) provisional.add(unit.id);
    found.set(unit.id, { unit, home: maker.cluster });
    return unit;
  }

  const pending: { maker: Unit; lineage: readonly string[] }[] = [{ maker: first, lineage: [] }];
  for (const { maker, lineage } of pending) {
    for (const declaration of declarationsIn(graph.tree, maker, build)) {
      const isFlux = FLUX_KINDS.includes(headerOf(declaration.object).groupKind);
      for (const declared of (isFlux ? fluxUnits : argoUnits)(
        { declaration, cluster: maker.cluster, maker },
        reading,
      )) {
        const unit = add(declared, maker);
        const held = unit ? holders.takenBy(unit.source) : [];
        for (const one of held) takes.add(one);
        const isRepeat = lineage.filter((anchor) => anchor === declared.anchor).length > 1;
        if (!unit || held.length === 0 || isRepeat || lineage.length === DEEPEST_PARENT) continue;
        pending.push({ maker: unit, lineage: [...lineage, unit.anchor] });
      }
    }
  }
  return { part, cluster, units: [...found.values()], takes, claims };
}
