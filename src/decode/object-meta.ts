import { child, isObject, type JsonObject, listAt, type Path, stringAt, valueAt } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { dns1035Label, dnsLabel, type Format, labelValue, pathSegment, qualifiedName } from "../model/names.ts";
import type { Schema } from "../model/schema.ts";
import { isUnknown } from "../model/unknown.ts";
import { addFault, here, nameAt, type Walk } from "./walk.ts";

const string: Schema = { type: "string" };
const boolean: Schema = { type: "boolean" };
const integer: Schema = { type: "integer", format: "int64" };
const time: Schema = { type: "string", format: "date-time" };
const strings: Schema = { type: "object", additionalProperties: string };

function listOf(title: string, properties: Record<string, Schema>): Schema {
  return { type: "array", items: { type: "object", title, properties } };
}

/** The same in every Kubernetes version. It is spelled out so that a custom resource needs no built-in schema. */
export const OBJECT_META: Schema = {
  type: "object",
  title: "ObjectMeta",
  properties: {
    annotations: strings,
    creationTimestamp: time,
    deletionGracePeriodSeconds: integer,
    deletionTimestamp: time,
    finalizers: { type: "array", items: string, "x-kubernetes-list-type": "set" },
    generateName: string,
    generation: integer,
    labels: strings,
    managedFields: listOf("ManagedFieldsEntry", {
      apiVersion: string,
      fieldsType: string,
      fieldsV1: { "x-kubernetes-preserve-unknown-fields": true },
      manager: string,
      operation: string,
      subresource: string,
      time,
    }),
    name: string,
    namespace: string,
    ownerReferences: {
      ...listOf("OwnerReference", {
        apiVersion: string,
        blockOwnerDeletion: boolean,
        controller: boolean,
        kind: string,
        name: string,
        uid: string,
      }),
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["uid"],
    },
    resourceVersion: string,
    selfLink: string,
    uid: string,
  },
};

/** What every resource has, whatever its schema says. */
export const RESOURCE_FIELDS: Readonly<Record<string, Schema>> = {
  apiVersion: string,
  kind: string,
  metadata: OBJECT_META,
};

const MOST_ANNOTATION_BYTES = 256 * 1024;

const apiVersionForm: Format = (text) =>
  text === "" ? "must not be empty" : text.split("/").length > 2 ? "may have only one `/`" : undefined;
const kindForm: Format = (text) =>
  dns1035Label(text.toLowerCase()) && "must be a word of up to 63 letters, digits and `-` that starts with a letter";
const namePrefix: Format = (text) => (/[/%]/.test(text) ? pathSegment(text) : undefined);

/** The server's checks of an `x-kubernetes-embedded-resource`, whose metadata has been decoded. */
export function checkEmbeddedResource(resource: JsonObject, walk: Walk): void {
  const invalid = (path: Path, problem: string, part?: "key"): void =>
    addFault(walk, "invalid-value", { at: { ...here(walk, ...path), part }, message: `${nameAt(path)} ${problem}` });
  const check = (format: Format, ...path: Path): void => {
    const text = stringAt(resource, ...path);
    const problem = text === undefined || isUnknown(text) ? undefined : format(text);
    if (problem) invalid(path, `is ${quoted(text ?? "")}, and ${problem}`);
  };

  for (const key of ["apiVersion", "kind"].filter((name) => !Object.hasOwn(resource, name))) {
    const at = here(walk, key);
    const message = `${nameAt(walk.path)} is a whole resource, and needs ${quoted(key)}`;
    addFault(walk, "missing-field", { at, message }, { blocksCel: true, wants: [at.path] });
  }
  check(apiVersionForm, "apiVersion");
  check(kindForm, "kind");
  check(pathSegment, "metadata", "name");
  check(namePrefix, "metadata", "generateName");
  if (stringAt(resource, "metadata", "namespace")) check(dnsLabel, "metadata", "namespace");
  if (Number(valueAt(resource, ["metadata", "generation"])) < 0) invalid(["metadata", "generation"], "is negative");

  for (const field of ["labels", "annotations"]) {
    const map = valueAt(resource, ["metadata", field]);
    const keys = isObject(map) ? Object.keys(map) : [];
    for (const key of keys.filter((name) => !isUnknown(name))) {
      const problem = qualifiedName(field === "labels" ? key : key.toLowerCase());
      if (problem) invalid(["metadata", field, key], problem, "key");
      if (field === "labels") check(labelValue, "metadata", field, key);
    }
    const bytes = keys.reduce((sum, key) => sum + Buffer.byteLength(key + stringAt(map, key)), 0);
    if (field === "annotations" && bytes > MOST_ANNOTATION_BYTES) invalid(["metadata", field], "is over 256 KiB");
  }

  const finalizers = listAt(resource, "metadata", "finalizers");
  for (const index of finalizers.keys()) check(qualifiedName, "metadata", "finalizers", index);
  if (finalizers.includes("orphan") && finalizers.includes("foregroundDeletion")) {
    invalid(["metadata", "finalizers"], "must not hold both `orphan` and `foregroundDeletion`");
  }

  const owners = listAt(resource, "metadata", "ownerReferences");
  owners.forEach((owner, index) => {
    for (const key of isObject(owner) ? ["apiVersion", "kind", "name", "uid"] : []) {
      if (!child(owner, key)) invalid(["metadata", "ownerReferences", index, key], "is required in an owner reference");
    }
    if (child(owner, "apiVersion")) check(apiVersionForm, "metadata", "ownerReferences", index, "apiVersion");
    if (child(owner, "apiVersion") === "v1" && child(owner, "kind") === "Event") {
      invalid(["metadata", "ownerReferences", index, "kind"], "must not be `Event`, which cannot own another object");
    }
  });
  if (owners.filter((owner) => child(owner, "controller") === true).length > 1) {
    invalid(["metadata", "ownerReferences"], "may have only one controller");
  }
}
