import type { JsonObject } from "../base/json.ts";
import type { ApplierName } from "../model/applier.ts";
import type { Reported } from "../model/finding.ts";
import { splitApiVersion } from "../model/object.ts";
import type { KindName, KindSchema, Schema } from "../model/schema.ts";
import { isUnknown } from "../model/unknown.ts";
import { decodeCustomResource } from "./custom-resource.ts";
import { checkDataSourceKept } from "./data-source.ts";
import { decodeGo } from "./go-types.ts";
import { checkHeader } from "./header.ts";
import { checkJsonSchema } from "./json-schema.ts";
import { withoutNulls } from "./nulls.ts";
import { type DecodeOptions, otherReleases } from "./options.ts";
import { pruneResource } from "./prune.ts";
import { findingsOf } from "./unknown-fields.ts";
import { explainUnknownKind, noSchema } from "./unknown-kinds.ts";
import { checkVersion } from "./versions.ts";
import { revise, startWalk, type Walk } from "./walk.ts";

interface Decoded {
  /** What rules see. Absent when they must not run. Without a schema, only its metadata is decoded. */
  readonly value?: JsonObject;
  readonly schema?: KindSchema;
  readonly findings: Reported[];
}

const SERVER_SIDE: Partial<Record<ApplierName, string>> = {
  "kubectl-server-side": "kubectl",
  flux: "Flux",
  helm: "Helm 4",
};

const ANY_RESOURCE: Schema = { "x-kubernetes-preserve-unknown-fields": true };

/** Does to an object what the API server does before its hand-written validation. The input is left as it is. */
export function decodeObject(written: JsonObject, options: DecodeOptions): Decoded {
  const { apiVersion, kind } = written;
  if (!isName(apiVersion) || !isName(kind) || apiVersion.indexOf("/") !== apiVersion.lastIndexOf("/")) {
    return { findings: checkHeader(written, options) };
  }
  const { applier, partial } = options;
  const object = applier === "kubectl-apply" ? withoutNulls(written) : written;
  const walk = startWalk(options.id, partial, applier && !partial ? SERVER_SIDE[applier] : undefined);
  const { group, version } = splitApiVersion(apiVersion);
  const name = { group, version, kind };
  const schema = options.schemas.find(name);
  if (schema) return decodeKnown(object, schema, walk, options);
  const finding = explainUnknownKind(object, name, options);
  return finding.rule === "no-schema" ? decodeMetadata(object, name, finding, walk) : { findings: [finding] };
}

function isName(value: unknown): value is string {
  return typeof value === "string" && value !== "" && !isUnknown(value);
}

function decodeKnown(object: JsonObject, schema: KindSchema, walk: Walk, options: DecodeOptions): Decoded {
  const aboutVersion = checkVersion(object, schema, options);
  if (aboutVersion?.outcome === "rejected") return { schema, findings: [weighed(aboutVersion, schema, options)] };
  let value: JsonObject;
  if (schema.jsonSchema) {
    const problem = checkJsonSchema(object, schema.jsonSchema, walk);
    const finding = problem && noSchema(schema, options, `${schema.origin.label} cannot be used: ${problem}`);
    if (finding) return decodeMetadata(object, schema, finding, walk);
    value = pruneResource(object, ANY_RESOURCE, walk);
  } else if (schema.builtin) value = decodeBuiltin(object, schema, walk);
  else value = decodeCustomResource(object, schema, walk, options.release.minor);

  let findings = aboutVersion ? [aboutVersion] : [];
  if (walk.faults.length + walk.strays.length > 0) {
    const newer = schema.builtin ? otherReleases(options, "newer").map(([, source]) => source) : [];
    findings = findings.concat(findingsOf(walk, { root: object, kind: schema, newer, applier: options.applier }));
  }
  return {
    // Rules are written for the versions that are served: another may have other fields under the same names.
    value: schema.served === false ? undefined : value,
    schema,
    findings: findings.map((finding) => weighed(finding, schema, options)),
  };
}

function decodeBuiltin(object: JsonObject, kind: KindSchema, walk: Walk): JsonObject {
  const value = decodeGo(object, kind.schema, walk) as JsonObject;
  if (kind.kind === "PersistentVolumeClaim" && !walk.partial) checkDataSourceKept(value, walk);
  return kind.statusSubresource && value.status !== undefined ? revise(undefined, value, "status", undefined) : value;
}

/** Says what a finding rests on, and softens it when that may lag behind the cluster. */
function weighed(finding: Reported, { origin, builtin }: KindSchema, { release }: DecodeOptions): Reported {
  const labelled = { ...finding, schema: origin.label };
  const softened = finding.severity === "error" ? "warning" : finding.severity;
  if (origin.source === "catalog" && finding.at.path[0] !== "metadata") return { ...labelled, fix: undefined };
  const mayBeNew = release.ahead && builtin && finding.outcome === "dropped";
  return mayBeNew
    ? { ...labelled, severity: softened, fix: finding.fix && { ...finding.fix, safety: "unsafe" } }
    : labelled;
}

function decodeMetadata(object: JsonObject, name: KindName, finding: Reported, walk: Walk): Decoded {
  const value = pruneResource(object, ANY_RESOURCE, walk);
  const origin = { source: "bundled", label: "Kubernetes" } as const;
  const kind = { ...name, origin, schema: ANY_RESOURCE, builtin: false };
  // Other tools' files borrow the look of a resource, and put more in `metadata`.
  const findings = findingsOf(walk, { root: object, kind, newer: [] }).map(
    (found): Reported => (found.outcome === "dropped" && !found.suggestion ? { ...found, severity: "warning" } : found),
  );
  return { value, findings: [finding, ...findings] };
}
