import { child, isList, isObject, type Json, jsonEquals, type Path } from "../../base/json.ts";
import { memoised } from "../../base/lazy.ts";
import { openSource, type Source } from "../../engine/locate.ts";
import { maskLine } from "../../engine/secrets.ts";
import type { Location, Span } from "../../model/finding.ts";
import type { ObjectId } from "../../model/object.ts";
import type { Place } from "../../model/report.ts";
import type { Tree } from "../../repo/tree.ts";
import { readEntries } from "../../yaml/read.ts";

export interface Written {
  readonly id: ObjectId;
  readonly value: Json;
}

/** What a place stands for in the output: the object's kind, and the path in it. */
interface Subject {
  readonly kind: string;
  readonly path: Path;
}

export function documentsIn(file: string, text: string): Written[] {
  return [...readEntries(text)].flatMap(({ document, item, value }) =>
    value === undefined ? [] : { id: { file, document, item }, value },
  );
}

/** The files that the output was made from, each parsed once. */
export class Sources {
  readonly documentsOf = memoised((file: string) => documentsIn(file, this.tree.text(file) ?? ""));
  private readonly opened = memoised((file: string): Source => openSource(file, this.tree.text(file) ?? ""));

  constructor(readonly tree: Tree) {}

  place(at: Location, subject: Subject): Place {
    return masked(this.opened(at.object.file).place(at, subject.kind), subject);
  }

  placeSpan(file: string, span: Span, subject: Subject): Place {
    return masked(this.opened(file).placeSpan(span, subject.kind, subject.path), subject);
  }

  /** Where settings hold this value under this key: in the first of the files that does, if it does so only once. */
  settingOf(files: readonly string[], path: Path, value: Json | undefined): Omit<Location, "part"> | undefined {
    const key = path.at(-1);
    if (value === undefined || key === undefined) return undefined;
    for (const file of files) {
      const [written] = this.documentsOf(file);
      const found = pathsTo(written?.value, key, value);
      const likeness = found.map((other) => sharedEnd(other, path));
      const best = found.filter((_other, index) => likeness[index] === Math.max(...likeness));
      if (written && best[0]) return best.length === 1 ? { object: written.id, path: best[0] } : undefined;
    }
    return undefined;
  }
}

/** A values file or a JSON patch does not show that its line ends up in a Secret. */
function masked(place: Place, { kind, path }: Subject): Place {
  return kind === "Secret" && place.excerpt ? { ...place, excerpt: maskLine(place.excerpt, kind, path) } : place;
}

function pathsTo(holder: Json | undefined, key: string | number, value: Json, path: Path = []): Path[] {
  const steps = isList(holder) ? [...holder.keys()] : isObject(holder) ? Object.keys(holder) : [];
  return steps.flatMap((step) => {
    const isSameKey = typeof key === "number" ? typeof step === "number" : step === key;
    const inner = child(holder, step);
    return isSameKey && jsonEquals(inner, value) ? [[...path, step]] : pathsTo(inner, key, value, [...path, step]);
  });
}

function sharedEnd(a: Path, b: Path): number {
  let count = 0;
  while (count < a.length && a.at(-1 - count) === b.at(-1 - count)) count++;
  return count;
}
