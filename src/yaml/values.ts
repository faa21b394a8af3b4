import { isObject, type Json, type JsonObject, jsonEquals, setKey } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { type Dialect, foldedFor } from "./dialect.ts";
import {
  type Flaw,
  invalid,
  lost,
  MAX_DEPTH,
  MAX_NODES,
  MAX_OBJECT_SIZE,
  pastLimit,
  tooDeep,
  Unreadable,
  unknownAnchor,
} from "./flaw.ts";
import { type Repeat, repeatFlaws, survivorOf } from "./repeats.ts";
import { keyOf, resolvePlain, resolveTagged, type Scalar, standardTag } from "./scalars.ts";
import { TEMPLATE_FLAW } from "./syntax-errors.ts";
import { type AliasNode, type CollectionNode, type Node, pairsOf, type ScalarNode } from "./tree.ts";

interface Anchored {
  readonly value: Json;
  /** Its nodes, with those that aliases add. */
  readonly size: number;
  readonly height: number;
  readonly characters: number;
}

interface State {
  readonly dialect: Dialect;
  readonly flaws: Flaw[];
  readonly path: (string | number)[];
  readonly anchored: Map<Node, Anchored>;
  nodes: number;
  aliasNodes: number;
  deepest: number;
  characters: number;
  inFlow: boolean;
}

/** The JSON that a document becomes, and what is lost on the way. Throws `Unreadable`. */
export function buildValue(root: Node, dialect: Dialect = "kubectl"): { value: Json; flaws: Flaw[] } {
  const counts = { nodes: 0, aliasNodes: 0, deepest: 0, characters: 0 };
  const state: State = { dialect, flaws: [], path: [], anchored: new Map(), inFlow: false, ...counts };
  const value = build(root, state);
  const at = { start: root.start, end: root.start + 1 };
  if (dialect === "kubectl" && state.nodes > 1000 && state.aliasNodes > 0.99 * (state.nodes + 1)) {
    state.flaws.push(invalid(at, "kubectl refuses a document that is over 99% aliases", "write more of it out"));
  }
  return { value, flaws: state.flaws };
}

function build(node: Node, state: State): Json {
  if (node.anchor === undefined) return buildNode(node, state);
  const { nodes, deepest, characters } = state;
  state.deepest = state.path.length;
  const value = buildNode(node, state);
  const height = state.deepest - state.path.length;
  state.anchored.set(node, { value, height, size: state.nodes - nodes, characters: state.characters - characters });
  state.deepest = Math.max(deepest, state.deepest);
  return value;
}

function buildNode(node: Node, state: State): Json {
  state.nodes++;
  state.deepest = Math.max(state.deepest, state.path.length);
  if (node.kind === "alias") return followAlias(node, state);
  if (node.kind === "scalar") return buildScalar(node, state);
  const { inFlow } = state;
  state.inFlow = node.flow;
  const value =
    node.kind === "map" ? buildMap(node, state) : node.children.map((item, index) => buildAt(index, item, state));
  state.inFlow = inFlow;
  return value;
}

function buildAt(step: string | number, node: Node, state: State): Json {
  state.path.push(step);
  const value = build(node, state);
  state.path.pop();
  return value;
}

function followAlias(alias: AliasNode, state: State): Json {
  if (!alias.target) {
    const help = "anchors do not reach across `---`; if the `*` is part of the value, put the value in quotes";
    throw new Unreadable(unknownAnchor(alias, help));
  }
  // An anchor on a key has not been built as a value yet.
  if (alias.target.kind === "scalar" && !state.anchored.has(alias.target)) build(alias.target, state);
  const anchored = state.anchored.get(alias.target);
  if (!anchored) throw new Unreadable(invalid(alias, "this alias is inside the value that it names", "remove it"));
  state.nodes += anchored.size;
  state.aliasNodes += anchored.size;
  state.deepest = Math.max(state.deepest, state.path.length + anchored.height);
  if (state.deepest > MAX_DEPTH) throw new Unreadable(tooDeep(alias));
  if (state.aliasNodes > MAX_NODES) {
    throw new Unreadable(pastLimit(alias, "aliases add more than the limit of a million nodes to the document"));
  }
  state.characters += anchored.characters;
  if (state.characters <= MAX_OBJECT_SIZE) return anchored.value;
  throw new Unreadable(pastLimit(alias, "aliases make the object larger than the limit of 16 MiB"));
}

function scalarOf({ tag, style, text, isFolded }: ScalarNode, dialect: Dialect): Scalar | undefined {
  if (tag !== undefined) return resolveTagged(text, tag);
  if (isFolded) return foldedFor(dialect, text);
  return style === "plain" ? resolvePlain(text, dialect) : text;
}

function buildScalar(node: ScalarNode, state: State): Json {
  state.characters += node.text.length;
  // kustomize writes an object out and reads it again, and between brackets these come back in quotes.
  if (state.dialect === "kustomize" && state.inFlow && !node.tag && /^$|:/.test(node.text)) return node.text;
  const value = scalarOf(node, state.dialect);
  if (value === undefined) {
    const message = `the value is not a valid \`!!${standardTag(node.tag ?? "")}\``;
    throw new Unreadable(invalid(node, message, "correct the value, or remove the tag"));
  }
  if (typeof value === "number" && !Number.isFinite(value)) {
    const message = "YAML reads this as infinity or not-a-number, which JSON cannot hold";
    throw new Unreadable(invalid(node, message, "put the value in quotes"));
  }
  if (node.text.includes("\uFFFD")) {
    const flaw = lost(node, NOT_UTF8, RETYPE);
    state.flaws.push({ ...flaw, severity: "warning", path: [...state.path], cause: "not-utf8" });
  }
  return value;
}

