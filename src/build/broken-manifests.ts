import { child, isObject, type JsonObject } from "../base/json.ts";
import { nearest } from "../base/spelling.ts";
import { isFileGroup } from "./other-tools.ts";

const VERSION = /^(?:[a-z][-a-z\d.]*\/)?v\d+(?:(?:alpha|beta)\d+)?$/;
/** The kinds that most manifests have. Other tools borrow `kind`, `metadata` and `spec`, but seldom these words. */
const COMMON_KIND =
  /^(?:Pod|Deployment|(?:Stateful|Daemon|Replica)Set|(?:Cron)?Job|Service(?:Account)?|Ingress(?:Class)?|ConfigMap|Secret|Namespace|PersistentVolume(?:Claim)?|(?:Cluster)?Role(?:Binding)?|NetworkPolicy|HorizontalPodAutoscaler|PodDisruptionBudget|(?:Storage|Priority)Class|ResourceQuota|LimitRange|CustomResourceDefinition|\w+WebhookConfiguration)$/;
const COMMON_FIELD =
  /^(?:containers|template|jobTemplate|(?:pod)?[sS]elector|ports|clusterIP|externalName|rules|defaultBackend|controller|accessModes|resources|scaleTargetRef|hard|limits|names|finalizers)$/;
/** Perses writes these with no apiVersion. */
const FILE_ONLY_KINDS = /^(?:Dashboard|(?:Global)?(?:Datasource|Variable)|Project)$/;

export function hasNearKey(object: JsonObject, key: string): boolean {
  const swapped = [...key].sort().join("");
  return Object.keys(object)
    .slice(0, 50)
    .some((written) => nearest(written, [key]) || [...written].sort().join("") === swapped);
}

/** Whether an object that lacks a usable apiVersion or kind was meant to have them. */
export function isBrokenManifest(object: JsonObject, text: string): boolean | "perhaps" {
  const { apiVersion, kind } = object;
  if (typeof apiVersion === "string" && isFileGroup(apiVersion)) return false;
  const hasBody = isObject(object.metadata) || isObject(object.spec);
  if (!hasBody) return isAmongManifests(text);
  if (typeof apiVersion === "string" && VERSION.test(apiVersion)) {
    return apiVersion.includes("/") || object.baseDomain === undefined;
  }
  if (typeof kind !== "string" || !/^[A-Z]/.test(kind)) {
    return (hasNearKey(object, "apiVersion") && hasNearKey(object, "kind")) || isAmongManifests(text);
  }
  if (!hasNearKey(object, "metadata")) return false;
  if (hasNearKey(object, "apiVersion") || isAmongManifests(text)) return true;
  if (FILE_ONLY_KINDS.test(kind)) return false;
  // Nobody forgets the apiVersion of every document.
  if (kindsIn(text).length > 1) return kindsIn(text).every((other) => COMMON_KIND.test(other)) || "perhaps";
  return (COMMON_KIND.test(kind) && hasCommonSpec(object)) || hasKubernetesMetadata(object) || "perhaps";
}

function hasCommonSpec({ spec }: JsonObject): boolean {
  const keys = isObject(spec) ? Object.keys(spec) : [];
  return keys.length === 0 || keys.some((key) => COMMON_FIELD.test(key));
}

function hasKubernetesMetadata({ metadata }: JsonObject): boolean {
  return (
    child(metadata, "namespace") !== undefined ||
    /kubernetes\.io\//.test(Object.keys(child(metadata, "labels") ?? {}).join())
  );
}

/** For text that cannot be parsed: two of a manifest's three keys, one of them at the top level. */
export function readsLikeManifest(source: string, text: string): boolean {
  const apiVersion = /apiVersion["']?: *["']?([-\w./]+)/.exec(source)?.[1];
  if (apiVersion && isFileGroup(apiVersion)) return false;
  // Other tools borrow `kind` and `metadata`, and write the kind in lower case.
  if (!/api[-_]?version/i.test(source) && /^kind: *["']?[a-z]/m.test(source)) return isAmongManifests(text);
  const keys = [/\bapiVersion["']? *:/, /\bkind["']? *:/, /\bmetadata["']? *:/].filter((key) => key.test(source));
  // The top level is where the first line that says anything starts.
  const isAtTop = (): boolean => {
    const first = source.search(/^[ \t]*[^\s#]/m);
    const indent = /^[ \t]*/.exec(source.slice(Math.max(first, 0)))?.[0] ?? "";
    return new RegExp(`^(?:${indent.slice(0, 200)})?(?:\\{\\s*)?["']?(?:apiVersion|kind)\\b`, "m").test(source);
  };
  return (keys.length >= 2 && isAtTop()) || isAmongManifests(text);
}

/** Remembers its last answer, since every document of a file asks about the same text. */
export function perFile<T>(ask: (text: string) => T): (text: string) => T {
  let last: { text: string; answer: T } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, answer: ask(text) };
    return last.answer;
  };
}

const kindsIn = perFile((text) => Array.from(text.matchAll(/^kind: *["']?(\w+)/gm), ([, kind = ""]) => kind));

const isAmongManifests = perFile((text) => {
  const apiVersion = /^apiVersion: *["']?([-\w./]+)/m.exec(text)?.[1] ?? "";
  return VERSION.test(apiVersion) && !isFileGroup(apiVersion) && /^kind:/m.test(text) && /^metadata:/m.test(text);
});
