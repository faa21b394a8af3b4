import { isObject, listAt } from "../../base/json.ts";
import { wholeGap } from "../../model/built.ts";
import { below } from "../../model/finding.ts";
import { RESOURCE_SET } from "../../model/gitops-kinds.ts";
import { headerOf } from "../../model/object.ts";
import { maskStrings } from "../placeholders.ts";
import type { Found } from "./flux.ts";

const INPUT = { reason: "template", cause: "takes an input" } as const;

/** The objects that the Flux Operator makes of a ResourceSet, with its inputs unknown. None for any other object. */
export function resourcesOfSet({ built, at }: Found): Found[] {
  if (headerOf(built.value).groupKind !== RESOURCE_SET || wholeGap(built)) return [];
  return listAt(built.value, "spec", "resources").flatMap((value, index) => {
    if (!isObject(value)) return [];
    const masked = maskStrings({ value, id: built.id }, (text) => (text.includes("<<") ? INPUT : undefined));
    return { built: masked, at: below(at, "spec", "resources", index) };
  });
}
