import {
  child,
  identityOf,
  isList,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  stringAt,
  stringsAt,
  valueAt,
} from "../base/json.ts";
import { isKnownSource } from "../decode/data-source.ts";
import { unknownValue } from "../model/unknown.ts";
import { serviceAsCreated, serviceAsUpdated } from "./service.ts";

/** The values that the cluster gives an object, and that no file shows. */
export const JOB_UID = unknownValue("the Job's UID");
export const BOUND_VOLUME = unknownValue("the volume that it is bound to");
export const DEFAULT_CLASS = unknownValue("the cluster's default class");

type Step = (spec: JsonObject, object: JsonObject) => JsonObject;

const ON_CREATION: Readonly<Record<string, Step>> = {
  "Job.batch": withGeneratedSelector,
  PersistentVolumeClaim: (spec, claim) => {
    const hasOldStyleClass = valueAt(claim, ["metadata", "annotations", "volume.beta.kubernetes.io/storage-class"]);
    const given = { volumeName: BOUND_VOLUME, ...(!hasOldStyleClass && { storageClassName: DEFAULT_CLASS }) };
    return { ...given, ...withBothSources(spec) };
  },
  Pod: (spec, pod) => (spec.affinity ? { ...spec, affinity: withLabelKeysMerged(spec.affinity, pod) } : spec),
  Service: serviceAsCreated,
  "StatefulSet.apps": withPlainClaims,
};

const ON_UPDATE: Readonly<Record<string, (spec: JsonObject, old: JsonObject) => JsonObject>> = {
  PersistentVolumeClaim: withBothSources,
  Service: serviceAsUpdated,
  "StatefulSet.apps": withPlainClaims,
};

/** A defaulted object as a running cluster holds it some time after its creation. */
export function asCreated(object: JsonObject, groupKind: string): JsonObject {
  const step = ON_CREATION[groupKind];
  return step && isObject(object.spec) ? { ...object, spec: step(object.spec, object) } : object;
}

/** A merged and defaulted object as the server validates it, once it has carried over or cleared what it gave. */
export function asUpdated(object: JsonObject, old: JsonObject, groupKind: string): JsonObject {
  const step = ON_UPDATE[groupKind];
  return step && isObject(object.spec) && isObject(old.spec)
    ? { ...object, spec: step(object.spec, old.spec) }
    : object;
}

function withGeneratedSelector(spec: JsonObject, job: JsonObject): JsonObject {
  const { template, selector = {}, manualSelector } = spec;
  const metadata = child(template, "metadata") ?? {};
  if (manualSelector !== false || !isObject(template) || !isObject(metadata) || !isObject(selector)) return spec;
  const [{ labels = {} }, { matchLabels = {} }] = [metadata, selector];
  if (!isObject(labels) || !isObject(matchLabels)) return spec;
  const name = stringAt(job, "metadata", "name") ?? "";
  const uid = { "batch.kubernetes.io/controller-uid": JOB_UID };
  const generated = { ...uid, "controller-uid": JOB_UID, "batch.kubernetes.io/job-name": name, "job-name": name };
  return {
    ...spec,
    selector: { ...selector, matchLabels: { ...uid, ...matchLabels } },
    template: { ...template, metadata: { ...metadata, labels: { ...generated, ...labels } } },
  };
}

/** The server copies whichever of a claim's two data sources is given to the other, or drops one of a kind that it does not know. */
function withBothSources(spec: JsonObject): JsonObject {
  const { dataSource, ...rest } = spec;
  const source = spec.dataSourceRef ?? dataSource;
  if (source === undefined) return spec;
  // Without its feature gate, a source in another namespace is dropped whole.
  if (child(source, "namespace") !== undefined) {
    const unsure = unknownValue(identityOf(source));
    return { ...rest, dataSource: unsure, dataSourceRef: unsure };
  }
  const isKept = spec.dataSourceRef !== undefined || isKnownSource(source);
  return isKept ? { dataSource: source, dataSourceRef: source, ...spec } : rest;
}

/** The label keys of a Pod's affinity terms become requirements of their selectors, which an apply then takes out again. */
function withLabelKeysMerged(value: Json, pod: JsonObject): Json {
  if (isList(value)) return value.map((item) => withLabelKeysMerged(item, pod));
  if (!isObject(value)) return value;
  const { labelSelector } = value;
  if (!isObject(labelSelector)) {
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withLabelKeysMerged(inner, pod)]));
  }
  const added = Object.entries({ matchLabelKeys: "In", mismatchLabelKeys: "NotIn" }).flatMap(([field, operator]) =>
    stringsAt(value, field).flatMap((key) => {
      const label = stringAt(pod, "metadata", "labels", key);
      return label === undefined ? [] : { key, operator, values: [label] };
    }),
  );
  const matchExpressions = [...listAt(labelSelector, "matchExpressions"), ...added];
  return added.length > 0 ? { ...value, labelSelector: { ...labelSelector, matchExpressions } } : value;
}

/** A claim template's `apiVersion` and `kind` are lost when it is read, and its phase has a default. */
function withPlainClaims(spec: JsonObject): JsonObject {
  const plain = (claim: Json): Json => {
    if (!isObject(claim)) return claim;
    const { apiVersion: _version, kind: _kind, status, ...rest } = claim;
    return { ...rest, status: { phase: "Pending", ...(isObject(status) ? status : {}) } };
  };
  const claims = listAt(spec, "volumeClaimTemplates");
  return claims.length > 0 ? { ...spec, volumeClaimTemplates: claims.map(plain) } : spec;
}
