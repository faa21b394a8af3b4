import { type JsonObject, type Path, valueAt } from "../base/json.ts";
import type { Location, Span } from "../model/finding.ts";
import type { Unit } from "../model/unit.ts";
import { unitsReading } from "../run/findings.ts";
import type { Project } from "../run/project.ts";
import { createLocator } from "../yaml/locate.ts";
import type { Cursor } from "./cursor.ts";

/** What a question about a place in a file is answered from. */
export interface Scene {
  /** Throws under a faulty config. */
  readonly project: () => Project;
  readonly file: string;
  readonly text: string;
  readonly offset: number;
  readonly cursor: Cursor;
  /** Asks a question of the repository as it would be with other text in the file. */
  readonly supposing: <T>(text: string, ask: () => T) => T;
}

/** A place to jump to. */
export interface Destination extends Span {
  readonly file: string;
}

export function unitsOf({ project, file }: Scene): Unit[] {
  return unitsReading(project(), [file]);
}

export function topOf(file: string): Destination {
  return { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
}

/** Where a field is written. Nothing when that is outside the repository. */
export function destinationOf(project: Project, location: Location): Destination[] {
  const { tree } = project;
  const at = project.writerOf(location);
  const { file } = at.object;
  if (tree.leadsOutside(file) || tree.text(file) === undefined) return [];
  return [
    { file, ...(at.span ?? tree.memo.get("locator", file, () => createLocator(tree.text(file) ?? "")).spanOf(at)) },
  ];
}

/** Whether a field of a built object is written in the cursor's document. */
export function isWrittenHere({ project, file, cursor }: Scene, location: Location): boolean {
  const { object } = project().writerOf(location);
  return object.file === file && object.document === cursor.document;
}

/** The longest start of a path that an object has. */
export function presentPart(object: JsonObject, path: Path): Path {
  const absent = path.findIndex((_, index) => valueAt(object, path.slice(0, index + 1)) === undefined);
  return absent < 0 ? path : path.slice(0, absent);
}
