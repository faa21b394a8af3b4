import type { ASTNode, Environment } from "@marcbachmann/cel-js";
import { quoted } from "../base/text.ts";
import { RESERVED } from "./escapes.ts";
import { fail, GaveUp } from "./failure.ts";
import { NAME_MARK, OPTIONAL_MARK, respell } from "./respell.ts";
import type { Call, Item, MacroName, Node } from "./syntax.ts";
import { int, uint, type Value } from "./values.ts";

const LONGEST = 100_000;
const DEEPEST = 500;
const MOST_CACHED = 2000;

/** Names that, before a dot, are part of a function's name. */
const NAMESPACED =
  /^(?:sets\.(?:contains|equivalent|intersects)|optional\.(?:of|ofNonZeroValue|none|unwrap)|strings\.quote|lists\.range|ip\.isCanonical|jsonpatch\.escapeKey|format\.(?:named|dns\w+|qualifiedName|labelValue|uri|uuid|byte|date|datetime))$/;

/** By name and number of arguments: the macro, and how many of the arguments are variables. */
const MACROS: Readonly<Record<string, readonly [MacroName, 1 | 2]>> = {
  "all/2": ["all", 1],
  "all/3": ["all", 2],
  "exists/2": ["exists", 1],
  "exists/3": ["exists", 2],
  "exists_one/2": ["existsOne", 1],
  "exists_one/3": ["existsOne", 2],
  "existsOne/3": ["existsOne", 2],
  "filter/2": ["filter", 1],
  "map/2": ["map", 1],
  "map/3": ["map", 1],
  "transformList/3": ["map", 2],
  "transformList/4": ["map", 2],
  "transformMap/3": ["transformMap", 2],
  "transformMap/4": ["transformMap", 2],
  "transformMapEntry/3": ["transformMapEntry", 2],
  "transformMapEntry/4": ["transformMapEntry", 2],
  "sortBy/2": ["sortBy", 1],
  "optMap/2": ["optMap", 1],
  "optFlatMap/2": ["optFlatMap", 1],
};

let environment: Environment | undefined;

const parsed = new Map<string, Node>();

/** A large CRD repeats a few rules many times over. */
export function parse(source: string): Node {
  if (parsed.size >= MOST_CACHED) parsed.clear();
  const node = parsed.get(source) ?? parseAnew(source);
  parsed.set(source, node);
  return node;
}

/** Only the parser of cel-js is used: its types and functions differ from the server's in too many ways. */
function parseAnew(source: string): Node {
  if (source.length > LONGEST) throw new GaveUp(`it is longer than ${LONGEST} characters`);
  const text = respell(source);
  const library = require("@marcbachmann/cel-js") as typeof import("@marcbachmann/cel-js");
  const limits = { maxListElements: LONGEST, maxMapEntries: LONGEST, maxCallArguments: LONGEST };
  environment ??= new library.Environment({ enableOptionalTypes: true, limits });
  try {
    return convert(environment.parse(text).ast, 0);
  } catch (error) {
    const isSyntax = error instanceof library.ParseError;
    if (isSyntax && error.code !== "limit_exceeded") fail(syntaxMessage(error, text));
    throw isSyntax || error instanceof RangeError ? tooDeep() : error;
  }
}

function tooDeep(): GaveUp {
  return new GaveUp("it is nested too deeply");
}

function syntaxMessage({ code, range }: { code: string; range?: { start: number } }, text: string): string {
  const rest = text
    .slice(range?.start)
    .replace(/\b_(?=[A-Za-z_])/g, "")
    .trim();
  if (rest === "") return "it ends too early";
  const what = code.includes("escape") ? "a string has an escape that CEL does not know" : "it has a syntax error";
  return `${what}, at ${quoted(rest.slice(0, 24))}`;
}

function operator(name: string, ...args: Node[]): Call {
  return { kind: "call", name, method: false, args };
}

function unmarked(name: string): string {
  return name.slice(NAME_MARK.length);
}

