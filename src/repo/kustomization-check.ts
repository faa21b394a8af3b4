import { child, formatPath, isList, isObject, type Json, type JsonObject, type Path } from "../base/json.ts";
import { once } from "../base/lazy.ts";
import { nearest } from "../base/spelling.ts";
import { quoted } from "../base/text.ts";
import { type Finding, type Reported, reported, safeFix, unsafeFix } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import type { FileContext } from "./context.ts";
import { kustomizationShape, type Shape, type Struct } from "./kustomize/shape.ts";

const shape = once(kustomizationShape);
/** No struct has nearly so many fields, so those that are looked at already give errors enough. */
const MOST_KEYS = 500;
const VERSIONS = { Kustomization: "kustomize.config.k8s.io/v1beta1", Component: "kustomize.config.k8s.io/v1alpha1" };

/** What `kustomize build` would refuse in a kustomization: its keys, their types, and the paths that it names. */
export function checkKustomization(value: JsonObject, id: ObjectId, context: FileContext): Reported[] {
  const paths = (context.faults ?? []).map(({ path, message, suggestion, effect }): Finding => {
    const at = { object: id, path };
    const fix = suggestion ? unsafeFix(`use ${quoted(suggestion)}`, { at, op: "set", value: suggestion }) : undefined;
    return { at, message, suggestion, effect, fix };
  });
  const effect = "kustomize cannot build it, so nothing in it is applied";
  return [...checkKind(value, id), ...checkShape(value, shape(), [], id), ...paths].map((finding) =>
    reported("invalid-kustomization", "rejected", { ...finding, effect: finding.effect ?? effect }),
  );
}

function checkKind({ apiVersion, kind }: JsonObject, object: ObjectId): Finding[] {
  const wrong = (key: string, message: string, suggestion: string | undefined): Finding[] => {
    const at = { object, path: [key] };
    const fix = suggestion ? unsafeFix(`use ${quoted(suggestion)}`, { at, op: "set", value: suggestion }) : undefined;
    return [{ at, message, suggestion, fix }];
  };
  if (typeof kind === "string" && kind && !Object.hasOwn(VERSIONS, kind)) {
    const message = `\`kind\` is ${quoted(kind)}, and must be \`Kustomization\` or \`Component\``;
    return wrong("kind", message, nearest(kind, Object.keys(VERSIONS)));
  }
  const wanted = kind === "Component" ? VERSIONS.Component : VERSIONS.Kustomization;
  if (typeof apiVersion !== "string" || !apiVersion || apiVersion === wanted) return [];
  return wrong("apiVersion", `\`apiVersion\` is ${quoted(apiVersion)}, and must be ${quoted(wanted)}`, wanted);
}

function isListShape(wanted: Shape): wanted is readonly [Shape] {
  return Array.isArray(wanted);
}

function checkShape(value: Json, wanted: Shape, path: Path, object: ObjectId): Finding[] {
  if (value === null || wanted === "any" || (typeof value === "string" && /^\$\{|^\{\{/.test(value))) return [];
  const at = { object, path };
  const mustBe = (what: string): Finding => ({ at, message: `${quoted(formatPath(path))} must be ${what}` });
  if (isListShape(wanted)) {
    if (!isList(value)) return [mustBe("a list")];
    return value.flatMap((item, index) => checkShape(item, wanted[0], [...path, index], object));
  }
  if (wanted === "strings" || typeof wanted === "object") {
    if (!isObject(value)) {
      const help = path[0] === "patches" && path.length === 2 ? "write `- path: FILE`" : undefined;
      return [{ ...mustBe("a map"), help }];
    }
    const entries = Object.entries(value);
    return (wanted === "strings" ? entries : entries.slice(0, MOST_KEYS)).flatMap(([key, item]) =>
      wanted === "strings"
        ? checkShape(item, "string", [...path, key], object)
        : checkField(value, key, wanted, path, object),
    );
  }
  if (typeof value === wanted) return [];
  const quotable = wanted === "string" && typeof value !== "object";
  return [{ ...mustBe(`a ${wanted}`), fix: quotable ? safeFix("quote it", { at, op: "quote" }) : undefined }];
}

function checkField(parent: JsonObject, key: string, struct: Struct, path: Path, object: ObjectId): Finding[] {
  // Go's JSON decoder ignores the case of keys.
  const known = Object.hasOwn(struct, key)
    ? key
    : Object.keys(struct).find((name) => name.toLowerCase() === key.toLowerCase());
  const wanted = known === undefined ? undefined : struct[known];
  if (wanted) return checkShape(child(parent, key) ?? null, wanted, [...path, key], object);
  const at = { object, path: [...path, key], part: "key" } as const;
  const suggestion = nearest(key, Object.keys(struct));
  const free = suggestion !== undefined && child(parent, suggestion) === undefined;
  const fix = free ? safeFix(`rename to ${quoted(suggestion)}`, { at, op: "rename", key: suggestion }) : undefined;
  const owner = path.length > 0 ? quoted(formatPath(path)) : "a kustomization";
  return [{ at, message: `${owner} has no field ${quoted(key)}`, suggestion, fix }];
}
