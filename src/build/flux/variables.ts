import { child, isObject, type Json, listAt, stringAt, stringify, valueAt } from "../../base/json.ts";
import type { Location } from "../../model/finding.ts";
import { below } from "../../model/finding.ts";
import type { FluxSource } from "../../model/unit.ts";
import { asWritten, isUnknown, unknownValue } from "../../model/unknown.ts";

export interface Variable {
  /** Null when it is not known. */
  readonly value: string | null;
  readonly at: Location;
}

/** What a Flux Kustomization's `postBuild` defines. */
export interface Variables {
  readonly defined: ReadonlyMap<string, Variable>;
  /** A source that is out of view may define more. */
  readonly isOpen: boolean;
  /** Where `postBuild` is written. */
  readonly at: Location;
  /** It has no variable as it is written, and a parent or an admission policy may give it some. */
  readonly isAssumed?: boolean;
}

/** Nothing when Flux substitutes nothing, as it does not for a `postBuild` with no variable. */
export function variablesOf({ declaration, variableSources }: FluxSource, mayGainMore: boolean): Variables | undefined {
  const postBuild = valueAt(declaration.object, ["spec", "postBuild"]);
  const at = below(declaration.at, "spec", "postBuild");
  const defined = new Map<string, Variable>();
  let isOpen = false;
  const open = (): void => {
    isOpen = true;
    // A later source wins, so it may replace any value so far.
    for (const [name, variable] of defined) defined.set(name, { ...variable, value: null });
  };
  const define = (name: string, value: Json, place: Location): void => {
    const text = value === null || isUnknown(value) || typeof value === "object" ? null : String(value);
    if (isUnknown(name)) open();
    else defined.set(name, { value: text?.replaceAll("\n", "") ?? null, at: place });
  };

  const [sources, inline] = [child(postBuild, "substituteFrom"), child(postBuild, "substitute")];
  if ([postBuild, sources, inline].some(isUnknown)) open();
  for (const index of listAt(sources).keys()) {
    const source = variableSources[index];
    if (!source || source.isOpen) open();
    for (const [name, { value, path }] of Object.entries(source?.variables ?? {})) {
      define(name, value, below(source?.at ?? at, ...path));
    }
  }
  for (const [name, value] of Object.entries(isObject(inline) ? inline : {})) {
    define(name, value, below(at, "substitute", name));
  }
  const isActive = isOpen || defined.size > 0 || stringAt(postBuild, "substituteStrategy") === "Always";
  return isActive || mayGainMore ? { defined, isOpen: isOpen || mayGainMore, at, isAssumed: !isActive } : undefined;
}

/** The variables that the declaration's own maker left unknown. They reach the objects through patches and names. */
export function inheritedUnknowns({ declaration }: FluxSource): ReadonlySet<string> {
  const { postBuild: _, ...spec } = isObject(declaration.object.spec) ? declaration.object.spec : {};
  const masked = stringify(spec).split(unknownValue()).slice(1).join();
  return new Set(Array.from(asWritten(masked).matchAll(/\$\{#?(\w+)/g), ([, name = ""]) => name));
}
