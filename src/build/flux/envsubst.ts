import { globPattern } from "../../base/glob.ts";

/** `${name}`, or `${name` with an operator and its arguments. The offsets are those of the text. */
export interface Expansion {
  readonly name: string;
  /** `length` for `${#name}`. */
  readonly operator: string;
  readonly args: readonly Piece[];
  readonly start: number;
  readonly end: number;
}

export type Piece = string | Expansion;

const DEEPEST = 100;
const HEAD = /\$\{(#?)([\p{L}\p{Nd}_]+)(:[-=?+]?|=|[,^]{1,2}|\/[/#%]?|##?|%%?|)/uy;
const TOP_TEXT = /(?:[^$]+|\$\$|\$(?!\{))/y;
const UP_TO_BRACE = /(?:[^$}]|\$(?!\{))+/y;
const OFFSET = /(?:[^$}:]|\$(?!\{))+/y;
const PATTERN = /(?:\\[/\\]|\$\$|[^$/]|\$(?!\{))+/y;
const REPLACEMENT = /(?:\\[/\\]|\$\$|[^$}]|\$(?!\{))+/y;

/** Flux treats `:+` and `:?` as it does `:=`, unlike a shell. */
export function hasDefault({ operator }: Expansion): boolean {
  return /^(?:=|:.)$/.test(operator);
}

/** The pieces of a text in Flux's dialect of envsubst, or the offset of the `${` that it cannot read. */
export function parseEnvsubst(text: string): readonly Piece[] | number {
  let at = 0;
  const take = (shape: RegExp): RegExpExecArray | null => {
    shape.lastIndex = at;
    const found = shape.exec(text);
    if (found) at = shape.lastIndex;
    return found;
  };

  function argument(shape: RegExp, depth: number): Piece | undefined {
    if (text.startsWith("${", at)) return expansion(depth + 1);
    const found = take(shape)?.[0];
    return shape === PATTERN || shape === REPLACEMENT ? found?.replace(/\\([/\\])|\$(\$)/g, "$1$2") : found;
  }

  /** Only a default may mix text and variables. An argument that cannot be read is left undefined. */
  function argumentsOf(operator: string, depth: number): (Piece | undefined)[] {
    if (operator === ":") {
      const offset = argument(OFFSET, depth);
      return take(/:+/y) ? [offset, argument(UP_TO_BRACE, depth)] : [offset];
    }
    if (operator[0] === "/") {
      const pattern = argument(PATTERN, depth);
      if (!take(/\/+/y)) return [undefined];
      return text[at] === "}" ? [pattern] : [pattern, argument(REPLACEMENT, depth)];
    }
    if (/^[#%]/.test(operator)) return [argument(UP_TO_BRACE, depth)];
    const pieces: (Piece | undefined)[] = [];
    while (/^[:=]/.test(operator) && text[at] !== "}") {
      const piece = argument(UP_TO_BRACE, depth);
      if (piece === undefined) return [undefined];
      pieces.push(piece);
    }
    return pieces;
  }

  function expansion(depth: number): Expansion | undefined {
    const start = at;
    const [, hash, name, operator = ""] = take(HEAD) ?? [];
    if (!name || (hash && operator) || depth > DEEPEST) return undefined;
    const args = argumentsOf(operator, depth);
    if (!args.every((piece) => piece !== undefined) || !take(/\}/y)) return undefined;
    return { name, operator: hash ? "length" : operator, args, start, end: at };
  }

  const pieces: Piece[] = [];
  while (at < text.length) {
    const start = at;
    const piece = take(TOP_TEXT)?.[0] ?? expansion(0);
    if (piece === undefined) return start;
    pieces.push(piece === "$$" ? "$" : piece);
  }
  return pieces;
}

/** What an expansion makes of its variable's value. */
export function expand(expansion: Expansion, value: string, args: readonly string[]): string {
  const { operator } = expansion;
  const [first = "", second] = args;
  if (hasDefault(expansion)) return value || args.join("");
  switch (operator) {
    case "length":
      return String(Buffer.byteLength(value));
    case ",":
    case ",,":
      return value.replace(operator === "," ? /^./u : /.+/s, (part) => part.toLowerCase());
    case "^":
    case "^^":
      return value.replace(operator === "^" ? /^./u : /.+/s, (part) => part.toUpperCase());
    case ":":
      return substring(value, args);
    case "/":
      return value.replace(first, () => second ?? "");
    case "//":
      return value.replaceAll(first, () => second ?? "");
    case "/#":
      return second !== undefined && value.startsWith(first) ? second + value.slice(first.length) : value;
    case "/%":
      return second !== undefined && value.endsWith(first)
        ? value.slice(0, value.length - first.length) + second
        : value;
    default:
      return /^[#%]/.test(operator) ? trimmed(value, first, operator) : value;
  }
}

function substring(value: string, args: readonly string[]): string {
  if (!args.every((text) => /^[-+]?\d+$/.test(text))) return value;
  const [offset = 0, length] = args.map(Number);
  return value.slice(offset).slice(0, length);
}

/** `#` cuts the shortest start that the pattern matches, `%` the shortest end, and a doubled one the longest. */
function trimmed(value: string, glob: string, operator: string): string {
  const pattern = globPattern(glob.replace(/[{}]/g, "\\$&"), ".*");
  for (let step = 0; step < value.length; step++) {
    const size = operator.length === 1 ? step + 1 : value.length - step;
    const cut = operator[0] === "#" ? size : value.length - size;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    if (pattern.test(operator[0] === "#" ? head : tail)) return operator[0] === "#" ? tail : head;
  }
  return value;
}
