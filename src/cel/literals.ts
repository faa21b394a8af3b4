import { quoted } from "../base/text.ts";
import { fail } from "./failure.ts";
import type { Overload } from "./library/overload.ts";
import { checkFormatClauses } from "./library/printf.ts";
import { matcherOf } from "./library/regex.ts";
import type { Call, Node } from "./syntax.ts";
import type { Type } from "./types.ts";

const CONVERSIONS = ["int", "uint", "double", "bool", "string", "duration", "timestamp"];
const TAKE_PATTERNS = ["matches", "find", "findAll"];

/** The server tries literal patterns, conversions and format strings as it compiles, and refuses the rule if one fails. */
export function checkLiteralArguments(call: Call, overloads: readonly Overload[], typeOf: (node: Node) => Type): void {
  const [first, second] = call.args;
  if (TAKE_PATTERNS.includes(call.name) && second?.kind === "literal") matcherOf(String(second.value));
  if (first?.kind !== "literal") return;
  if (CONVERSIONS.includes(call.name)) overloads[0]?.run?.(first.value);
  if (call.name === "format" && second?.kind === "list") {
    const problem = checkFormatClauses(
      String(first.value),
      second.items.map(({ value }) => typeOf(value).name),
    );
    if (problem) fail(`the format ${quoted(String(first.value))} ${problem}`);
  }
}
