import { quoted } from "../../src/api/index.ts";
import type { Fault } from "./fault.ts";

/** A compound command that has begun, and the word that it needs next. */
interface Block {
  readonly word: string;
  readonly start: number;
  needs: string;
}

/** What the next word is. */
type Place = "command" | "argument" | "pattern";

/** Ends the scan. With no fault, the script has something on which shells differ, or that is not followed here. */
class Stop {
  constructor(readonly fault?: Fault) {}
}

const DEEPEST = 50;
const BEGINS = new Map([
  ["if", "then"],
  ["while", "do"],
  ["until", "do"],
  ["for", "do"],
  ["select", "do"],
  ["case", "esac"],
  ["{", "}"],
]);
/** What the open block must be waiting for, and what it needs afterwards. */
const CONTINUES = new Map<string, readonly [string, string?]>([
  ["then", ["then", "fi"]],
  ["elif", ["fi", "then"]],
  ["else", ["fi", "fi"]],
  ["do", ["do", "done"]],
  ...["fi", "done", "esac", "}"].map((word) => [word, [word]] as const),
]);
const NOT_FOLLOWED = new Set(["alias", "coproc"]);
const BLANKS = /(?:[ \t]|\\\n)*/y;
const COMMENT = /#[^\n]*/y;
const HERE_DOCUMENT = /<<(?!<)-?/y;
const REDIRECTION = /<<<|&>>?|[<>]&|>[>|]|[<>]/y;
const END_OF_BRANCH = /;;&?|;&/y;
const SEPARATOR = /[;&|]/y;
const LOOP_WITHOUT_LIST = /\w+[ \t]+(?=do\s)/y;
const END_OF_WORD = /[ \t\n;&|<>()]/;

/** Follows quotes, substitutions and compound commands, and nothing finer. */
class Scanner {
  private at = 0;
  private depth = 0;
  private readonly delimiters: string[] = [];

  constructor(private readonly text: string) {}

  /** To the end of the script, or to the `)` of the `(` at `opened`. An array and a glob hold words, and no commands. */
  list(opened?: number, hasCommands = true): void {
    const blocks: Block[] = [];
    let place = "command" as Place;
    if (++this.depth > DEEPEST) throw new Stop();
    for (this.take(BLANKS); this.at < this.text.length; this.take(BLANKS)) {
      const start = this.at;
      if (this.take(COMMENT)) continue;
      if (this.newline() || this.take(END_OF_BRANCH)) {
        if (place !== "pattern") place = this.text[start] === ";" ? "pattern" : "command";
        if (place === "pattern" && blocks.at(-1)?.word !== "case") throw new Stop();
      } else if (this.redirection()) place = "argument";
      else if (this.take(SEPARATOR)) place = place === "pattern" ? place : "command";
      else if (this.text[start] === "(") {
        if (place === "pattern" && !this.followsWord()) this.at++;
        else if (this.group() && place === "argument") place = "command";
      } else if (this.text[start] === ")") {
        this.at++;
        if (place === "pattern") place = "command";
        else if (opened === undefined) throw this.stop(start, 1, "this `)` closes nothing");
        else return this.end(blocks);
      } else {
        const word = this.word();
        const isReserved = place === "pattern" ? word === "esac" : place === "command" && hasCommands;
        if (isReserved) place = this.command(word, start, blocks);
      }
    }
    if (opened !== undefined) throw this.unclosed(opened, "(");
    this.end(blocks);
  }

  private end(blocks: readonly Block[]): void {
    const open = blocks.at(-1);
    if (open) throw this.lacks(open);
    this.depth--;
  }

  /** Takes the first word of a command, and says what comes after it. */
  private command(word: string, start: number, blocks: Block[]): Place {
    const open = blocks.at(-1);
    const [awaited, next] = CONTINUES.get(word) ?? [];
    const needs = BEGINS.get(word);
    // bash takes braces for the body of a `for`.
    if (NOT_FOLLOWED.has(word) || (word === "{" && open?.word === "for" && open.needs === "do")) throw new Stop();
    if (awaited) {
      if (!open) throw this.stop(start, word.length, `this ${quoted(word)} belongs to nothing`);
      if (open.needs !== awaited) throw this.lacks(open);
      if (next) open.needs = next;
      else blocks.pop();
      return "command";
    }
    if (needs) blocks.push({ word, start, needs });
    this.take(BLANKS);
    if (word === "for" || word === "select") return this.take(LOOP_WITHOUT_LIST) ? "command" : "argument";
    if (word === "case") return this.subject();
    if (word === "function") this.word();
    if (word === "[[") this.condition();
    return needs || ["!", "time", "function", "[["].includes(word) ? "command" : "argument";
  }

