import { child, isList, isObject, type Json, type JsonObject, listAt, valueAt } from "../base/json.ts";
import { nearest } from "../base/spelling.ts";
import { PATCH_DIRECTIVE } from "../model/object.ts";
import type { Role } from "../model/unit.ts";
import { hasCommentTokens, hasElision, hasTemplateActions, isYttTemplate } from "../template/signs.ts";
import { hasNearKey, isBrokenManifest, perFile, readsLikeManifest } from "./broken-manifests.ts";
import { isLocalConfig, isToolConfig } from "./other-tools.ts";

export interface Skip {
  readonly reason: string;
  /** Nothing that a cluster gets went unchecked, so it needs no finding. */
  readonly silent: boolean;
}

type Treatment = { readonly as: "object" | "patch" | "fragment" } | ({ readonly as: "skip" } & Skip);

/** What the reader made of one document. */
interface Document {
  readonly value: Json | undefined;
  readonly start: number;
  readonly end: number;
  readonly item?: number;
  readonly problems: readonly unknown[];
}

const METADATA_TEXTS = "name generateName namespace uid resourceVersion selfLink creationTimestamp".split(" ");
const OBJECT: Treatment = { as: "object" };
const PATCH: Treatment = { as: "patch" };
/** A patch whose apiVersion and kind may count for nothing, or part of an object. */
const FRAGMENT: Treatment = { as: "fragment" };
const NOT_A_MANIFEST = { as: "skip", reason: "not a manifest", silent: true } as const;
const TOOL_CONFIG = { as: "skip", reason: "another tool's configuration", silent: true } as const;
const NO_API_VERSION = { as: "skip", reason: "no `apiVersion`, so taken for another tool's", silent: false } as const;
const BARE_SPEC = { as: "skip", reason: "no `kind` and no `metadata`, so taken for a patch", silent: false } as const;
const EXCERPT = { as: "skip", reason: "example with parts left out", silent: false } as const;
const TEMPLATE = { as: "skip", reason: "template", silent: false } as const;

/** The roles of files that hold no object of their own. */
export const SKIPPED_ROLES: Partial<Record<Role, Skip>> = {
  "chart-file": { reason: "Helm chart settings", silent: true },
  "generator-input": { reason: "input of a kustomize generator", silent: true },
  "test-step": { reason: "pattern or input of a test", silent: false },
  "former-patch": { reason: "patch that is switched off", silent: false },
  "kustomize-config": { reason: "kustomize configuration", silent: true },
};

