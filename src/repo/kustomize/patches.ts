import { child, isList, isObject, type Json, type JsonObject, type Path, stringAt } from "../../base/json.ts";
import { memoised } from "../../base/lazy.ts";
import { headerOf, splitApiVersion } from "../../model/object.ts";
import type { ChangeSource } from "../../model/patch-marks.ts";
import { asWritten, unknownValue } from "../../model/unknown.ts";
import { readEntries } from "../../yaml/read.ts";
import type { Change, Target } from "../context.ts";
import { folderOf, resolve } from "../paths.ts";
import type { Tree } from "../tree.ts";
import { withUnknowns } from "../unknowns.ts";
import { isInline, objectsAt, stringsAt } from "./references.ts";

/** Gives the documents of a file, named from some folder, or of text that stands in a path's place. */
export type Loader = (pathOrText: string) => readonly Json[];

function documentsIn(text: string): Json[] {
  return [...readEntries(asWritten(text))].map(({ value }) => value ?? null).filter((value) => value !== null);
}

export function loadersOf(tree: Tree): (folder: string) => Loader {
  const parse = memoised(documentsIn);
  const read = (file: string): readonly Json[] => {
    const objects = tree.objects(file);
    return objects.length > 0 ? objects : parse(tree.text(file) ?? "");
  };
  return (folder) => (given) => (isInline(given) ? parse(given) : read(resolve(folder, given)));
}

const TARGET_KEYS = ["group", "version", "kind", "name", "namespace", "labelSelector", "annotationSelector"] as const;

function targetOf(selector: Json | undefined): Target {
  return Object.fromEntries(
    TARGET_KEYS.flatMap((key) => {
      const value = stringAt(selector, key);
      return value ? [[key, value]] : [];
    }),
  );
}

/** A patch with no `target` is for the object that it names. */
function ownTarget(patch: JsonObject): Target {
  const { apiVersion, kind, name = "", namespace } = headerOf(patch);
  return { group: splitApiVersion(apiVersion).group || undefined, kind, name, namespace };
}

/** Where some settings, or one entry among them, are written. */
export interface Listing extends Pick<ChangeSource, "file" | "holder"> {
  readonly at: Path;
}

/** An entry of `patches`, as kustomize, Flux and Argo CD all spell it. */
export function patchChanges(entry: Json, load: Loader, listed?: Listing): Change[] {
  const given = typeof entry === "string" ? entry : (stringAt(entry, "path") ?? child(entry, "patch"));
  const documents = typeof given === "string" ? load(given) : [given ?? null];
  const selector = child(entry, "target");
  const renames = child(child(entry, "options"), "allowNameChange") === true || undefined;
  return documents.flatMap((document, ordinal): Change[] => {
    const source = listed && typeof given === "string" ? sourceOf(entry, given, listed, ordinal) : undefined;
    if (isList(document)) {
      const steps = document.filter(isObject).map(withUnknowns).map(withoutSecretStep);
      return selector ? [{ op: "json-patch", target: targetOf(selector), steps, source }] : [];
    }
    if (!isObject(document)) return [];
    const target = selector ? targetOf(selector) : ownTarget(document);
    return [{ op: "merge", target, patch: withoutSecrets(withUnknowns(document), target), renames, source }];
  });
}

function sourceOf(entry: Json, given: string, { file, holder, at }: Listing, ordinal: number): ChangeSource {
  if (!isInline(given)) return { file: resolve(folderOf(file), given), ordinal };
  return { file, holder, ordinal, inline: isObject(entry) ? [...at, "patch"] : at };
}

/** Contexts are cached, and so must hold no Secret's values. */
function withoutSecrets(patch: JsonObject, target: Target): JsonObject {
  if (patch.kind !== "Secret" && target.kind !== "Secret") return patch;
  const hidden = ["data", "stringData"].filter((key) => patch[key]).map((key) => [key, unknownValue()]);
  return { ...patch, ...Object.fromEntries(hidden) };
}

function withoutSecretStep(step: JsonObject): JsonObject {
  return /^\/(?:data|stringData)\b/.test(stringAt(step, "path") ?? "") ? { ...step, value: unknownValue() } : step;
}

/** The copied values are not followed: the fields that they land in become unknown. */
export function replacementChanges(entries: readonly JsonObject[], load: Loader): Change[] {
  const replacements = entries.flatMap((entry) => {
    const path = stringAt(entry, "path");
    return path ? load(path).flatMap((document) => (isList(document) ? document : [document])) : [entry];
  });
  return replacements
    .flatMap((replacement) => objectsAt(replacement, "targets"))
    .map((target) => {
      const fieldPaths = stringsAt(target, "fieldPaths");
      const paths = (fieldPaths.length > 0 ? fieldPaths : ["metadata.name"]).map(splitFieldPath);
      return {
        op: "obscure",
        target: targetOf(target.select),
        paths,
        create: child(target.options, "create") === true,
      };
    });
}

/** `spec.containers.[name=web].image`, `metadata.labels.[a.io/b]` or `data.app\.conf`. */
function splitFieldPath(path: string): string[] {
  const steps = path.match(/\[[^\]]*\]|(?:\\\.|[^.])+/g) ?? [];
  return steps.map((step) => (/^\[[^=]*\]$/.test(step) ? step.slice(1, -1) : step.replaceAll("\\.", ".")));
}

/** kustomize's field specs, such as `{kind: Rollout, path: spec/template/metadata/labels}`. */
export function fieldSpecChanges(specs: readonly JsonObject[]): Change[] {
  return specs.map((spec) => {
    const steps = (stringAt(spec, "path") ?? "").split(/(?<!\\)\//).filter(Boolean);
    const path = steps.map((step) => step.replace("[]", "").replaceAll("\\/", "/"));
    return { op: "obscure", target: targetOf(spec), paths: [path], create: spec.create === true };
  });
}
