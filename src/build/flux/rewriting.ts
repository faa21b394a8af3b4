import { isList, isObject, type Json, type JsonObject } from "../../base/json.ts";
import { type Built, NOBODY, revise } from "../../model/built.ts";
import { type Reported, reported } from "../../model/finding.ts";
import { Setting } from "../kustomize/setting.ts";
import { shapeFindings } from "../kustomize/shape-check.ts";
import { fieldOf, type Shape, type Struct, shapes } from "../kustomize/shapes.ts";

// Flux reads the kustomization at its path leniently, and writes it out again. So that one file may have an unknown key,
// or a number for a string, where kustomize would refuse it.

export function rewritten(own: Built): Built {
  const value = asShaped(own.value, shapes().kustomization) as JsonObject;
  const isEmpty = Object.entries(value).every(([key, item]) => key === "apiVersion" || key === "kind" || item === null);
  return revise(own, isEmpty ? { ...value, resources: [] } : value, NOBODY);
}

/** The keys that are lost on the way. */
export function lostKeys(own: Built): Reported[] {
  const decoding = { owner: "a kustomization", refusesUnknownKeys: true, coerces: true };
  return shapeFindings(new Setting(own), shapes().kustomization, decoding)
    .filter(({ at }) => at.part === "key" && !/^(?:x-|[._])/.test(String(at.path.at(-1))))
    .map((finding) =>
      reported("ignored-setting", "dropped", {
        ...finding,
        outcome: "dropped",
        severity: finding.suggestion ? "error" : "warning",
        effect: "Flux builds as if it were not there; `kustomize build` refuses it",
        fix: finding.fix && { ...finding.fix, safety: "unsafe" },
      }),
    );
}

/** The same value when it has the shape already. */
function asShaped(value: Json, shape: Shape): Json {
  if (value === null || typeof value !== "object") return shape === "string" && value !== null ? String(value) : value;
  if (isList(value)) {
    const items = value.map((item) => (Array.isArray(shape) ? asShaped(item, shape[0]) : item));
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (shape !== "strings" && !isObject(shape)) return value;
  const entries = Object.entries(value).flatMap(([key, item]) => {
    const wanted = shape === "strings" ? "string" : fieldOf(shape as Struct, key);
    return wanted ? [[key, asShaped(item, wanted)] as const] : [];
  });
  const isSame = entries.length === Object.keys(value).length && entries.every(([key, item]) => item === value[key]);
  return isSame ? value : Object.fromEntries(entries);
}
