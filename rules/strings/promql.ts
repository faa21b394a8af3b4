import { nearest, quoted } from "../../src/api/index.ts";
import { bracketFault, escapeFault, STRING } from "./brackets.ts";
import type { Fault } from "./fault.ts";
import { signatures } from "./promql-functions.ts";
import { typeFault } from "./promql-types.ts";

/** Past 300 levels the parser gives up with an error, and the type checker recurses for each. */
const MOST_OPERATORS = 250;

const STRINGS_AND_COMMENTS = new RegExp(`${STRING.source}|#.*`, "g");
const KEYWORDS =
  /^(?:by|without|on|ignoring|group_left|group_right|bool|and|or|unless|atan2|offset|fill(?:_left|_right)?|sum|avg|count|count_values|group|min|max|stddev|stdvar|topk|bottomk|quantile|limitk|limit_ratio)$/i;
/** The editor's grammar lacks these: a function that Prometheus 3 renamed, and those that Thanos adds. */
const STAND_INS: Readonly<Record<string, string>> = {
  holt_winters: "",
  xdelta: "delta",
  xincrease: "increase",
  xrate: "rate",
};

/** The query with its strings and comments blanked out. */
function bareOf(query: string): string {
  return query.replace(STRINGS_AND_COMMENTS, (text) => " ".repeat(text.length));
}

/** Loki's rules have the same form as Prometheus', and a language of their own. */
export function isLogQl(query: string): boolean {
  return /\||\}\s*![=~]\s*["`]|\b(?:bytes_rate|bytes_over_time)\b/.test(
    query.replace(STRINGS_AND_COMMENTS, '""').replaceAll("||", ""),
  );
}

/** The first thing that keeps Prometheus from parsing a query. */
export function promqlFault(query: string): Fault | undefined {
  const early = bracketFault(query) ?? escapeFault(query);
  if (early) return early;
  const bare = bareOf(query);
  if ((bare.match(/[-+*/%^(<>]|[=!]=|\b(?:and|or|unless|offset)\b/gi)?.length ?? 0) > MOST_OPERATORS) {
    const message = `it has more than ${MOST_OPERATORS} operators and calls`;
    return { range: { start: 0, end: 1 }, message, outcome: "unchecked" };
  }
  let source = query;
  for (const { 1: name = "", index } of bare.matchAll(/(?<![\w:.])([A-Za-z_]\w*)\s*\(/g)) {
    const standIn = Object.hasOwn(STAND_INS, name) ? STAND_INS[name] : undefined;
    if (standIn === "") return undefined;
    if (standIn) source = source.slice(0, index) + standIn.padStart(name.length) + source.slice(index + name.length);
    else if (!KEYWORDS.test(name) && !signatures().has(name)) return unknownFunction(name, index);
  }
  const { parser } = require("@prometheus-io/lezer-promql") as typeof import("@prometheus-io/lezer-promql");
  const tree = parser.parse(source);
  for (const cursor = tree.cursor(); cursor.next(); ) {
    if (cursor.type.isError) return usesKeywordAsName(bare, cursor.from) ? undefined : unexpectedAt(query, cursor.from);
  }
  return typeFault(tree.topNode, source);
}

/** Prometheus lets a metric have the name of an aggregation, and the editor's grammar does not. */
function usesKeywordAsName(bare: string, fault: number): boolean {
  const names = /(?<![\w:])(?:sum|avg|count|group|min|max|quantile|start|end|offset)\s*(?=[{[)<>=!*/+-]|$)/g;
  return [...bare.matchAll(names)].some(({ 0: name, index }) => fault >= index && fault <= index + name.length);
}

function unknownFunction(name: string, start: number): Fault {
  const suggestion = nearest(name, signatures().keys());
  return {
    range: { start, end: start + name.length },
    message: `there is no function ${quoted(name)}`,
    suggestion,
    // A later release may have it.
    severity: suggestion ? undefined : "warning",
  };
}

function unexpectedAt(query: string, from: number): Fault {
  const next = /[\w:.]+|[=!<>~&|]+|\S/g;
  next.lastIndex = from;
  const token = next.exec(query);
  if (!token) return { range: { start: query.length, end: query.length }, message: "the query ends too early" };
  return { range: { start: token.index, end: next.lastIndex }, message: `${quoted(token[0])} cannot stand here` };
}
