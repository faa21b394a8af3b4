import type { Location } from "../../model/finding.ts";
import { timestampOf } from "../../yaml/dates.ts";
import { resolvePlain } from "../../yaml/scalars.ts";
import type { Resource } from "./resource.ts";

/** kustomize writes the keys that it adds without quotes. One that is then no string, such as `8080`, fails the output. */
export function needsQuotes(key: string): boolean {
  return key === "<<" || typeof resolvePlain(key, "kustomize") !== "string" || timestampOf(key) !== undefined;
}

export function withBareKey(resource: Resource, at: Location | undefined): Resource {
  if (!at) return resource;
  const message =
    "kustomize writes this key without quotes, and then fails since it reads as a number or another non-string";
  const help = "write the key, in quotes, in a resource or a patch, and merge no generator into that object";
  return { ...resource, fault: { at, message, help } };
}
