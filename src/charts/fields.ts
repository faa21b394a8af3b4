import { isList, isObject, type Json, type JsonObject, valueAt } from "../base/json.ts";
import { isUnknown, unknownValue } from "../model/unknown.ts";
import { isTruthy } from "../template/values.ts";
import { readEntries } from "../yaml/read.ts";
import type { Target, ValuesPath } from "./analysis-types.ts";
import type { Usage } from "./instances.ts";
import { printedNumber } from "./numbers.ts";
import { withValueAt } from "./parameters.ts";

/** For charts that choose a version by what the cluster serves. */
const USUAL_VERSIONS = new Map([
  ...["Deployment", "StatefulSet", "DaemonSet"].map((kind) => [kind, "apps/v1"] as const),
  ...["Job", "CronJob"].map((kind) => [kind, "batch/v1"] as const),
  ...["Ingress", "NetworkPolicy"].map((kind) => [kind, "networking.k8s.io/v1"] as const),
  ["PodDisruptionBudget", "policy/v1"],
]);

export function apiVersionOfTarget({ apiVersion, kind }: Target): string | undefined {
  return apiVersion || USUAL_VERSIONS.get(kind);
}

/** Without what the chart takes out. A string that is a template may become anything. */
function asPassed(value: Json, except: readonly ValuesPath[]): Json {
  if (typeof value === "string") return value.includes("{{") && !isUnknown(value) ? unknownValue(value) : value;
  const beneath = (key: string | null): ValuesPath[] =>
    except.filter(([step]) => step === null || step === key).map((path) => path.slice(1));
  if (isList(value)) return value.map((item) => asPassed(item, beneath(null)));
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(
    ([key]) => !key.includes("{{") && !isUnknown(key) && beneath(key).every((rest) => rest.length > 0),
  );
  return Object.fromEntries(kept.map(([key, inner]) => [key, asPassed(inner, beneath(key))]));
}

function asPrinted({ form, value, except = [] }: Usage): Json | undefined {
  const passed = asPassed(value, except);
  if (form === "yaml") return isTruthy(passed) ? passed : undefined;
  if (typeof passed === "object" || passed === "" || isUnknown(passed) || (form !== "plain" && form !== "quoted"))
    return undefined;
  if (typeof passed !== "string")
    return form === "plain" ? passed : typeof passed === "boolean" ? String(passed) : printedNumber(passed);
  if (form === "quoted") return passed;
  const [entry] = readEntries(`value: ${passed}`);
  const read = valueAt(entry?.value, ["value"]);
  return typeof read === "object" ? undefined : read;
}

/** An object that has nothing but this value, in the field that the chart writes it to. */
export function fieldObject(usage: Usage): JsonObject | undefined {
  const { to } = usage;
  const value = to && to.kind !== "Secret" ? asPrinted(usage) : undefined;
  if (!to || value === undefined || (to.shape && (to.shape === "list" ? !isList(value) : !isObject(value))))
    return undefined;
  if (to.path.length === 0)
    return isObject(value) && (value.apiVersion || value.kind) && value.kind !== "Secret" ? value : undefined;
  const apiVersion = apiVersionOfTarget(to);
  return apiVersion
    ? withValueAt({ apiVersion, kind: to.kind, metadata: { name: "release" } }, to.path, value)
    : undefined;
}
