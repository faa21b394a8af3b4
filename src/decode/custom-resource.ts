import { child, isObject, type Json, type JsonObject, type Path, valueAt } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { checkValidations } from "../cel/validations.ts";
import type { KindSchema, Schema } from "../model/schema.ts";
import { propertyOf } from "../model/schema.ts";
import { isUnknown, unknownValue } from "../model/unknown.ts";
import { checkConstraints } from "./constraints.ts";
import { prune, pruneResource } from "./prune.ts";
import { isInteger } from "./value-types.ts";
import { addFault, here, nameAt, revise, startWalk, type Walk } from "./walk.ts";

/** Takes a custom resource through the server's steps: prune, default, check values, run CEL, convert for storage. */
export function decodeCustomResource(object: JsonObject, kind: KindSchema, walk: Walk, minor: number): JsonObject {
  const value = pruneRoot(object, kind, walk);
  if (walk.partial) return value;
  const named = withGeneratedName(value);
  checkConstraints(named, kind.schema, walk);
  checkReplicas(value, kind.scale?.specReplicasPath, walk);
  checkReplicas(value, kind.scale?.statusReplicasPath, walk);
  if (!walk.faults.some(({ blocksCel }) => blocksCel)) {
    for (const finding of checkValidations(named, kind.schema, walk.id, minor)) {
      walk.faults.push({ finding, blocksCel: false });
    }
  }
  if (kind.storage) checkStorage(object, value, kind.storage, walk);
  return value;
}

function pruneRoot(object: JsonObject, { schema, statusSubresource }: KindSchema, walk: Walk): JsonObject {
  const statusSchema = statusSubresource ? propertyOf(schema, "status") : undefined;
  const status = statusSchema && child(object, "status");
  const rest = status === undefined ? object : revise(undefined, object, "status", undefined);
  const value = pruneResource(rest, schema, walk);
  if (statusSchema && status !== undefined && status !== null) {
    // It is discarded before validation, yet its unknown keys are reported. Server-side apply reads its types too.
    walk.path.push("status");
    prune(status, statusSchema, { ...walk, serverSide: undefined }, walk.serverSide !== undefined);
    walk.path.pop();
  }
  return statusSubresource && Object.hasOwn(value, "status") ? revise(undefined, value, "status", undefined) : value;
}

/** The server makes a name from `generateName` before it validates. */
function withGeneratedName(value: JsonObject): JsonObject {
  const { metadata } = value;
  if (!isObject(metadata) || metadata.name || !metadata.generateName) return value;
  return { ...value, metadata: { ...metadata, name: unknownValue() } };
}

function checkReplicas(value: JsonObject, jsonPath: string | undefined, walk: Walk): void {
  if (!jsonPath) return;
  const path = jsonPath.split(".").slice(1);
  const replicas = valueAt(value, path);
  if (replicas === undefined || isUnknown(replicas) || (isInteger(replicas, 32) && Number(replicas) >= 0)) return;
  if (walk.faults.some(({ finding }) => finding.at.path.join(".") === path.join("."))) return;
  const message = `${nameAt(path)} must be an integer from 0 to 2147483647, since the kind can be scaled`;
  addFault(walk, "invalid-value", { at: here(walk, ...path), message });
}

function checkStorage(
  written: Json,
  value: JsonObject,
  storage: { version: string; schema: Schema },
  walk: Walk,
): void {
  const stored = startWalk(walk.id);
  pruneResource(value, storage.schema, stored, false);
  const lost = stored.strays.map(({ path, key }): Path => [...path, key]);
  for (const path of lost.filter((candidate) => (valueAt(written, candidate) ?? null) !== null)) {
    addFault(walk, "silent-loss", {
      at: { ...here(walk, ...path), part: "key" },
      outcome: "dropped",
      message: `${nameAt(path)} is not in ${quoted(storage.version)}, the version in which the object is stored`,
      effect: "dropped with no warning, even under strict field validation",
      help: "add the field to the CRD's storage version, or give the CRD a conversion webhook",
    });
  }
}
