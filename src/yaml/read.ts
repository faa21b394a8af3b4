import { addTo } from "../base/indexing.ts";
import { child, isList, type Json, type JsonObject } from "../base/json.ts";
import type { Span } from "../model/finding.ts";
import { type Dialect, inWordsFor } from "./dialect.ts";
import { type Document, jsonPiece, splitDocuments } from "./documents.ts";
import { type Complaint, type Flaw, lost, pastLimit, shiftedFlaw } from "./flaw.ts";
import { type LargeList, splitLargeList } from "./large-list.ts";
import { Lines, type Range, restOfLine } from "./lines.ts";
import { isListObject, itemComplaint, itemOf, listComplaint } from "./lists.ts";
import { type Reading, readPiece } from "./piece.ts";
import { Places } from "./places.ts";

export interface Problem extends Complaint {
  readonly span: Span;
  readonly related?: { span: Span; label: string }[];
}

/** The offsets are the document's or, in a List large enough to be read item by item, the item's. */
export interface Entry extends Range {
  readonly document: number;
  readonly item?: number;
  /** The kind of the List that it is an item of, where that matters: to kustomize. */
  readonly list?: string;
  /** The line of `start`. */
  readonly line: number;
  /** Undefined when it could not be read, or when the entry only carries problems. It may be a list or a scalar. */
  readonly value: Json | undefined;
  readonly problems: readonly Problem[];
}

interface File {
  readonly text: string;
  readonly lines: Lines;
  readonly places: Places;
  readonly dialect: Dialect;
}

/** A document and its place in the file. */
interface Numbered {
  readonly document: Document;
  readonly index: number;
  /** All the documents before it are empty. */
  readonly first: boolean;
}

const NO_PROBLEMS: readonly Problem[] = [];

/** What a program reads from a text: one entry for each document, or each item of a List. None for an empty document. */
export function* readEntries(text: string, dialect: Dialect = "kubectl"): Generator<Entry> {
  const file = { text, lines: Lines.of(text), places: new Places(text, dialect), dialect };
  let index = 0;
  let first = true;
  for (const document of splitDocuments(text)) {
    const place = { document, index: index++, first };
    const flaw = dialect === "kubectl" ? document.flaw : kustomizeFlaw(text, place);
    if (flaw) yield entryOf(file, place, { value: undefined, flaws: [flaw] });
    if (flaw?.outcome === "dropped") return;
    const large = splitLargeList(text, document);
    const shell = large && readShell(file, document, large);
    if (large && isListObject(shell?.value, dialect)) {
      first = false;
      yield* largeListEntries(file, place, large, { value: shell.value, flaws: shell.flaws });
      continue;
    }
    const { value, flaws } = readPiece(text, document, dialect);
    first &&= value === null;
    if (isListObject(value, dialect)) yield* listEntries(file, place, value, flaws);
    else if (value !== null || flaws.length > 0) yield entryOf(file, place, { value: value ?? undefined, flaws });
  }
}

/** kustomize has no streams of JSON objects. */
function kustomizeFlaw(text: string, { document, index }: Numbered): Flaw | undefined {
  const { start, json, flaw } = document;
  if (!json || index === 0) return flaw;
  if (text.startsWith("---", start)) return undefined;
  const message = "kustomize reads the first JSON object of a file, and ignores the rest";
  return lost(restOfLine(text, start), message, "put a line `---` between the objects");
}

function entryOf(file: File, place: Numbered, reading: Reading, item?: number, range: Range = place.document): Entry {
  const { value, flaws } = reading;
  const problems = flaws.length > 0 ? flaws.map((flaw) => problemOf(flaw, file)) : NO_PROBLEMS;
  const { start, end } = range;
  return { document: place.index, item, start, end, line: file.lines.lineAt(start), value, problems };
}