function convert(node: ASTNode, depth: number): Node {
  if (depth > DEEPEST) throw tooDeep();
  const inner = (child: ASTNode): Node => convert(child, depth + 1);
  const item = (child: ASTNode): Item =>
    child.op === "?:" && child.args[0].args === OPTIONAL_MARK
      ? { value: inner(child.args[2]), optional: true }
      : { value: inner(child), optional: false };
  switch (node.op) {
    case "value":
      return { kind: "literal", value: literal(node.args) };
    case "id":
      return { kind: "name", name: identifier(node.args) };
    case ".":
    case ".?": {
      const mode = node.op === "." ? "read" : "optional";
      return { kind: "select", mode, target: inner(node.args[0]), name: unmarked(node.args[1]) };
    }
    case "[]": {
      const { value, optional } = item(node.args[1]);
      return operator(optional ? "[?]" : "[]", inner(node.args[0]), value);
    }
    case "call":
      return functionCall(identifier(node.args[0]), node.args[1].map(inner));
    case "rcall":
      return methodCall(inner(node.args[1]), unmarked(node.args[0]), node.args[2].map(inner));
    case "list":
      return { kind: "list", items: node.args.map(item) };
    case "map": {
      const entries = node.args.map(([key, value]) => ({ key: item(key), value: inner(value) }));
      return {
        kind: "map",
        items: entries.map(({ key, value }) => ({ key: key.value, value, optional: key.optional })),
      };
    }
    case "!_":
      return operator("!", inner(node.args));
    case "-_": {
      const amount = node.args.op === "value" ? node.args.args : undefined;
      const isNumber = typeof amount === "bigint" || typeof amount === "number";
      return isNumber ? { kind: "literal", value: literal(-amount) } : operator("-", inner(node.args));
    }
    case "==":
    case "!=":
      return equality(node.op, inner(node.args[0]), node.args[1], inner);
    default:
      return operator(node.op, ...node.args.map(inner));
  }
}

/** cel-js binds `<` and `in` tighter than `==`. In CEL they are on one level, and group from the left. */
function equality(name: string, left: Node, right: ASTNode, inner: (child: ASTNode) => Node): Node {
  const isRelation =
    right.op === "<" || right.op === "<=" || right.op === ">" || right.op === ">=" || right.op === "in";
  if (!isRelation || isParenthesised(right.args[0], right.args[1])) return operator(name, left, inner(right));
  return operator(right.op, equality(name, left, right.args[0], inner), inner(right.args[1]));
}

/** A node's offsets leave its parentheses out, so count those that open before the pair and are not closed inside it. */
function isParenthesised(first: ASTNode, second: ASTNode): boolean {
  const { input } = first;
  let open = 0;
  for (let index = first.start - 1; input[index] === "(" || input[index] === " "; index--) {
    if (input[index] === "(") open++;
  }
  const between = input.slice(first.start, second.start).replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g, "");
  const upToOperator = between.slice(0, between.search(/[^ (][ (]*$/));
  return open + upToOperator.split("(").length - upToOperator.split(")").length > 0;
}

function literal(value: unknown): Value {
  if (typeof value === "bigint") return int(value);
  if (value instanceof Uint8Array) return Buffer.from(value);
  if (typeof value === "object" && value !== null) return uint((value as { value: bigint }).value);
  return value as Value;
}

function identifier(marked: string): string {
  if (marked === OPTIONAL_MARK) fail("it has a `?` where a value should be");
  const name = unmarked(marked);
  return RESERVED.test(name) ? fail(`${quoted(name)} is a reserved word`) : name;
}

function functionCall(name: string, args: Node[]): Node {
  const [only] = args;
  if (name !== "has" || args.length !== 1) return operator(name, ...args);
  if (only?.kind !== "select" || only.mode !== "read") fail("`has` takes a field, as in `has(self.name)`");
  return { ...only, mode: "test" };
}

function methodCall(target: Node, name: string, args: Node[]): Node {
  if (target.kind === "name" && NAMESPACED.test(`${target.name}.${name}`)) {
    return operator(`${target.name}.${name}`, ...args);
  }
  const macro = MACROS[`${name}/${args.length}`];
  const body = args.at(-1);
  if (!macro || !body) return { kind: "call", name, method: true, args: [target, ...args] };
  const [variable = "", second] = args
    .slice(0, macro[1])
    .map((arg) => (arg.kind === "name" ? arg.name : fail(`${quoted(name)} must start with the name of a variable`)));
  if (variable === second) fail(`${quoted(name)} names two variables ${quoted(variable)}`);
  const [filter] = args.slice(macro[1], -1);
  return { kind: "macro", name: macro[0], range: target, variable, second, filter, body };
}
