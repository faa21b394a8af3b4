import { UsageError } from "../base/errors.ts";
import { grouped } from "../base/indexing.ts";
import { jsonEquals } from "../base/json.ts";
import { describeObject } from "../model/object.ts";
import { newlineOf, type Range, restOfLine, startOfLine } from "../yaml/lines.ts";
import { readEntries } from "../yaml/read.ts";
import type { Part, Passage } from "./bundle.ts";

/** A file that holds these objects as they were written. They are all JSON, or all YAML. */
export function textOf(parts: readonly Part[]): string {
  const documents = Array.from(
    grouped(parts, ({ passage }) => passage),
    ([passage, members]) => {
      const whole = members.length === passage.objects;
      const document = framed(
        whole ? passage.text.slice(passage.start, passage.end) : cutList(passage, members),
        passage,
      );
      if (!whole) verify(document, members);
      return document;
    },
  );
  return documents.join("");
}

function framed(document: string, { json }: Passage): string {
  const newline = newlineOf(document);
  const opening = json || document.startsWith("---") ? "" : `---${newline}`;
  return `${opening}${document}${document.endsWith("\n") ? "" : newline}`;
}

/** A List with some of its items. The rest of it stays, since items may take their kind from it. */
function cutList({ text, start, end, json, places, objects }: Passage, kept: readonly Part[]): string {
  const placeOf = (item: number): ReturnType<typeof places.find> =>
    places.find({ document: kept[0]?.id.document ?? 0, item }, []);
  const items = Array.from({ length: objects }, (_none, item): Range => {
    const place = placeOf(item);
    return place ? { start: place.base + place.node.start, end: place.base + place.node.end } : { start, end: start };
  });
  const isFlow = json || placeOf(0)?.parent?.flow === true;
  const first = items[0]?.start ?? start;
  const cuts = isFlow
    ? [text.lastIndexOf("[", first) + 1, ...items.map((item) => item.end)]
    : [aboveItem(text, first), ...items.map((item) => afterLine(text, item.end))];
  const pieces = kept.map(({ id: { item = 0 } }) => text.slice(cuts[item], cuts[item + 1]));
  const body = isFlow ? pieces.map((piece) => piece.replace(/^((?:\s|#.*\n)*),/, "$1")).join(",") : pieces.join("");
  return text.slice(start, cuts[0]) + body + text.slice(cuts.at(-1), end);
}

/** Where a block list's first item begins, with its dash and the comments above it. */
function aboveItem(text: string, content: number): number {
  const lineAt = (offset: number): string => text.slice(offset, restOfLine(text, offset).end);
  const above = (offset: number): number => text.lastIndexOf("\n", offset - 2) + 1;
  let at = startOfLine(text, content);
  while (at > 0 && !/^ *-(?:\s|$)/.test(lineAt(at))) at = above(at);
  while (at > 1 && /^\s*(?:#|$)/.test(lineAt(above(at)))) at = above(at);
  return at;
}

function afterLine(text: string, offset: number): number {
  return text.indexOf("\n", offset - 1) + 1 || text.length;
}

/** An item may lean on another, which is now in a different file. */
function verify(document: string, parts: readonly Part[]): void {
  const read = Array.from(readEntries(document)).flatMap(({ value }) => (value === undefined ? [] : [value]));
  const changed = parts.find(({ value }, index) => !jsonEquals(value, read[index]));
  if (!changed) return;
  throw new UsageError(
    `${changed.where}: ${describeObject(changed.header)} cannot be taken out of this List as it is written, most likely for an alias to another item; write the items as separate documents`,
  );
}
