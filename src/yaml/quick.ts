import type { Json } from "../base/json.ts";
import type { Dialect } from "./dialect.ts";
import { MAX_DEPTH, MAX_NODES } from "./flaw.ts";
import {
  COLON,
  type Cursor,
  HASH,
  NEWLINE,
  nextLine,
  pastLine,
  plainStop,
  plainValue,
  readBlock,
  readPlain,
  readQuoted,
  SPACE,
  skipSpaces,
  UNUSUAL,
} from "./quick-scalars.ts";
import { resolvePlain } from "./scalars.ts";

const DASH = 45;
const QUOTE = 34;
const APOSTROPHE = 39;
const LONGEST_KEY = 1000;
const KEY_SLOTS = 2039;
const KEYS_IN_SLOT = 8;
const RARE_CHARACTER = /[^\n -~\xA0-\u2027\u202A-\uFEFE\uFF00-\uFFFC]/;
const FLOW_PLAIN = /(?:[\w/.$(]|-[\w-])(?:[^\n,[\]{}?#:]{0,999}[^\n,[\]{}?#: ])?(?::[\w/][\w/.:@=-]{0,999}(?<!:))?/y;

/** Plain keys, by their first letters. Manifests use the same few hundred over and over. */
const recentKeys = Array<readonly string[] | undefined>(KEY_SLOTS).fill(undefined);

/**
 * Reads the YAML that nearly every manifest is written in, several times faster than the full reader, and with the same
 * result. Gives undefined for the rest: anchors, tags, tabs, repeated keys, and anything that is wrong.
 */
export function readQuickly(source: string, dialect: Dialect = "kubectl"): Json | undefined {
  let text = source.includes("\r") ? source.replaceAll("\r\n", "\n") : source;
  if (RARE_CHARACTER.test(text) || /^(?:\.\.\.|---)/m.test(text)) return undefined;
  const isEnded = text.endsWith("\n");
  // kustomize does not end the last line, which shows in a block scalar.
  if (!isEnded && dialect === "kustomize" && /[|>] *(?:#.*)?$/m.test(text)) return undefined;
  if (!isEnded) text += "\n";
  const cursor: Cursor = { text, dialect, at: 0, indent: 0, nodes: 0 };
  nextLine(cursor, 0);
  if (cursor.indent < 0) return null;
  try {
    const value = readNode(cursor, -1, 0);
    return cursor.indent < 0 && typeof value === "object" ? value : undefined;
  } catch (error) {
    if (error === UNUSUAL) return undefined;
    throw error;
  }
}

/** Leaves a document that comes near a limit to the reader that enforces it. */
function count(cursor: Cursor, depth: number): void {
  if (depth > MAX_DEPTH / 2 || ++cursor.nodes > MAX_NODES / 4) throw UNUSUAL;
}

function isItem(text: string, at: number): boolean {
  if (text.charCodeAt(at) !== DASH) return false;
  const next = text.charCodeAt(at + 1);
  return next === SPACE || next === NEWLINE;
}

function startsPlain(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  if (code >= 97) return code < 123 || code > 125;
  return code === DASH ? !isItem(text, at) : !"!\"#%&'*,:>?@[]`".includes(text.charAt(at));
}

/** A node that starts a line or follows a dash, and so may be a block collection. */
function readNode(cursor: Cursor, parentIndent: number, depth: number): Json {
  const { text, at } = cursor;
  if (isItem(text, at)) return readList(cursor, depth);
  const key = readKey(cursor);
  if (key !== undefined) return readMap(cursor, key, depth);
  cursor.at = at;
  return readInline(cursor, parentIndent, depth);
}

/** Moves past the key's colon. Undefined when no key stands here. */
function readKey(cursor: Cursor): string | undefined {
  const { text, at } = cursor;
  const code = text.charCodeAt(at);
  if (code === QUOTE || code === APOSTROPHE) {
    const key = readQuoted(cursor);
    const after = text.slice(cursor.at, cursor.at + 2);
    if (after !== ": " && after !== ":\n") return undefined;
    if (cursor.at - at > LONGEST_KEY || text.slice(at, cursor.at++).includes("\n")) throw UNUSUAL;
    return key;
  }
  const slot = slotOf(text, at);
  for (const known of recentKeys[slot] ?? []) {
    const end = at + known.length;
    if (text.charCodeAt(end) !== COLON || text.charCodeAt(end + 1) > SPACE || !text.startsWith(known, at)) continue;
    cursor.at = end + 1;
    return known;
  }
  if (!startsPlain(text, at)) return undefined;
  const stop = plainStop(text, at);
  if (text.charCodeAt(stop) !== COLON) return undefined;
  if (stop - at > LONGEST_KEY || text.charCodeAt(stop - 1) === SPACE) throw UNUSUAL;
  cursor.at = stop + 1;
  return remembered(plainKey(text.slice(at, stop)), slot);
}

function slotOf(text: string, at: number): number {
  return (text.charCodeAt(at) * 961 + text.charCodeAt(at + 1) * 31 + (text.charCodeAt(at + 3) | 0)) % KEY_SLOTS;
}

/** Keeps V8's own copy of a key, which it stores and finds without hashing it again. */
function remembered(written: string, slot: number): string {
  const [key = written] = Object.keys({ [written]: true });
  recentKeys[slot] = [key, ...(recentKeys[slot] ?? []).slice(0, KEYS_IN_SLOT - 1)];
  return key;
}

function plainKey(key: string): string {
  if (key === "<<" || resolvePlain(key) !== key || resolvePlain(key, "kustomize") !== key) throw UNUSUAL;
  return key;
}

function readMap(cursor: Cursor, firstKey: string, depth: number): Json {
  const { indent } = cursor;
  const map: Record<string, Json> = {};
  for (let key: string | undefined = firstKey; ; key = readKey(cursor)) {
    if (key === undefined || key === "__proto__" || Object.hasOwn(map, key)) throw UNUSUAL;
    map[key] = readAfterIndicator(cursor, indent, depth + 1, true);
    if (cursor.indent < indent) return map;
    if (cursor.indent > indent) throw UNUSUAL;
  }
}

function readList(cursor: Cursor, depth: number): Json {
  const { text, indent } = cursor;
  const list: Json[] = [];
  do {
    cursor.at++;
    list.push(readAfterIndicator(cursor, indent, depth + 1, false));
  } while (cursor.indent === indent && isItem(text, cursor.at));
  if (cursor.indent > indent) throw UNUSUAL;
  return list;
}

/** The value after a key's colon or an item's dash. */
function readAfterIndicator(cursor: Cursor, indent: number, depth: number, inMap: boolean): Json {
  count(cursor, depth);
  const { text } = cursor;
  const at = skipSpaces(text, cursor.at);
  const code = text.charCodeAt(at);
  if (code === NEWLINE || code === HASH) {
    nextLine(cursor, pastLine(text, at));
    if (cursor.indent > indent) return readNode(cursor, indent, depth);
    return inMap && cursor.indent === indent && isItem(text, cursor.at) ? readList(cursor, depth) : null;
  }
  cursor.indent = indent + 1 + at - cursor.at;
  cursor.at = at;
  return inMap ? readInline(cursor, indent, depth) : readNode(cursor, indent, depth);
}

/** A scalar or a value in brackets. Moves to the line after it. */
function readInline(cursor: Cursor, parentIndent: number, depth: number): Json {
  const { text, at } = cursor;
  if (startsPlain(text, at)) return readPlain(cursor, plainStop(text, at), parentIndent);
  if (text[at] === "|" || text[at] === ">") return readBlock(cursor, parentIndent);
  const value = readFlow(cursor, depth);
  nextLine(cursor, pastLine(text, cursor.at));
  return value;
}

function readFlow(cursor: Cursor, depth: number): Json {
  count(cursor, depth);
  const first = cursor.text[cursor.at];
  if (first === '"' || first === "'") return readQuoted(cursor);
  if (first === "[") return readFlowList(cursor, depth);
  return first === "{" ? readFlowMap(cursor, depth) : plainValue(readFlowPlain(cursor), cursor.dialect);
}

function readFlowPlain(cursor: Cursor): string {
  const { text, at } = cursor;
  FLOW_PLAIN.lastIndex = at;
  if (!FLOW_PLAIN.test(text)) throw UNUSUAL;
  cursor.at = FLOW_PLAIN.lastIndex;
  return text.slice(at, cursor.at);
}

/** Moves past the opening bracket or a comma; false, and past the bracket, when the collection closes instead. */
function hasNext(cursor: Cursor, separator: string, closer: string): boolean {
  skipFlowBlanks(cursor);
  const separated = cursor.text[cursor.at] === separator;
  if (separated) {
    cursor.at++;
    skipFlowBlanks(cursor);
  }
  if (cursor.text[cursor.at] === closer) {
    cursor.at++;
    return false;
  }
  if (!separated) throw UNUSUAL;
  return true;
}

function skipFlowBlanks(cursor: Cursor): void {
  while (cursor.text[cursor.at] === " " || cursor.text[cursor.at] === "\n") cursor.at++;
}

function readFlowList(cursor: Cursor, depth: number): Json {
  const list: Json[] = [];
  for (let separator = "["; hasNext(cursor, separator, "]"); separator = ",") list.push(readFlow(cursor, depth + 1));
  return list;
}

function readFlowMap(cursor: Cursor, depth: number): Json {
  const { text } = cursor;
  const map: Record<string, Json> = {};
  for (let separator = "{"; hasNext(cursor, separator, "}"); separator = ",") {
    const start = cursor.at;
    const key = text[start] === '"' ? readQuoted(cursor) : plainKey(readFlowPlain(cursor));
    const awkward = cursor.at - start > LONGEST_KEY || text.slice(start, cursor.at).includes("\n");
    if (awkward || !text.startsWith(": ", cursor.at) || map[key] !== undefined) throw UNUSUAL;
    cursor.at = skipSpaces(text, cursor.at + 1);
    map[key] = readFlow(cursor, depth + 1);
  }
  return map;
}
