import type { JsonObject, Path } from "../base/json.ts";
import type { Location, Reported } from "./finding.ts";
import { headerOf, type Named, type ObjectId } from "./object.ts";
import type { DeclaredRelease } from "./release.ts";

/** Something about a built object that cannot be known. The value at `path` is an unknown value. */
export interface Gap {
  /** Empty when anything about the object may differ, which is then checked for types and unknown fields only. */
  readonly path: Path;
  readonly part?: "key";
  /** `patch`: it is a patch, or part of an object, and is never sent. `expected`: see `Expectation`. */
  readonly reason: "variable" | "encrypted" | "remote" | "plugin" | "template" | "patch" | "expected";
  /** Never quotes a Secret's value. */
  readonly message: string;
}

/** Where a field is written. */
export interface Writing extends Location {
  /** The text there is the field itself, as in a resource or a merge patch, so a fix may edit it. */
  readonly isVerbatim?: boolean;
  /** The file whose text the field holds. */
  readonly textOf?: string;
  /** Where a template took the value from. */
  readonly from?: Location;
  /** The template that wrote the field, when the repository lacks it and this place stands in. */
  readonly template?: string;
}

/**
 * Says where one change wrote a field of its result. It is asked only about findings that are shown, so it may be slow.
 * Nothing for a change that nobody wrote, such as turning an annotation into a string.
 */
export type Writer = (path: Path, part?: "key" | "value") => Writing | undefined;

/** The writer of such a change. */
export const NOBODY: Writer = () => undefined;

/**
 * An object on its way to a cluster, with every earlier form of it. Values are never changed in place: a change copies
 * the way down to what it sets, and shares the rest, which is how `trace` tells what it did.
 */
export interface Built {
  readonly value: JsonObject;
  /** The document that first gives it: a resource, or the kustomization that generates it. */
  readonly id: ObjectId;
  /** Before the last change. */
  readonly previous?: Built;
  /** Of the last change or, with no `previous`, of the whole. Default: the document `id`, field for field. */
  readonly writer?: Writer;
  /** The last change only added to what was written, as a prefix does to a name or a variable to a string. */
  readonly adds?: boolean;
  /** Their paths are those of `value`, so a gap within an object is added after the last change. */
  readonly gaps?: readonly Gap[];
}

/** What a builder makes of a unit. Its findings name places in files, or in a declaration. */
export interface Build {
  /** In the order in which they are sent. A plain file is read as this is, so that a large one is never held whole. */
  readonly objects: Iterable<Built>;
  /** Whole once `objects` has been read to its end, as `skipped` is. */
  readonly findings: readonly Reported[];
  /** The files that it left unread, each with the reason. */
  readonly skipped?: ReadonlyMap<string, string>;
  /** False when the cluster gets objects that are not among these. */
  readonly isComplete: boolean;
  /** The real program would fail, and apply nothing. `objects` is then what could be built all the same. */
  readonly fails?: boolean;
  /** Nothing fills in placeholders or decrypts afterwards, beyond what its gaps say. */
  readonly isFinal?: boolean;
  /** kustomize made the objects, and has refused any that come twice or have no name. */
  readonly isKustomized?: boolean;
  /** The files in a chart's `crds/` folders, which Helm installs first. In an archive, their objects' `idText`. */
  readonly crdFiles?: readonly string[];
  /** The charts that it installs by itself, whether or not they are at hand. */
  readonly releases?: readonly DeclaredRelease[];
  /** Each time that kustomize tried a patch's `target`. */
  readonly uses?: readonly Use[];
}

/** One application of a patch's `target` or of an `images` entry. A Component's may match in another overlay. */
export interface Use {
  readonly at: Location;
  /** What to report if it matches in no build. Absent when it matched here, or may have. */
  readonly idle?: Reported;
}

export interface WholeBuild extends Build {
  readonly objects: readonly Built[];
}

/** The object after one more change. The same object when the value is. */
export function revise(object: Built, value: JsonObject, writer: Writer, adds?: boolean): Built {
  return value === object.value ? object : { value, id: object.id, previous: object, writer, adds, gaps: object.gaps };
}

/** `value` has the unknown values in it. They stay the work of whoever wrote those fields. */
export function withGaps(object: Built, gaps: readonly Gap[], value = object.value): Built {
  return { ...revise(object, value, NOBODY, true), gaps: [...(object.gaps ?? []), ...gaps] };
}

/** The gap that covers all of an object, if there is one. */
export function wholeGap({ gaps }: Built): Gap | undefined {
  return gaps?.find(({ path }) => path.length === 0);
}

/** Every form that an object has had, the last one first. */
export function* formsOf(object: Built): Generator<Built> {
  for (let form: Built | undefined = object; form; form = form.previous) yield form;
}

export function firstForm(object: Built): Built {
  let form = object;
  while (form.previous) form = form.previous;
  return form;
}

/** The names and namespaces that an object had before its present ones, the last first. */
export function formerNames(object: Built): Named[] | undefined {
  if (!object.previous) return undefined;
  const names: Named[] = [];
  let later = headerOf(object.value);
  for (const { value } of formsOf(object.previous)) {
    const header = headerOf(value);
    const { name, namespace } = header;
    if (name !== later.name || namespace !== later.namespace) names.push({ name, namespace });
    later = header;
  }
  return names.length > 0 ? names : undefined;
}
