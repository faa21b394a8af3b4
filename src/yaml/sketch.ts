import type { Path } from "../base/json.ts";
import { splitDocuments } from "./documents.ts";
import { type Range, restOfLine } from "./lines.ts";

/** A key or a scalar, without its quotes. */
export interface Word extends Range {
  /** A key's path ends in that key. */
  readonly path: Path;
  readonly part: "key" | "value";
  readonly text: string;
  /** `bare`: a key that has no colon yet. `block`: the lines of a block scalar. */
  readonly form?: "bare" | "block" | "quoted";
  readonly inFlow?: boolean;
}

/** What must be added at an offset for the text to parse. */
export interface Lack {
  readonly at: number;
  readonly text: string;
}

export interface Sketch {
  readonly words: readonly Word[];
  readonly lacks: readonly Lack[];
}

/** An open map or list. */
interface Frame {
  readonly indent: number;
  step: string | number;
  /** Its present entry has a value on the same line, so deeper lines only go on with that. */
  isFilled?: boolean;
  /** The end of a lone word, which is a key without a colon if another key follows it. */
  loneWord?: number;
}

const DEEPEST = 200;
const KEY = /^(?:"[^"]*"|'[^']*'|[^\s"'[{#|>].*?)(?=[ \t]{0,40}:(?:\s|$))/;
const PROPERTIES = /^[ \t]*(?:[&!]\S*[ \t]*)*/;
const QUOTED = /^(?:"((?:[^"\\]|\\.)*)("?)|'((?:[^']|'')*)('?))/;
const FLOW_TOKEN =
  /\s+|#.*|"(?:[^"\\\r\n]|\\.)*"?|'(?:[^'\r\n]|'')*'?|[{}[\],:]|(?:[^\s,{}[\]:]|:(?=[^\s,{}[\]])| (?=[^\s#:,}\]]))+/y;

/**
 * The keys and scalars of one document, told from indentation and brackets alone. It never fails, so it can say where a
 * cursor is in text that no parser would take.
 */
export function sketchOf(text: string, range: Range): Sketch {
  const sketcher = new Sketcher(text, range.end);
  for (let at = range.start + Number(text[range.start] === "\uFEFF"); at < range.end; ) at = sketcher.line(at) + 1;
  return sketcher;
}

export function sketchesOf(text: string): Sketch[] {
  return Array.from(splitDocuments(text), (document) => sketchOf(text, document));
}

class Sketcher implements Sketch {
  readonly words: Word[] = [];
  readonly lacks: Lack[] = [];
  private readonly frames: Frame[] = [];

  constructor(
    private readonly text: string,
    private readonly end: number,
  ) {}

  /** Reads the line that starts here, and those that belong to its value. Gives their end. */
  line(start: number): number {
    const { frames } = this;
    const end = Math.min(restOfLine(this.text, start).end, this.end);
    const line = this.text.slice(start, end);
    let column = line.search(/\S/);
    if (column < 0 || line[column] === "#" || /^(?:%|---|\.\.\.)|^\s*\{\{/.test(line)) return end;
    while ((frames.at(-1)?.indent ?? -1) > column) frames.pop();
    const holder = frames.at(-1);
    if (holder?.isFilled && holder.indent < column) return end;
    let isItem = false;
    for (; /^-(?:\s|$)/.test(line.slice(column, column + 2)) && frames.length < DEEPEST; isItem = true) {
      const top = frames.at(-1);
      const isNext = top?.indent === column && typeof top.step === "number";
      if (isNext) frames.pop();
      frames.push({ indent: column, step: isNext ? Number(top.step) + 1 : 0 });
      column += 1 + lengthOf(PROPERTIES, line.slice(column + 1));
    }
    const rest = line.slice(column);
    const key = KEY.exec(rest)?.[0];
    if (frames.length >= DEEPEST || rest === "" || rest[0] === "#") return end;
    if (key !== undefined && !/\s#/.test(key)) {
      this.key(start + column, key, column);
      return this.value(start + column + rest.indexOf(":", key.length) + 1, end);
    }
    if (isItem || /^[[{|>"'&!*]/.test(rest)) return this.value(start + column, end);
    this.key(start + column, plain(rest), column, "bare");
    return end;
  }

  private key(start: number, written: string, indent: number, form?: "bare"): void {
    const { frames } = this;
    if (frames.at(-1)?.indent === indent && typeof frames.at(-1)?.step === "number") frames.pop();
    const top = frames.at(-1);
    if (top?.loneWord !== undefined) this.lacks.push({ at: top.loneWord, text: ":" });
    if (top) top.loneWord = undefined;
    const hasSibling = top?.indent === indent;
    if (hasSibling) frames.pop();
    const scalar = scalarOf(written, start);
    if (form && hasSibling) this.lacks.push({ at: scalar.end, text: ":" });
    frames.push({ indent, step: scalar.text, loneWord: form && !hasSibling ? scalar.end : undefined });
    this.words.push({ ...scalar, form: form ?? scalar.form, path: this.path(), part: "key" });
  }

  private value(from: number, end: number): number {
    const start = from + lengthOf(PROPERTIES, this.text.slice(from, end));
    const rest = this.text.slice(start, end);
    const top = this.frames.at(-1);
    if (rest === "" || rest[0] === "#") return end;
    if (/^(?:\[|\{(?!\{))/.test(rest)) return this.flow(start, this.endOfDeeper(end, /^[}\]]/));
    if (/^[|>]/.test(rest)) {
      const body = { start: Math.min(end + 1, this.end), end: this.endOfDeeper(end) };
      this.words.push({ ...body, text: "", form: "block", path: this.path(), part: "value" });
      return body.end;
    }
    const quoted = QUOTED.exec(rest);
    const scalar = scalarOf(quoted?.[0] ?? plain(rest), start);
    this.words.push({ ...scalar, path: this.path(), part: "value" });
    const isOpen = quoted && !(quoted[2] || quoted[4]);
    if (isOpen && !this.text.slice(end, this.endOfDeeper(end)).includes(rest.charAt(0))) {
      this.lacks.push({ at: end, text: rest.charAt(0) });
    }
    if (top && typeof top.step === "number" && !quoted) top.loneWord = scalar.end;
    else if (top) top.isFilled = true;
    return end;
  }

  private flow(start: number, limit: number): number {
    const open: (Frame & { closer: string })[] = [];
    let [at, last] = [start, start];
    do {
      FLOW_TOKEN.lastIndex = at;
      const token = FLOW_TOKEN.exec(this.text)?.[0] ?? " ";
      const top = open.at(-1);
      if (token === "{") open.push({ indent: 0, step: "", closer: "}" });
      else if (token === "[") open.push({ indent: 0, step: 0, closer: "]" });
      else if (token === "}" || token === "]") open.pop();
      else if (top && token === ":") top.isFilled = true;
      else if (top && token === ",") {
        top.step = typeof top.step === "number" ? top.step + 1 : "";
        top.isFilled = false;
      } else if (top && !/^[\s#&!]/.test(token)) {
        const scalar = scalarOf(token, at);
        const isKey = top.closer === "}" && !top.isFilled;
        if (isKey) top.step = scalar.text;
        const isBare = isKey && !scalar.form && !/^\s*:/.test(this.text.slice(scalar.end, scalar.end + 8));
        const path = [...this.path(), ...open.map(({ step }) => step)];
        const form = isBare ? "bare" : scalar.form;
        this.words.push({ ...scalar, form, path, part: isKey ? "key" : "value", inFlow: true });
      }
      at += token.length;
      if (!/^[\s#]/.test(token)) last = at;
    } while (open.length > 0 && open.length < DEEPEST && at < limit);
    if (open.length > 0) this.lacks.push({ at: last, text: open.reduce((all, { closer }) => closer + all, "") });
    return restOfLine(this.text, last).end;
  }

  /** The end of the lines that follow one, and are blank or lie deeper than the open map or list. */
  private endOfDeeper(lineEnd: number, goesOn?: RegExp): number {
    const indent = this.frames.at(-1)?.indent ?? -1;
    let end = lineEnd;
    while (end < this.end) {
      const next = restOfLine(this.text, end + 1);
      const line = this.text.slice(next.start, next.end);
      const column = line.search(/\S/);
      if (column >= 0 && column <= indent && !goesOn?.test(line.slice(column))) break;
      end = next.end;
    }
    return Math.min(end, this.end);
  }

  private path(): Path {
    return this.frames.map(({ step }) => step);
  }
}

function lengthOf(pattern: RegExp, text: string): number {
  return pattern.exec(text)?.[0].length ?? 0;
}

function plain(rest: string): string {
  return rest.replace(/\s#.*/, "").trimEnd();
}

function scalarOf(written: string, start: number): Pick<Word, "start" | "end" | "text" | "form"> {
  const quoted = QUOTED.exec(written);
  if (!quoted) return { start, end: start + written.length, text: written };
  const text = quoted[1] ?? quoted[3] ?? "";
  return { start: start + 1, end: start + 1 + text.length, text, form: "quoted" };
}
