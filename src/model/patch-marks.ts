import { type Path, startsWithPath } from "../base/json.ts";

/** Where a patch, or a setting of a kustomization, is written. */
export interface ChangeSource {
  readonly file: string;
  /** Its place among the documents that are not empty: of the file, or of the string at `inline`. */
  readonly ordinal: number;
  readonly inline?: Path;
  /** The place among the file's objects of the one that holds that string. Default: the first. */
  readonly holder?: number;
}

export interface PatchPlace extends ChangeSource {
  readonly path: Path;
  readonly part?: "key" | "value";
}

/** A part of an object that a change wrote. */
export interface Mark {
  /** In the object as it is sent. */
  readonly path: Path;
  readonly place: PatchPlace;
  /** A JSON patch spells the key in its step's `path`. */
  readonly keyAt?: Path;
  /** It only added to the written value, as a prefix does to a name. */
  readonly adds?: boolean;
}

/** What changes did to one place of an object. */
export interface Changed {
  /** Where its value is really written. */
  readonly writtenAt?: PatchPlace;
  /** A change to part of it. */
  readonly alteredAt?: PatchPlace;
}

/** The parts that rules compare across objects and containers. A patch of an image says nothing about a port. */
const COMPARED: ReadonlySet<string | number> = new Set(["ports", "labels", "selector"]);

/** The marks are in the order of their making, so the last one that fits counts. */
export function changedAt(marks: readonly Mark[], path: Path, part?: "key" | "value"): Changed {
  const owner = marks.findLast((mark) => !mark.adds && startsWithPath(path, mark.path));
  if (owner) {
    const rest = path.slice(owner.path.length);
    if (part === "key" && owner.keyAt && rest.length === 0) return { writtenAt: { ...owner.place, path: owner.keyAt } };
    return { writtenAt: { ...owner.place, path: [...owner.place.path, ...rest], part } };
  }
  const alters = (mark: Mark): boolean =>
    startsWithPath(mark.path, path) &&
    (mark.adds ? mark.path.length === path.length : path.length > 0 && mark.path.some((step) => COMPARED.has(step)));
  const alteredAt = marks.findLast(alters)?.place;
  return alteredAt ? { alteredAt } : {};
}
