import type { ParseError } from "jsonc-parser";
import { Lines, parseJson, quoted, readEmbeddedYaml } from "../../src/api/index.ts";
import type { Language } from "./embedded-files.ts";
import { type Fault, oneCharacter } from "./fault.ts";

/** What stands in for a placeholder: a plain scalar in YAML, and in the others a number that fits in a string too. */
export const FILLERS: Readonly<Record<Language, string>> = { YAML: "$", JSON: "1", TOML: "1" };

/** No message quotes a value, which may be a Secret's. A repeated key's names the key. */
export const SYNTAX_FAULTS: Readonly<Record<Language, (text: string) => Fault | undefined>> = {
  YAML: yamlFault,
  JSON: jsonFault,
  TOML: tomlFault,
};

function yamlFault(text: string): Fault | undefined {
  const { fault } = readEmbeddedYaml(text);
  if (!fault) return undefined;
  const { at, message, help, outcome } = fault;
  return { range: at, message, help, outcome: outcome === "unchecked" ? outcome : undefined };
}

const JSON_WORDS: Readonly<Record<string, string>> = {
  InvalidSymbol: "this is no value, or needs double quotes",
  PropertyNameExpected: "a key in double quotes must come here",
  ValueExpected: "a value must come here",
  ColonExpected: "a `:` must come before this",
  CommaExpected: "a `,` must come before this",
  CloseBraceExpected: "a `{` is never closed",
  CloseBracketExpected: "a `[` is never closed",
  EndOfFileExpected: "this comes after the end of the value",
  UnexpectedEndOfString: "this string is not closed on its line",
  InvalidEscapeCharacter: "this string has a `\\` that starts no escape",
  InvalidCharacter: "this string holds a control character",
};
/** `env.TOKEN` or `std.extVar(`, as in jq, Jsonnet and JavaScript. A bare word or host name is a slip. */
const EXPRESSION = /^[a-z]\w*\.(?:[A-Z][A-Z\d_]+\b|\w+\()/;
/** The parser recurses. */
const DEEPEST_JSON = 1000;

const isJson = (text: string): boolean => parseJson(text) !== undefined;

function jsonFault(text: string): Fault | undefined {
  // With no key in double quotes, or several without, it is JSON5, Jsonnet, base64, or YAML that a lenient reader takes.
  if (isJson(text) || !/"\s*:/.test(text) || !/^\s*["[{/]/.test(text)) return undefined;
  if ((text.match(/^[ \t]*[A-Za-z_]\w*: /gm)?.length ?? 0) > 1) return undefined;
  // A stream of values, one to a line or each as jq prints it.
  if ([/\n/, /(?<=^[}\]])\s*\n/m].some((end) => text.trim().split(end).every(isJson))) return undefined;
  if (depthOf(text) > DEEPEST_JSON) {
    const message = `not checked: it is nested deeper than ${DEEPEST_JSON} levels`;
    return { range: oneCharacter(0), message, outcome: "unchecked" };
  }
  const { printParseErrorCode, visit } = require("jsonc-parser") as typeof import("jsonc-parser");
  let hasComments = false;
  const firstError = (allowTrailingComma: boolean): ParseError | undefined => {
    let first: ParseError | undefined;
    const onError = (error: ParseError["error"], offset: number, length: number): void => {
      first ??= { error, offset, length };
    };
    const onComment = (): void => {
      hasComments = true;
    };
    visit(text, { onError, onComment }, { allowTrailingComma, allowEmptyContent: true });
    return first;
  };
  const found = firstError(true);
  if (found) {
    const { error, offset, length } = found;
    if (EXPRESSION.test(text.slice(offset, offset + 100))) {
      const message = "not checked: it holds an expression, as a program that writes JSON does";
      return { range: { start: offset, end: offset + length }, message, outcome: "unchecked" };
    }
    const isCurly = "“”".includes(text[offset] ?? " ");
    const words = JSON_WORDS[printParseErrorCode(error)] ?? "this is not valid here";
    return {
      range: { start: offset, end: offset + length },
      message: isCurly ? `${quoted(text.charAt(offset))} is a typographic quote` : words,
      // JSON5 has bare keys and single quotes.
      severity: /^['A-Za-z_]/.test(text.charAt(offset)) ? "warning" : undefined,
    };
  }
  // A reader that takes comments takes a last comma too.
  const comma = hasComments ? undefined : firstError(false);
  if (!comma) return undefined;
  const range = oneCharacter(text.lastIndexOf(",", comma.offset));
  return { range, message: "no item follows this comma", help: "remove it", severity: "warning" };
}

function depthOf(text: string): number {
  let [depth, deepest] = [0, 0];
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth = Math.max(depth + ("[{".includes(bracket) ? 1 : -1), 0);
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

function tomlFault(text: string): Fault | undefined {
  const { parse, TomlError } = require("smol-toml") as typeof import("smol-toml");
  try {
    parse(text, { integersAsBigInt: "asNeeded" });
    return undefined;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [reason = ""] = error.message.replace("Invalid TOML document: ", "").split("\n");
    return { range: oneCharacter(Lines.of(text).offsetOf(error)), message: reason };
  }
}
