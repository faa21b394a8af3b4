import { Refusal } from "./syntax.ts";
import { type Delimiters, type Token, tokensOf } from "./tokens.ts";

const MAX_DEPTH = 200;

export const KEYWORDS = new Set("block break continue define else end if nil range template with".split(" "));

/** The parser's place in a template. */
export class Reader {
  /** The variables in scope. */
  variables = ["$"];
  loops = 0;
  /** Where the last token that was taken ends. */
  end = 0;
  readonly knowsFunction: (name: string) => boolean;
  private depth = 0;
  private readonly ahead: Token[] = [];
  private readonly tokens: Iterator<Token, void>;
  private readonly eof: Token;

  constructor(text: string, delimiters: Delimiters, knowsFunction: (name: string) => boolean) {
    this.tokens = tokensOf(text, delimiters);
    this.eof = { kind: "eof", text: "", start: text.length, end: text.length, followsSpace: false };
    this.knowsFunction = knowsFunction;
  }

  peek(distance = 0): Token {
    while (this.ahead.length <= distance) this.ahead.push(this.tokens.next().value ?? this.eof);
    return this.ahead[distance] ?? this.eof;
  }

  take(): Token {
    const token = this.peek();
    this.ahead.shift();
    this.end = token.end;
    return token;
  }

  close(context: string): void {
    if (this.peek().kind !== "close") throw this.unexpected(context);
    this.take();
  }

  unexpected(context: string): Refusal {
    const token = this.peek();
    const cut = token.text.length > 10 ? "..." : "";
    const shown =
      KEYWORDS.has(token.text) || token.text === "."
        ? `<${token.text}>`
        : JSON.stringify(token.text.slice(0, 10)) + cut;
    return new Refusal(token, `unexpected ${shown} in ${context}`);
  }

  nested<T>(read: () => T): T {
    if (++this.depth > MAX_DEPTH)
      throw new Refusal(this.peek(), `more than ${MAX_DEPTH} levels of nesting`, { cause: "too-deep" });
    const result = read();
    this.depth--;
    return result;
  }
}
