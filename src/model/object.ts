import { type Json, stringAt } from "../base/json.ts";

/** Where an object was written. */
export interface ObjectId {
  /** An absolute path with forward slashes, or the name of a stream. */
  readonly file: string;
  /** The document's place in the file, from 0. */
  readonly document: number;
  /** The item's place, when the document is a List. Paths start at the item. */
  readonly item?: number;
}

export interface Header {
  readonly apiVersion: string;
  readonly kind: string;
  /** `Deployment.apps`, or just `Service` in the core group. */
  readonly groupKind: string;
  /** May be an unknown value. */
  readonly name?: string;
  /** May be an unknown value. Absent means unknown too, or cluster-scoped: never `default`. */
  readonly namespace?: string;
}

export type Named = Pick<Header, "name" | "namespace">;

export const CRD = "CustomResourceDefinition.apiextensions.k8s.io";

export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf("/");
  return { group: slash < 0 ? "" : apiVersion.slice(0, slash), version: apiVersion.slice(slash + 1) };
}

/** Higher for a more stable version and, among equally stable ones, for a later one. */
export function maturityOf(version: string): number {
  const [, major = "0", stage, step = "0"] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  return (stage === "alpha" ? 0 : stage ? 1 : 2) * 1e6 + Number(major) * 1e3 + Number(step);
}

export function apiVersionOf(group: string, version: string): string {
  return group ? `${group}/${version}` : version;
}

export function groupKindOf(group: string, kind: string): string {
  return group ? `${kind}.${group}` : kind;
}

export function splitGroupKind(groupKind: string): { group: string; kind: string } {
  const dot = groupKind.indexOf(".");
  return dot < 0 ? { group: "", kind: groupKind } : { group: groupKind.slice(dot + 1), kind: groupKind.slice(0, dot) };
}

/** A missing `apiVersion` or `kind` reads as "". */
export function headerOf(object: Json | undefined): Header {
  const apiVersion = stringAt(object, "apiVersion") ?? "";
  const kind = stringAt(object, "kind") ?? "";
  return {
    apiVersion,
    kind,
    groupKind: groupKindOf(splitApiVersion(apiVersion).group, kind),
    name: stringAt(object, "metadata", "name") || undefined,
    namespace: stringAt(object, "metadata", "namespace") || undefined,
  };
}

/** `Deployment shop/web`. */
export function describeObject({ kind, namespace, name }: Pick<Header, "kind" | "namespace" | "name">): string {
  return name ? `${kind} ${namespace ? `${namespace}/` : ""}${name}` : kind;
}

/** A key that steers a strategic merge patch, and is no field. */
export const PATCH_DIRECTIVE = /^\$(?:patch$|retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/;

/** One text for each object, to index it by. */
export function idText({ file, document, item }: ObjectId): string {
  return `${document}:${item}:${file}`;
}
