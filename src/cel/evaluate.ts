import { quoted } from "../base/text.ts";
import { PER_CHARACTER, spend, spendSurely } from "./budget.ts";
import type { Checked } from "./check.ts";
import type { Code, Frame } from "./code.ts";
import { fail } from "./failure.ts";
import type { Overload } from "./library/overload.ts";
import { asBool, decide } from "./logic.ts";
import { macroCode } from "./macros.ts";
import type { Call, Item, MapLiteral, Node, Select } from "./syntax.ts";
import { BuiltMap, List, Mapping, numberOf, Optional, typeNameOf, type Value } from "./values.ts";

const LIST_COST = 10;
const MAP_COST = 30;

const codes = new WeakMap<Checked, Code>();

/** A program runs on many objects, so all that depends on its syntax alone is settled once, in closures. */
export function evaluate(program: Checked, frame: Frame): Value {
  let code = codes.get(program);
  if (!code) {
    code = codeOf(program.root, program);
    codes.set(program, code);
  }
  return code(frame);
}

function codeOf(node: Node, program: Checked): Code {
  const inner = (part: Node): Code => codeOf(part, program);
  const constant = node.kind === "literal" ? node.value : program.constantAt(node);
  if (node.kind === "literal" || constant !== undefined) return () => constant ?? null;
  switch (node.kind) {
    case "name": {
      const { name } = node;
      return (frame) => {
        spendSurely(1);
        return frame.lookUp(name);
      };
    }
    case "select":
      return selectCode(node, inner(node.target));
    case "call":
      return callCode(node, node.args.map(inner), program.overloadsAt(node));
    case "macro":
      return macroCode(node, inner);
    case "list":
      return listCode(node.items.map((item) => itemCode(item, inner)));
    case "map":
      return mapCode(node, inner);
  }
}

type ItemCode = (frame: Frame) => Value | undefined;

function itemCode({ value, optional }: Item, inner: (node: Node) => Code): ItemCode {
  const code = inner(value);
  return optional ? (frame) => asOptional(code(frame)).value : code;
}

function listCode(items: readonly ItemCode[]): Code {
  return (frame) => {
    spend(1 + LIST_COST + items.length * PER_CHARACTER);
    return List.of(items.map((item) => item(frame)).filter((value) => value !== undefined));
  };
}

function mapCode(node: MapLiteral, inner: (node: Node) => Code): Code {
  const items = node.items.map((item) => ({ keyOf: inner(item.key), itemOf: itemCode(item, inner) }));
  return (frame) => {
    spend(1 + MAP_COST);
    const map = new BuiltMap();
    for (const { keyOf, itemOf } of items) {
      const [key, value] = [keyOf(frame), itemOf(frame)];
      if (value !== undefined) map.set(key, value);
    }
    return map;
  };
}

function asOptional(value: Value): Optional {
  return value instanceof Optional ? value : fail(`${typeNameOf(value)} stands where an optional must`);
}

/** Once one step of a path is optional, all the later ones are. */
function selectCode({ name, mode }: Select, targetOf: Code): Code {
  return (frame) => {
    spendSurely(1, mode === "test" || mode === "optional" ? 0 : 1);
    const target = targetOf(frame);
    const isOptional = target instanceof Optional;
    const owner = isOptional ? target.value : target;
    const found = owner instanceof Mapping ? owner.find(name) : undefined;
    if (mode === "test") return found !== undefined;
    if (mode === "optional" || isOptional) return new Optional(found);
    return found === undefined ? fail(`it reads ${quoted(name)}, which is not set`) : found;
  };
}

function index(target: Value, key: Value, optional: boolean): Value {
  const owner = target instanceof Optional ? target.value : target;
  const found = owner === undefined ? undefined : elementOf(owner, key);
  if (optional || target instanceof Optional) return new Optional(found);
  if (found !== undefined) return found;
  return fail(owner instanceof List ? "it reads past the end of a list" : "it reads a key that the map does not have");
}

function elementOf(owner: Value, key: Value): Value | undefined {
  if (owner instanceof Mapping) return owner.find(key);
  const place =
    owner instanceof List && owner.built ? Number(numberOf(key)) : Number(typeof key === "bigint" ? key : undefined);
  if (!(owner instanceof List) || !Number.isInteger(place))
    fail(`${typeNameOf(key)} cannot index ${typeNameOf(owner)}`);
  return place >= 0 && place < owner.size ? owner.at(place) : undefined;
}

function callCode({ name }: Call, args: readonly Code[], overloads: readonly Overload[]): Code {
  const [first, second, third] = args as [Code, Code, Code];
  switch (name) {
    case "&&":
    case "||": {
      const operand = (place: number, frame: Frame): Value => (place === 0 ? first : second)(frame);
      return (frame) => {
        spend(1);
        return decide(name === "||", 2, operand, frame);
      };
    }
    case "?:":
      return (frame) => {
        spend(1);
        return (asBool(first(frame)) ? second : third)(frame);
      };
    case "[]":
    case "[?]":
      return (frame) => {
        spend(1);
        return index(first(frame), second(frame), name === "[?]");
      };
    case "or":
    case "orValue":
      return (frame) => {
        spend(1);
        const optional = asOptional(first(frame));
        if (optional.value === undefined) return second(frame);
        return name === "or" ? optional : optional.value;
      };
  }
  // To compare with an empty string is free.
  const compares = /^[=!<>]=$|^[<>]$/.test(name);
  return (frame) => {
    spend(1);
    if (overloads.length === 0 && frame.callHost) return frame.callHost(name, first(frame));
    const values: Value[] = [];
    for (const arg of args) values.push(arg(frame));
    if (compares && values[0] && values[1] && typeof values[0] !== "object") spendSurely(0, 1);
    return dispatch(name, overloads, values);
  };
}

function dispatch(name: string, overloads: readonly Overload[], args: Value[]): Value {
  for (const { accepts, run } of overloads) {
    if (!run || !accepts(args)) continue;
    for (const arg of args) {
      if (typeof arg === "string" || (typeof arg === "object" && arg instanceof Uint8Array))
        spend(arg.length * PER_CHARACTER);
    }
    return run(...args);
  }
  return fail(`${quoted(name)} does not take (${args.map(typeNameOf).join(", ")})`);
}
