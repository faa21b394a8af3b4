import { type Json, stringify } from "../base/json.ts";
import type { Patch } from "../model/finding.ts";
import { newlineOf, type Range, restOfLine, shifted, skipBlank, startOfLine } from "./lines.ts";
import { type Place, Places } from "./places.ts";
import { resolvePlain } from "./scalars.ts";
import { isExplicitKey } from "./stricter.ts";
import type { Node } from "./tree.ts";

export interface TextEdit extends Range {
  readonly text: string;
}

/**
 * The smallest edits that carry out the patches, in order. Undefined when one of them is not possible: its place is not
 * written, is shared through an anchor, or would get a second key of one name. Pass `places` when asking many times.
 */
export function editsFor(text: string, patches: readonly Patch[], places = new Places(text)): TextEdit[] | undefined {
  const edits: TextEdit[] = [];
  for (const patch of patches) {
    const edit = editFor(text, patch, places);
    if (!edit) return undefined;
    edits.push(edit);
  }
  edits.sort((a, b) => a.start - b.start);
  return edits.every((edit, index) => edit.start >= (edits[index - 1]?.end ?? 0)) ? edits : undefined;
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = "";
  let at = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at);
}

function editFor(text: string, patch: Patch, places: Places): TextEdit | undefined {
  const { object, path } = patch.at;
  const place = places.find(object, path);
  if (!place || place.shared) return undefined;
  if (place.key && isExplicitKey(text, shifted(place.key, place.base))) return undefined;
  if (!place.exact) {
    const parent = places.find(object, path.slice(0, -1));
    const key = path.at(-1);
    return patch.op === "set" && parent?.exact && typeof key === "string"
      ? add(text, parent, key, patch.value)
      : undefined;
  }
  if (patch.op === "rename") {
    const taken = places.find(object, [...path.slice(0, -1), patch.key])?.exact;
    return place.key && !taken ? replace(place, place.key, patch.key) : undefined;
  }
  if (patch.op === "remove") return remove(text, place);
  return patch.op === "set" ? set(text, place, patch.value) : quote(place);
}

function isBare(node: Node): boolean {
  return node.kind !== "alias" && node.anchor === undefined && node.tag === undefined;
}

function replace(place: Place, node: Node, value: Json): TextEdit | undefined {
  if (!isBare(node)) return undefined;
  const style = node.kind === "scalar" && node.style !== "block" ? node.style : "plain";
  return { ...shifted(node, place.base), text: written(value, place.json ? "double" : style) };
}

/** Keeps the quoting that was there, where the new value allows it. */
function written(value: Json, style: string): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "string") return stringify(value);
  if (style === "single" && /^[ -~]*$/.test(value)) return `'${value.replaceAll("'", "''")}'`;
  const plain = /^[\w/.](?:[\w/.@=+-]|[: ](?=[\w/]))*$/.test(value) && resolvePlain(value) === value;
  return plain && style === "plain" ? value : stringify(value);
}

function quote(place: Place): TextEdit | undefined {
  const { node } = place;
  if (node.kind !== "scalar" || node.style !== "plain" || node.start === node.end || !isBare(node)) return undefined;
  return { ...shifted(node, place.base), text: stringify(node.text) };
}

function set(text: string, place: Place, value: Json): TextEdit | undefined {
  const { node, key, base } = place;
  const edit = holdsAnchor(node) ? undefined : replace(place, node, value);
  if (!edit) return undefined;
  if (node.start === node.end) {
    return /[:-]/.test(text.charAt(edit.start - 1)) ? { ...edit, text: ` ${edit.text}` } : undefined;
  }
  const end = contentEnd(text, edit.end);
  const onKeyLine = key && (node.kind === "map" || node.kind === "list") && !node.flow;
  return onKeyLine ? { start: base + key.end, end, text: `: ${edit.text}` } : { ...edit, end };
}

/** A block scalar's range takes in its last line break, which belongs to the layout. */
function contentEnd(text: string, end: number): number {
  let at = Math.min(end, text.length);
  while (text[at - 1] === "\n" || text[at - 1] === "\r") at--;
  return at;
}

function holdsAnchor(node: Node): boolean {
  return (
    node.anchor !== undefined || ((node.kind === "map" || node.kind === "list") && node.children.some(holdsAnchor))
  );
}

function add(text: string, place: Place, name: string, value: Json): TextEdit | undefined {
  const { node, base, json } = place;
  if (node.kind !== "map" || !isBare(node)) return undefined;
  const style = json ? "double" : "plain";
  const pair = `${written(name, style)}: ${written(value, style)}`;
  const last = node.children.at(-1);
  if (node.flow) {
    if (text[base + node.start] !== "{") return undefined;
    const at = base + (last?.end ?? node.start + 1);
    return { start: at, end: at, text: last ? `, ${pair}` : pair };
  }
  const indent = " ".repeat(base + node.start - startOfLine(text, base + node.start));
  const at = restOfLine(text, contentEnd(text, base + node.end)).end;
  return { start: at, end: at, text: `${newlineOf(text)}${indent}${pair}` };
}

function remove(text: string, { node, key, parent, base }: Place): TextEdit | undefined {
  if (!parent || holdsAnchor(node) || (key && !isBare(key))) return undefined;
  if (!key && !isBare(node)) return undefined;
  const index = parent.children.indexOf(key ?? node);
  const next = parent.children[index + (key ? 2 : 1)];
  const previous = parent.children[index - 1];
  const end = contentEnd(text, base + node.end);
  if (parent.flow) {
    const start = base + (key ?? node).start;
    if (previous) return { start: base + previous.end, end, text: "" };
    const after = skipBlank(text, end);
    return { start, end: text[after] === "," ? skipBlank(text, after + 1) : end, text: "" };
  }
  const start = key ? base + key.start : text.lastIndexOf("-", base + node.start - 1);
  if (!previous && !next) {
    // `key:` followed by a list may have the list at the key's own indentation, where brackets cannot stand.
    return { start, end, text: key ? "{}" : "  []" };
  }
  const lineStart = startOfLine(text, start);
  const lineEnd = restOfLine(text, end).end;
  if (text.slice(lineStart, start).trim() !== "") return { start, end: skipBlank(text, lineEnd), text: "" };
  return { start: lineStart, end: Math.min(text.length, lineEnd + (text[lineEnd] === "\r" ? 2 : 1)), text: "" };
}
