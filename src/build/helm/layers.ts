import { type JsonObject, type Path, startsWithPath, valueAt } from "../../base/json.ts";
import { mayHoldMore, mergeValues, overUnknown, UNKNOWN_VALUES } from "../../charts/merge.ts";
import { parameterPath, parameterValue, withValueAt } from "../../charts/parameters.ts";
import type { Location } from "../../model/finding.ts";
import { below } from "../../model/finding.ts";
import type { InlineValues, PinnedRelease } from "../../model/release.ts";
import type { Tree } from "../../model/tree.ts";
import { isUnseen, valuesInFile } from "./values.ts";

/** `defaults`: the `values.yaml` of a chart in the repository. */
export type Origin = "defaults" | "values" | "parameter";

export interface Layer {
  readonly origin: Origin;
  /** Where it begins. */
  readonly at: Location;
  has(path: Path): boolean;
  locate(path: Path, part?: Location["part"]): Location;
}

/** A release's values, merged as its applier and Helm merge them. */
export interface MergedValues {
  /** All that the repository writes for it. */
  readonly written: JsonObject;
  /** What Helm is given. Whatever values out of view may set or change is unknown. */
  readonly given: JsonObject;
  /** The last one to set a value, or anything beneath it. */
  writerOf(path: Path): Layer | undefined;
}

function layerOf({ inline, at, locate }: InlineValues, origin: Origin): Layer {
  return {
    origin,
    at,
    has: (path) => valueAt(inline, path) !== undefined,
    locate: (path, part) => locate?.(path, part) ?? { ...below(at, ...path), part },
  };
}

/** `defaults` is the chart's own values file, when that is in the repository. */
export function mergeLayers(
  tree: Tree,
  release: Pick<PinnedRelease, "values" | "parameters">,
  defaults?: string,
): MergedValues {
  const own =
    defaults && tree.typeOf(defaults) ? valuesInFile(tree, defaults).filter((values) => !isUnseen(values)) : [];
  const layers = own.map((values) => layerOf(values, "defaults"));
  let written = own.reduce<JsonObject>((under, { inline }) => mergeValues(under, inline), {});
  let given: JsonObject = {};
  for (const values of (release.values ?? []).flatMap((source) =>
    "file" in source ? valuesInFile(tree, source.file) : source,
  )) {
    given = isUnseen(values) ? UNKNOWN_VALUES : mergeValues(given, values.inline);
    if (isUnseen(values)) continue;
    written = mergeValues(written, values.inline);
    layers.push(layerOf(values, "values"));
  }
  for (const { name, value: text, isString, at } of release.parameters ?? []) {
    const path = parameterPath(name);
    if (!path) continue;
    const value = parameterValue(text, isString);
    written = withValueAt(written, path, value);
    given = withValueAt(given, path, value);
    if (mayHoldMore(given)) given = overUnknown(given);
    const nameAt = { ...at, path: [...at.path.slice(0, -1), "name"] };
    layers.push({
      origin: "parameter",
      at,
      has: (other) => startsWithPath(path, other) || startsWithPath(other, path),
      locate: (other, part) => (part === "key" || other.length < path.length ? nameAt : at),
    });
  }
  return {
    written,
    given,
    writerOf: (path) =>
      valueAt(written, path) === undefined ? undefined : layers.findLast((layer) => layer.has(path)),
  };
}
