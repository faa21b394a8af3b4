import type { Setup } from "../engine/results.ts";
import type { KindName, KindSchema } from "../model/schema.ts";
import type { Unit } from "../model/unit.ts";
import { keyOf } from "../schemas/kind-key.ts";
import { openChartKinds } from "./chart-kinds.ts";
import { openCrds } from "./crds.ts";
import { installedCrds } from "./installed-crds.ts";
import { lookUp } from "./lookups.ts";
import type { Repository } from "./repository.ts";
import { BUNDLED } from "./schemas.ts";

/** What to check the objects of one file with, in one unit. */
export type Setups = (unit: Unit, file: string) => UnitSetup;

export interface UnitSetup extends Setup {
  /** Leaves out the catalogs, which come last and answer alike for every unit. */
  nearSchema(name: KindName): KindSchema | undefined;
  /** With that answer at hand, so that a check of one such object does not rest on the rest of its unit. */
  knowing(name: KindName, near: KindSchema | undefined): Setup;
}

export function openSetups(repository: Repository, charts = openChartKinds(repository)): Setups {
  const { settings, literal } = repository;
  const crds = openCrds(repository);
  return (unit, file) => {
    const { rulebook, release, builtin, stored, settings: own } = settings.environmentOf(file);
    const installed = installedCrds(repository, own.crds);
    const nearSchema = (name: KindName): KindSchema | undefined =>
      builtin.find(name) ??
      crds.own(unit, name) ??
      installed.find(name) ??
      stored.added.find(name) ??
      crds.nearest(unit, file, name) ??
      charts.find(unit, file, name);
    const sources = [builtin, installed, stored.added, crds, stored.located, stored.pulled];
    const names = (): readonly KindName[] => joined(sources.map((source) => source.names()));
    const setupWith = (near: typeof nearSchema): Setup => ({
      rulebook,
      release,
      schemas: {
        find: (name) => near(name) ?? stored.located.find(name) ?? stored.pulled.find(name),
        names,
        nearKinds: stored.located.nearKinds,
      },
      bundled: BUNDLED,
      literal,
      requireSchemas: own.requireSchemas,
      lookUp: (query) => lookUp(repository, unit, query),
    });
    const knowing: UnitSetup["knowing"] = (known, near) =>
      setupWith((name) => (keyOf(name) === keyOf(known) ? near : nearSchema(name)));
    return Object.assign(setupWith(nearSchema), { nearSchema, knowing });
  };
}

let last: { parts: readonly (readonly KindName[])[]; names: readonly KindName[] } | undefined;

/** The same list for as long as its parts are the same, since the did-you-mean indexes each list once. */
function joined(parts: readonly (readonly KindName[])[]): readonly KindName[] {
  const isSame = (part: readonly KindName[], index: number): boolean =>
    part === last?.parts[index] || part.length + (last?.parts[index]?.length ?? 1) === 0;
  if (!last || !parts.every(isSame)) last = { parts, names: parts.flat() };
  return last.names;
}