/** Why a whole file is left unparsed, if it is. */
export function skipReason(text: string, role: Role): Skip | undefined {
  if (role === "literal" || role === "stream" || role === "manifest") return undefined;
  const mayBeManifest = (): boolean => /api[-_]?version|kind["']?\s*:|^metadata:/im.test(text);
  if ((isLoose(role) || role === "test-step") && !mayBeManifest()) return NOT_A_MANIFEST;
  return SKIPPED_ROLES[role] ?? (isYttTemplate(text) ? { reason: "ytt template", silent: false } : undefined);
}

/** How to check one document. Its syntax errors count unless it is skipped. */
export function treatmentOf(entry: Document, text: string, role: Role): Treatment {
  if (role === "literal" || role === "manifest") return OBJECT;
  const { value } = entry;
  if (value === undefined || (entry.problems.length > 0 && entry.item === undefined)) {
    const source = text.slice(entry.start, entry.end);
    if (value === undefined && isLoose(role) && !readsLikeManifest(source, text)) return NOT_A_MANIFEST;
    if (role !== "stream" && hasTemplateActions(source)) return TEMPLATE;
  }
  if (role !== "stream" && mayHaveTokens(text) && hasCommentTokens(text.slice(entry.start, entry.end))) return TEMPLATE;
  const isExcerpt = role === "loose" && mayHaveElision(text) && hasElision(text.slice(entry.start, entry.end));
  if (value === undefined) return isExcerpt ? EXCERPT : OBJECT;
  // With no space after any colon, a whole manifest is one string.
  const source = typeof value === "string" ? text.slice(entry.start, entry.end) : "";
  if (!isObject(value))
    return isLoose(role) && !(source && readsLikeManifest(source, source)) ? NOT_A_MANIFEST : OBJECT;
  return objectTreatment(value, text, isExcerpt ? "fragment" : role);
}

function isLoose(role: Role): boolean {
  return role === "loose" || role === "fragment";
}

function objectTreatment(object: JsonObject, text: string, role: Role): Treatment {
  const { apiVersion, kind } = object;
  if (typeof apiVersion !== "string" || typeof kind !== "string") {
    if (isLoose(role) && isBareSpec(object, text)) return BARE_SPEC;
    const isManifest = !isLoose(role) || (role === "loose" && isBrokenManifest(object, text));
    return isManifest === "perhaps" ? NO_API_VERSION : isManifest ? OBJECT : NOT_A_MANIFEST;
  }
  const hidden = hiddenKind(apiVersion, kind);
  if (hidden) return hidden;
  if (isToolConfig(apiVersion, kind, object) || isLocalConfig(object)) return TOOL_CONFIG;
  if (!isLoose(role)) return OBJECT;
  if (isFunctionConfig(object) || (/^\d+(?:\.\d+)+$/.test(apiVersion) && !object.metadata)) return TOOL_CONFIG;
  if (isSettingsOfUnknownTool(apiVersion, object) || isRecord(apiVersion, object))
    return { ...TOOL_CONFIG, silent: false };
  if (hasDirectives(text) && holdsDirective(object)) return PATCH;
  return role === "fragment" || isAssertion(object) || isBareWorkload(object) ? FRAGMENT : OBJECT;
}

/** As `kubectl run --overrides` takes it. In a file that has a kind, it is a manifest cut in two. */
function isBareSpec(object: JsonObject, text: string): boolean {
  return Object.keys(object).sort().join() === "apiVersion,spec" && !/^kind:/m.test(text);
}

/** Nobody forgets both the selector and every image: it is a patch, wherever it lies. */
function isBareWorkload({ apiVersion, spec }: JsonObject): boolean {
  if (apiVersion !== "apps/v1" || child(spec, "selector") !== undefined) return false;
  const containers = listAt(spec, "template", "spec", "containers");
  return containers.length > 0 && containers.every((container) => child(container, "image") === undefined);
}

/** Nobody applies a `status` alone: it is what a test waits for. */
function isAssertion(object: JsonObject): boolean {
  const keys = isObject(object.status) ? Object.keys(object) : [];
  return keys.length > 0 && keys.every((key) => /^(?:apiVersion|kind|metadata|status)$/.test(key));
}

function hiddenKind(apiVersion: string, kind: string): Treatment | undefined {
  if (kind.startsWith("ENC[")) return { as: "skip", reason: "encrypted as a whole", silent: false };
  return /\$[{(A-Z]|\{\{/.test(apiVersion) || /\$[{(A-Z]|\{\{/.test(kind) ? TEMPLATE : undefined;
}

function isFunctionConfig(object: JsonObject): boolean {
  const marks = ["config.kubernetes.io/function", "config.k8s.io/function"];
  return marks.some((mark) => valueAt(object, ["metadata", "annotations", mark]) !== undefined);
}

function isSettingsOfUnknownTool(apiVersion: string, object: JsonObject): boolean {
  if (object.metadata !== undefined || object.spec !== undefined || object.name !== undefined) return false;
  return /^[^.]*\..*\//.test(apiVersion) && !apiVersion.includes(".k8s.io/") && !hasNearKey(object, "metadata");
}

/** A document in the style of a custom resource: its body is in no `spec`, and its `metadata` is of its own devising. */
function isRecord(apiVersion: string, object: JsonObject): boolean {
  const { metadata, spec } = object;
  if (spec !== undefined || !isObject(metadata) || Object.keys(object).length < 4) return false;
  const own = Object.keys(metadata).filter((key) => typeof metadata[key] === "string" && !nearest(key, METADATA_TEXTS));
  return own.length > 1 && /^[^./]*\.[^/]*\//.test(apiVersion) && !apiVersion.includes(".k8s.io/");
}

const mayHaveElision = perFile(hasElision);
const mayHaveTokens = perFile(hasCommentTokens);
const hasDirectives = perFile((text) => /\$(?:patch|retainKeys|setElementOrder|deleteFromPrimitiveList)/.test(text));

/** Looks only where a directive is not some other object's data: CRDs and kustomize settings quote them. */
function holdsDirective(value: Json | undefined): boolean {
  if (isList(value)) return value.some(holdsDirective);
  if (!isObject(value)) return false;
  return Object.keys(value).some(
    (key) => PATCH_DIRECTIVE.test(key) || (!/^(?:patch|properties|values)/.test(key) && holdsDirective(value[key])),
  );
}
