import {
  child,
  isList,
  isObject,
  type Json,
  jsonEquals,
  listAt,
  type Path,
  stringAt,
  valueAt,
} from "../../base/json.ts";
import { pointerKeys } from "../../base/pointer.ts";
import type { Location } from "../../model/finding.ts";
import { type Header, headerOf } from "../../model/object.ts";
import type { Kustomization } from "../../repo/kustomize/kustomization.ts";
import { isInline } from "../../repo/kustomize/references.ts";
import { resolve } from "../../repo/paths.ts";
import { createLocator } from "../../yaml/locate.ts";
import type { Trace } from "./build.ts";
import { documentsIn, type Sources, type Written } from "./sources.ts";

/** The keys by which Kubernetes' lists are merged. */
const ITEM_KEYS = ["mountPath", "name", "containerPort", "port", "devicePath", "ip", "topologyKey", "type"];

/** Text that may have written a part of an object: its source document, a merge patch, or one step of a JSON patch. */
export interface Author {
  readonly value: Json;
  /** Where a JSON patch puts the value. */
  readonly pointer?: readonly string[];
  readonly kind?: string;
  readonly name?: string;
  locate(path: Path, part?: "key" | "value"): Location;
}

export function authorOf({ id, value }: Written): Author {
  return { value, locate: (path, part) => ({ object: id, path, part }) };
}

/** Of documents of the right kind, the one whose name is the most of the name that prefixes and suffixes made. */
export function sourceAmong(
  candidates: readonly Written[],
  { kind, name = "", namespace }: Header,
): Written | undefined {
  const likeness = ({ value }: Written): number => {
    const written = headerOf(value);
    const named = written.name !== undefined && name.includes(written.name) ? written.name.length * 2 : -2;
    return named + Number(written.namespace === namespace);
  };
  const ofKind = candidates.filter(({ value }) => headerOf(value).kind === kind);
  return ofKind.reduce((best, other) => (best && likeness(best) >= likeness(other) ? best : other), ofKind[0]);
}

/** The patches of a kustomization, the last to be applied first. */
export function patchesOf({ file, folder, value }: Kustomization, sources: Sources): Author[] {
  const authors = ["patchesStrategicMerge", "patches", "patchesJson6902"].flatMap((key) =>
    listAt(value, key).flatMap((entry, index) => {
      const text = stringAt(entry, "patch") ?? stringAt(entry, "path") ?? stringAt(entry) ?? "";
      const at = { object: { file, document: 0 }, path: isObject(entry) ? [key, index, "patch"] : [key, index] };
      const documents = isInline(text)
        ? inlineAuthors(text, at)
        : sources.documentsOf(resolve(folder, text)).map(authorOf);
      return documents.flatMap((document) => aimed(document, child(entry, "target")));
    }),
  );
  return authors.reverse();
}

function inlineAuthors(text: string, at: Location): Author[] {
  return documentsIn(at.object.file, text).map(({ id, value }) => ({
    value,
    locate: (path, part) => ({ ...at, inside: createLocator(text).spanOf({ object: id, path, part }) }),
  }));
}

/** A target's kind and name are patterns. Only a plain one rules an object out. */
function aimed(patch: Author, target: Json | undefined): Author[] {
  const plain = (key: string): string | undefined => /^[\w-]+$/.exec(stringAt(target, key) ?? "")?.[0];
  const { kind, name } = target ? { kind: plain("kind"), name: plain("name") } : headerOf(patch.value);
  if (!isList(patch.value)) return [{ ...patch, kind, name }];
  return patch.value.flatMap((step, index): Author[] => {
    const value = child(step, "value");
    const written = stringAt(step, "path");
    if (value === undefined || written === undefined || stringAt(step, "op") === "test") return [];
    const pointer = pointerKeys(written);
    const locate: Author["locate"] = (path, part) =>
      patch.locate(
        path.length === 0 && part === "key" ? [index, "path"] : [index, "value", ...path],
        path.length ? part : undefined,
      );
    return [{ value, pointer, kind, name, locate }];
  });
}

interface Claim {
  readonly author: Author;
  /** In the author's text. */
  readonly path: Path;
  /** How many steps of the rendered path that covers. */
  readonly depth: number;
  /** What it holds there is what was rendered. */
  readonly agrees: boolean;
}

/** Follows a path of the rendered object through an author's text, where list items may have other positions. */
function claimOf(author: Author, object: Json, path: Path): Claim | undefined {
  const { pointer = [] } = author;
  const fits = (key: string, index: number): boolean =>
    typeof path[index] === "number" ? /^(?:-|\d+)$/.test(key) : key === path[index];
  if (!pointer.every(fits)) return undefined;
  let [written, rendered] = [author.value, valueAt(object, path.slice(0, pointer.length))];
  const own: (string | number)[] = [];
  for (const step of path.slice(pointer.length)) {
    const next = child(rendered, step);
    const found = typeof step === "number" ? positionOf(next, listAt(written), step, listAt(rendered)) : step;
    const inner = child(written, found);
    if (inner === undefined) break;
    own.push(found);
    [written, rendered] = [inner, next];
  }
  const agrees = typeof written === "object" ? typeof rendered === "object" : jsonEquals(written, rendered);
  return { author, path: own, depth: pointer.length + own.length, agrees };
}

function positionOf(
  item: Json | undefined,
  written: readonly Json[],
  index: number,
  rendered: readonly Json[],
): number {
  const key = ITEM_KEYS.find((name) => child(item, name) !== undefined);
  const isSame = (other: Json | undefined): boolean =>
    key ? jsonEquals(child(other, key), child(item, key)) : jsonEquals(other, item);
  if (isSame(written[index])) return index;
  const found = written.findIndex(isSame);
  // An item that was renamed, as a volume's ConfigMap is, keeps its position.
  return found < 0 && written.length === rendered.length && !rendered.some((other) => jsonEquals(other, written[index]))
    ? index
    : found;
}

interface Lineage {
  readonly object: Json;
  /** Its source document, or the generator that made it. */
  readonly source: Author;
  /** A generator's entry stands for all of the object. */
  readonly isGenerated: boolean;
  readonly patches: readonly Author[];
  /** The kustomizations, outermost first. */
  readonly settings: readonly string[];
}

/** Finds who wrote a path of a rendered object: its source, or else a patch, or else a kustomization. */
export function traceKustomized(lineage: Lineage, sources: Sources, path: Path, part?: "key" | "value"): Trace {
  const { object, source, patches, settings } = lineage;
  const { kind, name = "" } = headerOf(object);
  const subject = { kind, path };
  const applied = patches.filter((patch) => (patch.kind ?? kind) === kind && name.includes(patch.name ?? ""));
  const own = lineage.isGenerated ? undefined : claimOf(source, object, path);
  const claims = [own, ...applied.map((patch) => claimOf(patch, object, path))].filter((claim) => claim !== undefined);
  const placeOf = (claim: Claim): Trace["place"] =>
    sources.place(claim.author.locate(claim.path, claim.depth === path.length ? part : "key"), subject);

  const exact = claims.find(({ depth, agrees }) => depth === path.length && agrees);
  if (exact) return { place: placeOf(exact), exact: true };
  const setting = sources.settingOf(settings, path, valueAt(object, path));
  // A name that a prefix made too long is still best shown at the name.
  if (setting && path.join(".") !== "metadata.name")
    return { place: sources.place({ ...setting, part }, subject), exact: true };
  const nearest = claims.reduce((best, claim) => (claim.depth > (best?.depth ?? 1) ? claim : best), own);
  return { place: nearest ? placeOf(nearest) : sources.place(source.locate([]), subject), exact: false };
}