function problemOf(flaw: Flaw, { text, lines, dialect }: File): Problem {
  const { rule, outcome, severity, message, effect, help, path, cause, at, related } = flaw;
  const spanOf = ({ start, end }: Range): Span =>
    lines.spanOf({ start: Math.min(start, text.length), end: Math.min(end, text.length) });
  // Spelled out, since to spread is many times slower, and a file may have 200,000 of these.
  return {
    rule,
    outcome,
    severity,
    message: inWordsFor(dialect, message),
    effect,
    help: inWordsFor(dialect, help),
    path,
    cause,
    span: spanOf(at),
    related: related && [{ span: spanOf(related.at), label: related.label }],
  };
}

function placed(file: File, { index }: Numbered, complaint: Complaint | undefined, item?: number): Flaw[] {
  if (!complaint) return [];
  return [{ ...complaint, at: file.places.rangeOf({ document: index, item }, complaint.path ?? [], "key") }];
}

function* listEntries(file: File, place: Numbered, list: JsonObject, flaws: readonly Flaw[]): Generator<Entry> {
  const items = isList(list.items) ? list.items : [];
  const alone = items.length === 0 && isAlone(file.text, place);
  const own = placed(file, place, listComplaint(list, items.length, alone, file.dialect));
  const byItem = new Map<number, Flaw[]>();
  for (const flaw of flaws) {
    const [key, item, ...path] = flaw.path ?? [];
    if (key !== "items" || typeof item !== "number" || item >= items.length) own.push(flaw);
    else addTo(byItem, item, { ...flaw, path });
  }
  if (own.length > 0) yield entryOf(file, place, { value: undefined, flaws: own });
  for (const [item, value] of items.entries()) {
    yield itemEntry(file, place, list, { value, flaws: byItem.get(item) ?? [] }, item);
  }
}

function itemEntry(file: File, place: Numbered, list: JsonObject, read: Reading, item: number, range?: Range): Entry {
  const nested = placed(file, place, itemComplaint(read.value, file.dialect), item);
  const value = read.value === undefined || nested.length > 0 ? undefined : itemOf(list, read.value, file.dialect);
  const entry = entryOf(file, place, { value, flaws: [...read.flaws, ...nested] }, item, range);
  return file.dialect === "kubectl" ? entry : { ...entry, list: String(list.kind) };
}

function isAlone(text: string, { document, first }: Numbered): boolean {
  return first && !/^[ \t]*(?!#|---)\S/m.test(text.slice(document.end));
}

/** A large List without its items. */
function readShell({ text, dialect }: File, document: Document, { body }: LargeList): Reading {
  const head = text.slice(document.start, body.start);
  const source = head + text.slice(body.end, document.end);
  const { value, flaws } = readPiece(source, { start: 0, end: source.length, json: document.json }, dialect);
  const shiftOf = ({ at }: Flaw): number => (at.start < head.length ? document.start : body.end - head.length);
  return { value, flaws: flaws.map((flaw) => shiftedFlaw({ ...flaw, related: undefined }, shiftOf(flaw))) };
}

function* largeListEntries(
  file: File,
  place: Numbered,
  { items }: LargeList,
  shell: Reading & { value: JsonObject },
): Generator<Entry> {
  const own = [...shell.flaws, ...placed(file, place, listComplaint(shell.value, items.length, false, file.dialect))];
  if (own.length > 0) yield entryOf(file, place, { value: undefined, flaws: own });
  for (const [item, range] of items.entries()) {
    const reading = place.document.json ? readJsonItem(file, range) : readBlockItem(file, range);
    yield itemEntry(file, place, shell.value, reading, item, range);
  }
}

function readJsonItem({ text, dialect }: File, range: Range): Reading {
  return readPiece(text, jsonPiece(text, range.start) ?? { ...range, json: false }, dialect);
}

function readBlockItem({ text, dialect }: File, { start, end }: Range): Reading {
  const { value, flaws } = readPiece(text, { start, end, json: false }, dialect);
  const asSeenAlone = (flaw: Flaw): Flaw =>
    flaw.cause === "unknown-anchor"
      ? pastLimit(flaw.at, "in a List larger than the limit of 16 MiB, an alias cannot reach outside its item")
      : { ...flaw, path: flaw.path?.slice(1) };
  return { value: child(value, 0), flaws: flaws.map(asSeenAlone) };
}