const NOT_UTF8 = "the value holds bytes that are not UTF-8, and is stored with U+FFFD for them";
const RETYPE = "save the file as UTF-8, and retype any character that shows as \uFFFD";

/** The key that a node gives in JSON; undefined when kubectl can make none of it. */
export function nameOf(key: Node, dialect: Dialect = "kubectl"): string | undefined {
  const node = key.kind === "alias" ? key.target : key;
  if (node?.kind !== "scalar") return undefined;
  return dialect === "kustomize" ? node.text : keyOf(scalarOf(node, dialect) ?? null, node.text);
}

export function isMergeKey(key: Node): boolean {
  if (key.kind !== "scalar" || key.text !== "<<") return false;
  return key.tag === undefined ? key.style === "plain" : key.tag === "!" || standardTag(key.tag) === "merge";
}

function buildMap(map: CollectionNode, state: State): JsonObject {
  const object: Record<string, Json> = {};
  const written = new Map<string, Node>();
  const repeats: Repeat[] = [];
  let merger: Node | undefined;
  for (const { key, value } of pairsOf(map)) {
    if (isMergeKey(key)) {
      if (merger && state.dialect === "kustomize") state.flaws.push(secondMerge(key, merger));
      merger = key;
      merge(object, written, { key, value }, state);
      continue;
    }
    state.nodes++;
    const name = nameOf(key, state.dialect) ?? refuseKey(key, map);
    state.characters += name.length;
    if (state.dialect === "kubectl") checkSpelling(key, name, state);
    else checkKeyType(key, name, state);
    const built = buildAt(name, value, state);
    const earlier = written.get(name);
    if (earlier) repeats.push({ name, key, earlier, same: jsonEquals(object[name], built) });
    written.set(name, key);
    setKey(object, name, earlier ? survivorOf(object[name] ?? null, built, name, state) : built);
  }
  if (repeats.length > 0) state.flaws.push(...repeatFlaws(repeats, state));
  return object;
}

function refuseKey(key: Node, map: CollectionNode): never {
  if (key.kind === "map" && key.flow && map.flow) {
    throw new Unreadable(invalid({ start: map.start, end: map.end }, TEMPLATE_FLAW.message, TEMPLATE_FLAW.help));
  }
  if (key.kind === "alias" && !key.target) throw new Unreadable(unknownAnchor(key, "put the key in quotes"));
  const what = key.kind === "scalar" ? "null or a number this large" : "a list or a map";
  throw new Unreadable(invalid(key, `a key cannot be ${what}`, "put the key in quotes"));
}

/** Other tools follow YAML 1.2 and keep such a key as it is, so this is only a warning. */
function checkSpelling(key: Node, name: string, state: State): void {
  if (key.kind !== "scalar" || key.tag !== undefined || key.text === name) return;
  const message = `kubectl reads the key ${quoted(key.text)} as ${quoted(name)}`;
  const flaw = lost(key, message, `write ${quoted(`"${key.text}"`)} to keep it`);
  state.flaws.push({ ...flaw, severity: "warning", path: [...state.path, name] });
}

function secondMerge(key: Node, first: Node): Flaw {
  const flaw = invalid(key, "kustomize takes only one `<<` in a map", "list both under one: `<<: [*a, *b]`");
  return { ...flaw, related: { at: first, label: "first written here" } };
}

/** Only the keys of the object itself are turned into strings. */
function checkKeyType(key: Node, name: string, state: State): void {
  if (key.kind !== "scalar" || state.path.length === 0 || scalarOf(key, state.dialect) === name) return;
  const message = `the key ${quoted(name)} is not a string, and kustomize cannot write such a map`;
  state.flaws.push({ ...invalid(key, message, `write ${quoted(`"${name}"`)}`), path: [...state.path, name] });
}

/** Against YAML's rule, kubectl lets a merge overwrite the keys before it. Among several sources the first wins. */
function merge(object: Record<string, Json>, written: Map<string, Node>, pair: Pair, state: State): void {
  const sources = pair.value.kind === "list" ? pair.value.children : [pair.value];
  const built = build(pair.value, state);
  const values = pair.value.kind === "list" && Array.isArray(built) ? built : [built];
  const merged = new Map<string, Json>();
  for (const [index, source] of values.entries()) {
    if (!isObject(source)) {
      const message = "`<<` merges a map or a list of maps, and this is neither";
      throw new Unreadable(invalid(sources[index] ?? pair.key, message, "give it an alias of a map"));
    }
    for (const [name, value] of Object.entries(source)) if (!merged.has(name)) merged.set(name, value);
  }
  for (const [name, value] of merged) {
    const key = written.get(name);
    if (key && state.dialect === "kustomize") continue;
    if (key && !jsonEquals(object[name], value)) {
      const flaw = lost(
        key,
        `kubectl lets the \`<<\` below overwrite ${quoted(name)}`,
        "make `<<` the map's first key",
      );
      state.flaws.push({ ...flaw, path: [...state.path, name], related: { at: pair.key, label: "merged here" } });
    }
    setKey(object, name, value);
  }
}

interface Pair {
  readonly key: Node;
  readonly value: Node;
}