  private subject(): "pattern" {
    this.word();
    this.take(/\s*/y);
    if (this.word() !== "in") throw new Stop();
    return "pattern";
  }

  /** A regular expression in `[[ ]]` may hold any operator. */
  private condition(): void {
    do {
      this.take(/[\s;&|<>()]*/y);
      if (this.at >= this.text.length) throw new Stop();
    } while (this.word() !== "]]");
  }

  private followsWord(): boolean {
    return /[=@!?*+]/.test(this.text[this.at - 1] ?? "");
  }

  /** Takes what a `(` opens, and says whether a command may follow it. */
  private group(): boolean {
    const start = this.at;
    const isOfWord = this.followsWord();
    const isArgument = isOfWord || /[<>]/.test(this.text[start - 1] ?? "");
    if (this.text[start + 1] === "(") this.arithmetic();
    else {
      this.at++;
      this.list(start, !isOfWord);
    }
    // The word goes on, so a `#` here starts no comment.
    if (isArgument) this.word();
    return !isArgument;
  }

  private arithmetic(): void {
    let open = 0;
    do {
      const character = this.text[this.at++];
      // Two subshells begin in the same way.
      if (character === undefined || "'#\\".includes(character)) throw new Stop();
      if (character === "(" || character === ")") open += character === "(" ? 1 : -1;
    } while (open > 0);
  }

  private redirection(): boolean {
    if (!this.take(HERE_DOCUMENT)) return this.take(REDIRECTION);
    this.take(BLANKS);
    this.delimiters.push(this.word().replace(/["'\\]/g, ""));
    return true;
  }

  /** Also passes over the here-documents that the line began. */
  private newline(): boolean {
    if (!this.take(/\n/y)) return false;
    for (const delimiter of this.delimiters.splice(0)) {
      for (let line: string | undefined; line !== delimiter; ) {
        if (this.at >= this.text.length) throw new Stop();
        const start = this.at;
        this.take(/[^\n]*\n?/y);
        line = this.text.slice(start, this.at).replace(/^\t+|\n$/g, "");
      }
    }
    return true;
  }

  private word(): string {
    const start = this.at;
    while (this.at < this.text.length && !END_OF_WORD.test(this.text[this.at] ?? "")) this.piece(false);
    return this.text.slice(start, this.at);
  }

  /** One character of a word, or all that it opens. */
  private piece(isQuoted: boolean): void {
    const start = this.at++;
    const [character, next] = [this.text[start], this.text[this.at]];
    if (character === "\\") this.at++;
    else if (character === "`") this.through(start, "`", () => (this.at += this.text[this.at] === "\\" ? 2 : 1));
    else if (character === "$" && next === "(") this.substitution();
    else if (character === "$" && next === "{") this.parameter(isQuoted);
    else if (isQuoted) return;
    else if (character === '"') this.through(start, '"', () => this.piece(true));
    else if (character === "'") {
      this.through(start, "'", () => this.at++);
      // In `$'…'` only some shells let a backslash escape the quote.
      if (this.text[start - 1] === "$" && this.text[this.at - 2] === "\\") throw new Stop();
    }
  }

  private substitution(): void {
    if (this.text[this.at + 1] === "(") this.arithmetic();
    else this.list(this.at++);
  }

  private parameter(isQuoted: boolean): void {
    this.through(this.at++, "}", () => {
      if (isQuoted && this.text[this.at] === "'") throw new Stop();
      this.piece(false);
    });
  }

  private through(opened: number, closer: string, step: () => unknown): void {
    if (++this.depth > DEEPEST) throw new Stop();
    while (this.text[this.at] !== closer) {
      if (this.at >= this.text.length) throw this.unclosed(opened, this.text[opened] ?? "");
      step();
    }
    this.at++;
    this.depth--;
  }

  private take(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    const isThere = pattern.test(this.text);
    if (isThere) this.at = pattern.lastIndex;
    return isThere;
  }

  private lacks({ word, start, needs }: Block): Stop {
    return this.stop(start, word.length, `this ${quoted(word)} has no ${quoted(needs)}`);
  }

  private unclosed(start: number, opener: string): Stop {
    const name = opener === "`" ? "backtick" : "'\"".includes(opener) ? "quote" : quoted(opener);
    return this.stop(start, 1, `this ${name} is not closed`);
  }

  private stop(start: number, length: number, problem: string): Stop {
    return new Stop({ range: { start, end: start + length }, message: `the script does not parse: ${problem}` });
  }
}

/** The first place at which sh and bash both give up on a script. */
export function shellFault(script: string): Fault | undefined {
  try {
    new Scanner(script).list();
    return undefined;
  } catch (error) {
    if (error instanceof Stop) return error.fault;
    throw error;
  }
}
