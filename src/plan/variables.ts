import { isObject, type JsonObject, setKey, stringAt, valueAt } from "../base/json.ts";
import type { Location } from "../model/finding.ts";
import type { VariableSource } from "../model/unit.ts";
import { isUnknown } from "../model/unknown.ts";

/** With these, a controller or a person writes the data, and the manifest only makes room for it. */
const FILLED_LATER = /^(?:kustomize\.toolkit\.fluxcd\.io\/ssa|.*\/(?:reflects|replicate-from|autogenerate))$/;

/** The variables that a ConfigMap or a Secret gives to `postBuild.substituteFrom`. */
export function variablesOf(object: JsonObject, at: Location): VariableSource {
  const isSecret = object.kind === "Secret";
  const annotations = valueAt(object, ["metadata", "annotations"]);
  const isFilledLater = isObject(annotations) && Object.keys(annotations).some((key) => FILLED_LATER.test(key));
  const variables: Record<string, VariableSource["variables"][string]> = {};
  let isOpen = isFilledLater;
  for (const field of isSecret ? ["data", "stringData"] : ["data"]) {
    const data = object[field];
    isOpen ||= isUnknown(data);
    for (const key of isObject(data) ? Object.keys(data) : []) {
      const text = isSecret || isFilledLater ? undefined : stringAt(data, key);
      const isKnown = text !== undefined && !isUnknown(text) && !text.startsWith("ENC[");
      if (isUnknown(key)) isOpen = true;
      else setKey(variables, key, { value: isKnown ? text : null, path: [field, key] });
    }
  }
  return { at, variables, isOpen: isOpen || (isSecret && Object.keys(variables).length === 0) };
}
