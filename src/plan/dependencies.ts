import { grouped } from "../base/indexing.ts";
import { type JsonObject, objectsAt, stringAt } from "../base/json.ts";
import { memoised } from "../base/lazy.ts";
import { headerOf } from "../model/object.ts";
import type { DeclaredUnit } from "./intake.ts";
import { mayBeSame } from "./lookup.ts";

/** Gives each Flux unit those that must have been applied before it: by `dependsOn`, or as its makers. */
export function withOrder(units: readonly DeclaredUnit[], homeOf: (unit: DeclaredUnit) => string): DeclaredUnit[] {
  const flux = units.filter(({ source }) => source.kind === "flux");
  const byId = new Map(flux.map((unit) => [unit.id, unit]));
  const byName = grouped(flux, (unit) => `${homeOf(unit)} ${headerOf(objectOf(unit)).name}`);

  const directOf = memoised((unit: DeclaredUnit): DeclaredUnit[] => {
    const named = dependenciesOf(unit).flatMap((dependency) => {
      const namespace = stringAt(dependency, "namespace") ?? headerOf(objectOf(unit)).namespace;
      const candidates = byName.get(`${homeOf(unit)} ${stringAt(dependency, "name")}`) ?? [];
      return candidates.filter((other) => mayBeSame(headerOf(objectOf(other)).namespace, namespace));
    });
    const maker = byId.get(unit.source.declaration.at.built?.unit ?? "");
    // A bootstrapped Kustomization applies the folder that it is written in, and does not wait for itself.
    return maker && maker !== unit ? [maker, ...named] : named;
  });
  const awaited = new Set(flux.flatMap(directOf));

  return units.map((unit) => {
    if (unit.source.kind !== "flux") return unit;
    const earlier = new Set(directOf(unit));
    for (const one of earlier) for (const other of directOf(one)) earlier.add(other);
    const afterCrds = [unit, ...earlier].some((one) =>
      dependenciesOf(one).some((dependency) => stringAt(dependency, "name")?.includes("crd")),
    );
    return { ...unit, after: Array.from(earlier, ({ id }) => id), afterCrds, awaited: awaited.has(unit) };
  });
}

function objectOf({ source }: DeclaredUnit): JsonObject {
  return source.declaration.object;
}

function dependenciesOf(unit: DeclaredUnit): JsonObject[] {
  return objectsAt(objectOf(unit), "spec", "dependsOn");
}
