import { COLLECTION_STYLE, EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { MAX_DEPTH, tooDeep, Unreadable } from "./flaw.ts";
import { restOfLine } from "./lines.ts";

interface Written {
  /** From the first character after any tag and anchor, quotes and brackets included. An empty value has no width. */
  readonly start: number;
  end: number;
  readonly anchor?: string;
  readonly tag?: string;
}

export interface ScalarNode extends Written {
  readonly kind: "scalar";
  readonly style: "plain" | "single" | "double" | "block";
  /** A block that opens with `>`. */
  readonly isFolded: boolean;
  text: string;
}

export interface AliasNode extends Written {
  readonly kind: "alias";
  /** Undefined when no anchor of that name comes before it. */
  readonly target: Node | undefined;
}

export interface CollectionNode extends Written {
  readonly kind: "map" | "list";
  readonly flow: boolean;
  /** A map's keys and values, in turn. */
  readonly children: Node[];
}

export type Node = ScalarNode | AliasNode | CollectionNode;

/** The first document of `events` as nodes that know where they were written. Open collections stay open. */
export function buildTree(source: string, events: readonly Event[]): Node | undefined {
  const anchors = new Map<string, Node>();
  const open: CollectionNode[] = [];
  let root: Node | undefined;
  let cursor = 0;
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (!closed) break;
      if (isBracketed(source, closed)) cursor = skipIndicators(source, cursor) + 1;
      closed.end = cursor;
      continue;
    }
    const node = nodeOf(source, event, cursor, anchors);
    if (node.anchor !== undefined) anchors.set(node.anchor, node);
    open.at(-1)?.children.push(node);
    root ??= node;
    cursor = node.end;
    if (node.kind !== "map" && node.kind !== "list") continue;
    if (open.push(node) > MAX_DEPTH) throw new Unreadable(tooDeep({ start: node.start, end: node.start + 1 }));
  }
  return root;
}

/** A pair in a flow list, as in `[a: b]`, is a flow map with no brackets of its own. */
export function isBracketed(source: string, node: CollectionNode): boolean {
  return node.flow && source[node.start] === (node.kind === "map" ? "{" : "[");
}

type NodeEvent = Exclude<Event, { type: typeof EVENT_ID.DOCUMENT | typeof EVENT_ID.POP }>;

function nodeOf(source: string, event: NodeEvent, cursor: number, anchors: ReadonlyMap<string, Node>): Node {
  const anchor = event.anchorStart < 0 ? undefined : source.slice(event.anchorStart, event.anchorEnd);
  if (event.type === EVENT_ID.ALIAS) {
    return { kind: "alias", start: event.anchorStart - 1, end: event.anchorEnd, target: anchors.get(anchor ?? "") };
  }
  const tag = event.tagStart < 0 ? undefined : source.slice(event.tagStart, event.tagEnd);
  if (event.type === EVENT_ID.SCALAR) {
    const style = STYLES[event.style];
    const { start, end } = extentOf(source, event, Math.max(cursor, event.anchorEnd, event.tagEnd));
    const isFolded = event.style === SCALAR_STYLE.FOLDED_BLOCK;
    return { kind: "scalar", start, end, anchor, tag, style, isFolded, text: getScalarValue(source, event) };
  }
  const kind = event.type === EVENT_ID.MAPPING ? "map" : "list";
  const flow = event.style === COLLECTION_STYLE.FLOW;
  const node: CollectionNode = { kind, start: event.start, end: event.start, anchor, tag, flow, children: [] };
  if (isBracketed(source, node)) node.end++;
  return node;
}

const STYLES = {
  [SCALAR_STYLE.PLAIN]: "plain",
  [SCALAR_STYLE.SINGLE_QUOTED]: "single",
  [SCALAR_STYLE.DOUBLE_QUOTED]: "double",
  [SCALAR_STYLE.LITERAL_BLOCK]: "block",
  [SCALAR_STYLE.FOLDED_BLOCK]: "block",
} as const;

function extentOf(source: string, event: ScalarEvent, cursor: number): { start: number; end: number } {
  const { valueStart, valueEnd } = event;
  if (valueStart < 0) {
    const after = afterIndicator(source, cursor);
    return { start: after, end: after };
  }
  const style = STYLES[event.style];
  if (style === "block") return { start: skipIndicators(source, cursor), end: valueEnd };
  return style === "plain" ? { start: valueStart, end: valueEnd } : { start: valueStart - 1, end: valueEnd + 1 };
}

/** An empty value stands just after its `:` or `-`. */
function afterIndicator(source: string, cursor: number): number {
  const at = skip(source, cursor, " \t\r\n");
  return source[at] === ":" || source[at] === "-" ? at + 1 : cursor;
}

/** Events give no place for a closing bracket or a block scalar's header: each is the next thing that is written. */
function skipIndicators(source: string, cursor: number): number {
  return skip(source, cursor, " \t\r\n:,?-");
}

function skip(source: string, from: number, characters: string): number {
  let at = from;
  while (at < source.length) {
    if (source[at] === "#") at = restOfLine(source, at).end;
    else if (characters.includes(source.charAt(at))) at++;
    else break;
  }
  return at;
}

/** Every node in the order written. Aliases are not followed. */
export function visit(node: Node, see: (node: Node, parent?: CollectionNode) => void, parent?: CollectionNode): void {
  see(node, parent);
  if (node.kind === "map" || node.kind === "list") for (const child of node.children) visit(child, see, node);
}

export function* pairsOf(map: CollectionNode): Generator<{ key: Node; value: Node }> {
  for (let index = 0; index < map.children.length; index += 2) {
    const key = map.children[index];
    const value = map.children[index + 1];
    if (key && value) yield { key, value };
  }
}
