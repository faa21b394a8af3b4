import { listed, quoted } from "../base/text.ts";
import { typeValueNamed } from "./library/conversions.ts";
import { parse } from "./parse.ts";
import { attempt } from "./program.ts";
import type { Node } from "./syntax.ts";

/** The first names of types that have dots in theirs. */
const TYPE_PREFIXES = ["google", "net"];

/**
 * What certainly keeps the server from compiling an expression whose types are not at hand: bad syntax or, when the
 * variables are given, a name that is not among them.
 */
export function celSyntaxFault(source: string, variables?: readonly string[]): string | undefined {
  const parsed = attempt(() => parse(source));
  if (!("value" in parsed)) return "fault" in parsed ? parsed.fault : undefined;
  if (!variables) return undefined;
  const isKnown = (name: string): boolean =>
    variables.includes(name) || TYPE_PREFIXES.includes(name) || Boolean(typeValueNamed(name));
  const stray = freeNames(parsed.value).find((name) => !isKnown(name));
  return stray && `${quoted(stray)} is not defined: the variables are ${listed(variables.map(quoted), "and")}`;
}

function freeNames(node: Node): string[] {
  switch (node.kind) {
    case "literal":
      return [];
    case "name":
      return [node.name];
    case "select":
      return freeNames(node.target);
    case "call":
      return node.args.flatMap(freeNames);
    case "list":
      return node.items.flatMap(({ value }) => freeNames(value));
    case "map":
      return node.items.flatMap(({ key, value }) => [key, value].flatMap(freeNames));
    case "macro": {
      const inside = [node.filter ?? [], node.body].flat().flatMap(freeNames);
      return [...freeNames(node.range), ...inside.filter((name) => name !== node.variable && name !== node.second)];
    }
  }
}
