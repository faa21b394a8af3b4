import { isList, isObject, type Json, type JsonObject, valueAt } from "../base/json.ts";
import { nearest } from "../base/spelling.ts";
import { PATCH_DIRECTIVE } from "../model/object.ts";
import type { Role } from "../model/unit.ts";
import { isFileGroup, isToolConfig } from "./other-tools.ts";
import { hasTemplateActions, isYttTemplate } from "./templates.ts";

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

const OBJECT: Treatment = { as: "object" };
const PATCH: Treatment = { as: "patch" };
/** A patch whose apiVersion and kind may count for nothing, or part of an object. */
const FRAGMENT: Treatment = { as: "fragment" };
const NOT_A_MANIFEST = { as: "skip", reason: "not a manifest", silent: true } as const;
const TOOL_CONFIG = { as: "skip", reason: "another tool's configuration", silent: true } as const;
const TEMPLATE = { as: "skip", reason: "template", silent: false } as const;

/** The roles of files that hold no object of their own. */
export const SKIPPED_ROLES: Partial<Record<Role, Skip>> = {
  "chart-file": { reason: "Helm chart settings", silent: true },
  "generator-input": { reason: "input of a kustomize generator", silent: true },
  "test-step": { reason: "step of a Chainsaw test, which may hold expressions", silent: false },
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
  if (role !== "stream" && hasCommentTokens(text) && COMMENT_TOKEN.test(text.slice(entry.start, entry.end)))
    return TEMPLATE;
  if (value === undefined) return OBJECT;
  // With no space after any colon, a whole manifest is one string.
  const source = typeof value === "string" ? text.slice(entry.start, entry.end) : "";
  if (!isObject(value))
    return isLoose(role) && !(source && readsLikeManifest(source, source)) ? NOT_A_MANIFEST : OBJECT;
  return objectTreatment(value, text, role);
}

function isLoose(role: Role): boolean {
  return role === "loose" || role === "fragment";
}

function objectTreatment(object: JsonObject, text: string, role: Role): Treatment {
  const { apiVersion, kind } = object;
  if (typeof apiVersion !== "string" || typeof kind !== "string") {
    return !isLoose(role) || (role === "loose" && isBrokenManifest(object, text)) ? OBJECT : NOT_A_MANIFEST;
  }
  const hidden = hiddenKind(apiVersion, kind);
  if (hidden) return hidden;
  if (isToolConfig(apiVersion, kind, object) || isLocalConfig(object)) return TOOL_CONFIG;
  if (!isLoose(role)) return OBJECT;
  if (isFunctionConfig(object) || (/^\d+(?:\.\d+)+$/.test(apiVersion) && !object.metadata)) return TOOL_CONFIG;
  if (isSettingsOfUnknownTool(apiVersion, object)) return { ...TOOL_CONFIG, silent: false };
  if (hasDirectives(text) && holdsDirective(object)) return PATCH;
  return role === "fragment" ? FRAGMENT : OBJECT;
}

