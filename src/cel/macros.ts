import { spend, spendSurely } from "./budget.ts";
import type { Code, Frame } from "./code.ts";
import { compare } from "./compare.ts";
import { fail } from "./failure.ts";
import { asBool, decide } from "./logic.ts";
import type { Macro, Node } from "./syntax.ts";
import { BuiltMap, List, Mapping, Optional, typeNameOf, type Value } from "./values.ts";

/** What the server spends on each turn, besides the body: on a test, and on adding to the result. */
const TURN_COST = 4;
const KEEP_COST = 9;

export function macroCode(macro: Macro, codeOf: (node: Node) => Code): Code {
  const [rangeOf, body] = [codeOf(macro.range), codeOf(macro.body)];
  const { name, variable, second } = macro;
  if (name === "optMap" || name === "optFlatMap") return (outer) => mapOptional(macro, rangeOf(outer), outer, body);
  const condition = name === "filter" || name === "existsOne" ? body : macro.filter && codeOf(macro.filter);
  const sureTurnCost = name === "all" || name === "exists" ? 3 : 0;
  return (outer) => {
    spend(1);
    const { count, keyAt, valueAt, singleAt } = turnsOver(rangeOf(outer));
    const firstAt = second ? keyAt : singleAt;
    let turn = 0;
    const lookUp = (wanted: string): Value =>
      wanted === variable ? firstAt(turn) : wanted === second ? valueAt(turn) : outer.lookUp(wanted);
    const frame = { lookUp, callHost: outer.callHost };
    const run = (index: number, code: Code): Value => {
      spendSurely(TURN_COST, sureTurnCost);
      turn = index;
      return code(frame);
    };
    if (name === "all" || name === "exists") return decide(name === "exists", count, run, body);
    const kept: Kept[] = [];
    for (let index = 0; index < count; index++) {
      if (condition && !asBool(run(index, condition))) continue;
      spend(KEEP_COST);
      kept.push({ index, result: condition === body ? true : run(index, body) });
    }
    return collect(macro, kept, firstAt);
  };
}

interface Kept {
  readonly index: number;
  readonly result: Value;
}

function collect({ name }: Macro, kept: Kept[], firstAt: (index: number) => Value): Value {
  if (name === "existsOne") return kept.length === 1;
  if (name === "map") return List.of(kept.map(({ result }) => result));
  if (name === "sortBy") kept.sort((a, b) => compare(a.result, b.result));
  if (name === "sortBy" || name === "filter") return List.of(kept.map(({ index }) => firstAt(index)));
  const map = new BuiltMap();
  for (const { index, result } of kept) {
    if (name === "transformMap") map.set(firstAt(index), result);
    else merge(map, result);
  }
  return map;
}

function merge(map: BuiltMap, entries: Value): void {
  if (!(entries instanceof Mapping)) fail(`${typeNameOf(entries)} stands where a map must`);
  for (const key of entries.keys()) {
    if (map.find(key) !== undefined) fail("`transformMapEntry` gives one key twice");
    map.set(key, entries.find(key) ?? null);
  }
}

type Turns = { count: number } & Record<"keyAt" | "valueAt" | "singleAt", (index: number) => Value>;

function turnsOver(range: Value): Turns {
  if (range instanceof List) return { count: range.size, keyAt: BigInt, valueAt: range.at, singleAt: range.at };
  if (!(range instanceof Mapping)) fail(`it cannot go through ${typeNameOf(range)}`);
  const keys = range.keys();
  const keyAt = (index: number): Value => keys[index] ?? null;
  return { count: keys.length, keyAt, valueAt: (index) => range.find(keyAt(index)) ?? null, singleAt: keyAt };
}

function mapOptional(macro: Macro, range: Value, outer: Frame, body: Code): Value {
  spend(1);
  if (!(range instanceof Optional)) fail(`${typeNameOf(range)} stands where an optional must`);
  const { value } = range;
  if (value === undefined) return range;
  const lookUp = (name: string): Value => (name === macro.variable ? value : outer.lookUp(name));
  const result = body({ lookUp, callHost: outer.callHost });
  return macro.name === "optMap" ? new Optional(result) : result;
}
