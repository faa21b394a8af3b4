import type { Condition, Form, Target } from "../analysis-types.ts";
import { not } from "../conditions.ts";
import { type Cursor, cursorAt, endLine, HOLE, type Hole, IN_TEXT, meet, type Spot, START } from "./cursor.ts";
import type { Heap } from "./heap.ts";
import { type Box, guardOf, type Input, isData, isText, type Term, type Value } from "./terms.ts";

export interface Sighting {
  readonly input: Input;
  readonly form: Form;
  readonly to?: Target;
  readonly except?: readonly string[];
  readonly guards: readonly Condition[];
}

export interface Sink {
  readonly heap: Heap;
  note(sighting: Sighting): void;
}

/** How the text at hand is being written. */
interface Pen {
  readonly sink: Sink;
  readonly guards: readonly Condition[];
  readonly margin: string;
  /** The boxes that are being written, since one may hold itself. */
  readonly within: readonly Box[];
}

/** One way through the branches of the line at hand. */
interface Way {
  readonly cursor: Cursor;
  readonly skipsSpace?: boolean;
}

const MOST_WAYS = 6;
const DEEPEST_BOX = 12;

const guarded = (pen: Pen, ...guards: Condition[]): Pen => ({ ...pen, guards: [...pen.guards, ...guards] });

const doubting = (pen: Pen, value: Value): Pen => (value.isUnsure ? guarded(pen, guardOf(value)) : pen);

function placeBox(pen: Pen, box: Box, to: Target, except: readonly string[]): void {
  if (pen.within.includes(box) || pen.within.length > DEEPEST_BOX || box.isContext) return;
  const inner = { ...(box.changed ? guarded(pen, null) : pen), within: [...pen.within, box] };
  const into = (step: string | number): Target => ({ ...to, path: [...to.path, step], shape: undefined });
  const own = box.isList ? [] : [...(box.omitted ?? []), ...box.fields.keys()];
  place(inner, box.layers, to, [...except, ...own]);
  if (box.source && !box.isPart) layOut(guarded(inner, null), box.source, cursorAt(to));
  if (to.shape === (box.isList ? "map" : "list")) return;
  for (const [key, value] of box.fields) if (!except.includes(key)) place(inner, value, into(box.isList ? 0 : key), []);
  if (box.isList) place(inner, box.rest, into(0), []);
}

/** Notes where the parts of a serialized value land. */
function place(outer: Pen, value: Value, to: Target, except: readonly string[]): void {
  if (value.isAstray) return;
  const pen = doubting(outer, value);
  for (const term of value.terms) {
    pen.sink.heap.spend();
    if (term.type === "input") pen.sink.note({ input: term, form: "yaml", to, except, guards: pen.guards });
    else if (term.type === "box") placeBox(pen, term, to, except);
    else if (isText(term)) layOut(pen, { terms: [term] }, IN_TEXT);
  }
}

function noteHole(pen: Pen, { value, isSerialized, guards }: Hole, { form, targets }: Spot): void {
  if (isSerialized) {
    if (form === "plain" || form === "alone")
      for (const to of targets) place({ ...pen, guards, margin: "" }, value, to, []);
    return;
  }
  if (form === "alone") return;
  for (const input of value.terms) if (input.type === "input") pen.sink.note({ input, form, to: targets[0], guards });
}

function endWays(pen: Pen, ways: readonly Way[]): Cursor {
  const cursors = ways.map(({ cursor }) => {
    pen.sink.heap.spend();
    const { next, spot } = endLine(cursor);
    if (spot) for (const hole of cursor.holes) noteHole(pen, hole, spot);
    return next;
  });
  return cursors.reduce(meet);
}

function writeText(pen: Pen, before: readonly Way[], text: string, hole?: Hole): readonly Way[] {
  const skipsSpace = before.every((way) => way.skipsSpace);
  const shown = skipsSpace ? text.trimStart() : text;
  if (shown === "") return before;
  const [first = "", ...lines] = shown.split(/\r?\n/);
  let ways: readonly Way[] = before.map(({ cursor }) => ({
    cursor: { ...cursor, line: cursor.line + first, holes: hole ? [...cursor.holes, hole] : cursor.holes },
  }));
  for (const line of lines) ways = [{ cursor: { ...endWays(pen, ways), line: pen.margin + line } }];
  return ways;
}

function writeEither(ways: readonly (readonly Way[])[]): readonly Way[] {
  return [...new Set(ways.flat())].slice(0, MOST_WAYS);
}

function writeTerm(pen: Pen, ways: readonly Way[], term: Term): readonly Way[] {
  pen.sink.heap.spend();
  switch (term.type) {
    case "constant":
      return writeText(pen, ways, String(term.value ?? ""));
    case "joined":
      return term.parts.reduce((before, part) => write(pen, before, part), ways);
    case "choice": {
      const [then, otherwise] = term.parts;
      return writeEither([
        write(guarded(pen, term.condition), ways, then),
        write(guarded(pen, not(term.condition)), ways, otherwise),
      ]);
    }
    case "indented": {
      const margin = " ".repeat(term.by);
      return write({ ...pen, margin: pen.margin + margin }, writeText(pen, ways, margin), term.parts[0]);
    }
    case "trimmed": {
      const after = write(
        pen,
        ways.map((way) => ({ ...way, skipsSpace: true })),
        term.parts[0],
      );
      return after.map(({ cursor }) => ({ cursor }));
    }
    case "quoted":
      return writeQuoted(pen, ways, term.parts[0]);
    case "serialized":
      return writeText(pen, ways, HOLE, { value: term.parts[0], isSerialized: true, guards: pen.guards });
    default:
      return writeText(pen, ways, HOLE, { value: { terms: [term] }, isSerialized: false, guards: pen.guards });
  }
}

function writeQuoted(pen: Pen, ways: readonly Way[], value: Value): readonly Way[] {
  if (value.terms.some(isText)) layOut(pen, { ...value, terms: value.terms.filter(isText) }, IN_TEXT);
  const { guards } = doubting(pen, value);
  return writeText(pen, ways, `"${HOLE}"`, { value, isSerialized: false, guards });
}

function write(outer: Pen, ways: readonly Way[], value: Value): readonly Way[] {
  const pen = doubting(outer, value);
  const terms = [...value.terms].sort((a, b) => Number(isData(b)) - Number(isData(a)));
  return terms.length === 0 ? ways : writeEither(terms.map((term) => writeTerm(pen, ways, term)));
}

function layOut(pen: Pen, text: Value, cursor: Cursor): void {
  endWays(pen, write({ ...pen, margin: "" }, [{ cursor }], text));
}

/** Follows the indentation of a template's output, to learn the field in which each value is printed. */
export function noteUses(sink: Sink, output: Value): void {
  layOut({ sink, guards: [], margin: "", within: [] }, output, START);
}
