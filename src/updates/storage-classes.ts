import { type Json, type JsonObject, stringAt } from "../base/json.ts";
import { isUnknown } from "../model/unknown.ts";
import { DEFAULT_CLASS } from "./stored.ts";

export const STORAGE_CLASS = "StorageClass.storage.k8s.io";
const DEFAULT_MARKS = ["storageclass.kubernetes.io", "storageclass.beta.kubernetes.io"];

/** Nothing when there is none, or several, of which the cluster takes the newest. */
export function defaultClassAmong(classes: readonly JsonObject[]): JsonObject | undefined {
  const marked = classes.filter((one) =>
    DEFAULT_MARKS.some((mark) => stringAt(one, "metadata", "annotations", `${mark}/is-default-class`) === "true"),
  );
  return new Set(marked.map(nameOf)).size === 1 ? marked[0] : undefined;
}

/** The class of a claim's volume. `name` is "" for a claim that wants none, and absent when it is not known. */
export function classOfClaim(
  claim: Json | undefined,
  classes: readonly JsonObject[],
): { name?: string; found: JsonObject[] } {
  const written =
    stringAt(claim, "metadata", "annotations", "volume.beta.kubernetes.io/storage-class") ??
    stringAt(claim, "spec", "storageClassName");
  const isDefault = written === undefined || written === DEFAULT_CLASS;
  const name = isDefault ? nameOf(defaultClassAmong(classes)) : isUnknown(written) ? undefined : written;
  return { name, found: classes.filter((one) => name !== undefined && nameOf(one) === name) };
}

function nameOf(object: JsonObject | undefined): string | undefined {
  return stringAt(object, "metadata", "name");
}
