import { type Path, startsWithPath } from "../base/json.ts";
import { splitDocuments } from "../yaml/documents.ts";
import type { Range } from "../yaml/lines.ts";
import { sketchOf, type Word } from "../yaml/sketch.ts";

/** Stands where nothing is typed yet, so that the place has a path. */
const CARET = "\uE000";

/** The word at a place in a file. */
export interface Cursor extends Word {
  /** The document's place in the file, from 0. */
  readonly document: number;
  /** All the words of its document. */
  readonly words: readonly Word[];
  /** For YAML within a block scalar, as an inline patch: the cursor on that scalar. */
  readonly outer?: Cursor;
}

export function cursorAt(text: string, offset: number): Cursor | undefined {
  const written = wordAt(text, offset);
  if (written && written.form !== "block") return written;
  const blank = wordAt(text.slice(0, offset) + CARET + text.slice(offset), offset);
  return blank?.text === CARET ? { ...blank, text: "", end: offset } : written;
}

function wordAt(text: string, offset: number): Cursor | undefined {
  let document = 0;
  for (const range of splitDocuments(text)) {
    if (range.start <= offset && (offset < range.end || range.end === text.length)) {
      return wordIn(text, range, offset, document);
    }
    document++;
  }
  return undefined;
}

function wordIn(text: string, range: Range, offset: number, document: number, outer?: Cursor): Cursor | undefined {
  const { words } = sketchOf(text, range);
  const word = words.find(({ start, end }) => start <= offset && offset <= end);
  const cursor = word && { ...word, document, words, outer };
  if (cursor?.form !== "block" || outer || !holdsYaml(cursor.path)) return cursor;
  return wordIn(text, cursor, offset, document, cursor) ?? cursor;
}

function holdsYaml(path: Path): boolean {
  return path.at(-1) === "patch" || path[0] === "patchesStrategicMerge" || path.slice(-2).join() === "helm,values";
}

export function isAt(word: Pick<Word, "path">, path: Path): boolean {
  return word.path.length === path.length && startsWithPath(word.path, path);
}

/** The scalar that is written at a path of the cursor's document. */
export function textAt({ words }: Pick<Cursor, "words">, ...path: Path): string | undefined {
  const text = words.find((word) => word.part === "value" && isAt(word, path))?.text;
  return text === CARET ? undefined : text;
}

/** The keys of a map, but for the one at the cursor. */
export function keysAt({ words, start }: Cursor, path: Path): string[] {
  const isKey = (word: Word): boolean =>
    word.part === "key" && word.path.length === path.length + 1 && startsWithPath(word.path, path);
  return words.flatMap((word) => (isKey(word) && word.start !== start ? word.text : []));
}

/** A path as `spec.ports.*.name`, to match it against a pattern. */
export function dotted(path: Path): string {
  return path.map((step) => (typeof step === "number" ? "*" : step)).join(".");
}