function hiddenKind(apiVersion: string, kind: string): Treatment | undefined {
  if (kind.startsWith("ENC[")) return { as: "skip", reason: "encrypted as a whole", silent: false };
  return /\$[{(A-Z]|\{\{/.test(apiVersion) || /\$[{(A-Z]|\{\{/.test(kind) ? TEMPLATE : undefined;
}

/** kustomize and kpt leave these out of their output. */
function isLocalConfig(object: JsonObject): boolean {
  const flag = valueAt(object, ["metadata", "annotations", "config.kubernetes.io/local-config"]);
  return flag !== undefined && flag !== "false";
}

function isFunctionConfig(object: JsonObject): boolean {
  const marks = ["config.kubernetes.io/function", "config.k8s.io/function"];
  return marks.some((mark) => valueAt(object, ["metadata", "annotations", mark]) !== undefined);
}

function isSettingsOfUnknownTool(apiVersion: string, object: JsonObject): boolean {
  if (object.metadata !== undefined || object.spec !== undefined || object.name !== undefined) return false;
  return /^[^.]*\..*\//.test(apiVersion) && !apiVersion.includes(".k8s.io/") && !hasNearKey(object, "metadata");
}

/** Perses writes these with no apiVersion. */
const FILE_ONLY_KINDS = /^(?:Dashboard|(?:Global)?(?:Datasource|Variable)|Project)$/;
const VERSION = /^(?:[a-z][-a-z\d.]*\/)?v\d+(?:(?:alpha|beta)\d+)?$/;

function hasNearKey(object: JsonObject, key: string): boolean {
  const swapped = [...key].sort().join("");
  return Object.keys(object)
    .slice(0, 50)
    .some((written) => nearest(written, [key]) || [...written].sort().join("") === swapped);
}

/** Whether an object that lacks a usable apiVersion or kind was meant to have them. */
function isBrokenManifest(object: JsonObject, text: string): boolean {
  const { apiVersion, kind } = object;
  if (typeof apiVersion === "string" && isFileGroup(apiVersion)) return false;
  const hasBody = isObject(object.metadata) || isObject(object.spec);
  if (!hasBody) return isAmongManifests(text);
  if (typeof apiVersion === "string" && VERSION.test(apiVersion)) {
    return apiVersion.includes("/") || object.baseDomain === undefined;
  }
  if (typeof kind === "string" && FILE_ONLY_KINDS.test(kind) && !hasNearKey(object, "apiVersion")) return false;
  if (typeof kind === "string" && /^[A-Z]/.test(kind))
    return object.metadata !== undefined || hasNearKey(object, "metadata");
  return (hasNearKey(object, "apiVersion") && hasNearKey(object, "kind")) || isAmongManifests(text);
}

/** Remembers its last answer, since every document of a file asks about the same text. */
function perFile(test: (text: string) => boolean): (text: string) => boolean {
  let last: { text: string; answer: boolean } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, answer: test(text) };
    return last.answer;
  };
}

const isAmongManifests = perFile((text) => {
  const apiVersion = /^apiVersion: *["']?([-\w./]+)/m.exec(text)?.[1] ?? "";
  return VERSION.test(apiVersion) && !isFileGroup(apiVersion) && /^kind:/m.test(text) && /^metadata:/m.test(text);
});

/** `#{name}#` and `##NAME##` in a value's place are comments to YAML, and leave a null. */
const COMMENT_TOKEN = /^[ -]*(?:[\w./-]+:|-) +(?:#\{[\w.-]+\}|##[A-Z][A-Z\d_]*##)/m;
const hasCommentTokens = perFile((text) => text.includes("#{") || text.includes("##"));

const hasDirectives = perFile((text) => /\$(?:patch|retainKeys|setElementOrder|deleteFromPrimitiveList)/.test(text));

/** For text that cannot be parsed: two of a manifest's three keys, one of them at the top level. */
function readsLikeManifest(source: string, text: string): boolean {
  const apiVersion = /apiVersion["']?: *["']?([-\w./]+)/.exec(source)?.[1];
  if (apiVersion && isFileGroup(apiVersion)) return false;
  const keys = [/\bapiVersion["']? *:/, /\bkind["']? *:/, /\bmetadata["']? *:/].filter((key) => key.test(source));
  const atTop =
    /^(?:\{\s*)?["']?(?:apiVersion|kind)\b/m.test(source) || /^\s*(?:\{\s*)?["']?(?:apiVersion|kind)\b/.test(source);
  return (keys.length >= 2 && atTop) || isAmongManifests(text);
}

/** Looks only where a directive is not some other object's data: CRDs and kustomize settings quote them. */
function holdsDirective(value: Json | undefined): boolean {
  if (isList(value)) return value.some(holdsDirective);
  if (!isObject(value)) return false;
  return Object.keys(value).some(
    (key) => PATCH_DIRECTIVE.test(key) || (!/^(?:patch|properties|values)/.test(key) && holdsDirective(value[key])),
  );
}
