import { child, isList, isObject, type Json, type Path } from "../base/json.ts";
import { isUnknown } from "../model/unknown.ts";
import type { ChartAnalysis, Use, ValuesPath } from "./analysis-types.ts";
import type { Coalesced } from "./coalesce.ts";
import { holds } from "./conditions.ts";

/** A use that a release's values bring about, or may. */
export interface Usage extends Pick<Use, "form" | "to" | "except"> {
  readonly path: Path;
  readonly value: Json;
  /** The template is known to get there, and with just this value. */
  readonly isSure: boolean;
  /** The chart may have keys and types of its own in it. */
  readonly isGuessed?: boolean;
}

/** The values that a path stands for, unknown ones among them. */
export function valuesMatching(
  holder: Json | undefined,
  [step, ...rest]: ValuesPath,
  path: Path = [],
): { path: Path; value: Json }[] {
  if (holder === undefined || holder === null) return [];
  if (step === undefined) return [{ path, value: holder }];
  const every = isList(holder)
    ? [...holder.keys()]
    : isObject(holder)
      ? Object.keys(holder).filter((key) => !isUnknown(key))
      : [];
  return (step === null ? every : [step]).flatMap((key) => valuesMatching(child(holder, key), rest, [...path, key]));
}

/** The uses of those values that `isWanted` takes, but for the ones in a part of a template that does not run. */
export function usagesOf(
  { conditions }: ChartAnalysis,
  { values, installed }: Coalesced,
  isWanted: (path: Path) => boolean,
): Usage[] {
  return installed.flatMap(({ chart, isUnsure }) =>
    chart.uses.flatMap(({ from, when, form, to, except }) =>
      valuesMatching(values, from).flatMap(({ path, value }) => {
        if (!isWanted(path)) return [];
        const runs = holds({ all: when.map((index) => conditions[index] ?? null) }, values, { of: from, path });
        return runs === false ? [] : { form, to, except, path, value, isSure: runs === true && !isUnsure };
      }),
    ),
  );
}
