import { EVENT_ID, type Event, parseEvents, YAMLException } from "js-yaml";
import type { Json, Path } from "../base/json.ts";
import { type Flaw, MAX_DEPTH, MAX_NODES, Unreadable, unknownAnchor } from "./flaw.ts";
import type { Range } from "./lines.ts";
import type { PatchedOptions } from "./parse.ts";
import { Places } from "./places.ts";
import { readQuickly } from "./quick.ts";
import { explainSyntaxError } from "./syntax-errors.ts";
import { buildTree, type Node, visit } from "./tree.ts";
import { buildValue } from "./values.ts";

export interface EmbeddedYaml {
  /** Absent unless the text is one document that JSON can hold. */
  readonly value?: Json;
  /** What ends the reading for every parser, or a limit of ours. */
  readonly fault?: Flaw;
  readonly repeatedKeys: readonly Flaw[];
}

/** YAML inside a string. Its reader is not kubectl, so tags, directives and keys of any type are let pass. */
export function readEmbeddedYaml(text: string): EmbeddedYaml {
  const source = text.endsWith("\n") ? text : `${text}\n`;
  const quick = readQuickly(source);
  if (quick !== undefined) return { value: quick, repeatedKeys: [] };
  try {
    const roots = documentsOf(source);
    for (const root of roots) visit(root, refuseLoneAlias);
    const built = roots.map(valueIfPlain);
    const repeatedKeys = built.flatMap((one) => one?.flaws ?? []).filter(({ rule }) => rule === "duplicate-key");
    return { value: built.length === 1 ? built[0]?.value : undefined, repeatedKeys };
  } catch (error) {
    if (error instanceof Unreadable) return { fault: error.flaw, repeatedKeys: [] };
    throw error;
  }
}

/** Finds the paths of a text that is one document. */
export function placesInEmbedded(text: string): (path: Path, part?: "key" | "value") => Range {
  const places = new Places(text);
  const found = places.allDocuments().findIndex((_, document) => places.find({ document }, []));
  return (path, part) => places.rangeOf({ document: Math.max(found, 0) }, path, part);
}

function documentsOf(source: string): Node[] {
  const options: PatchedOptions = { maxDepth: MAX_DEPTH + 4, maxEvents: MAX_NODES, events: [] };
  try {
    return byDocument(parseEvents(source, options)).flatMap((events) => buildTree(source, events) ?? []);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const { reason, mark } = error;
    const root = reason.includes("exceeded") ? undefined : buildTree(source, byDocument(options.events).at(-1) ?? []);
    throw new Unreadable(explainSyntaxError({ source, reason, position: mark?.position ?? 0, root }));
  }
}

function byDocument(events: readonly Event[]): Event[][] {
  const documents: Event[][] = [];
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) documents.push([]);
    else documents.at(-1)?.push(event);
  }
  return documents;
}

function refuseLoneAlias(node: Node): void {
  if (node.kind !== "alias" || node.target) return;
  const help = "set the anchor above its first use, inside this same text; if the `*` is part of the value, add quotes";
  throw new Unreadable(unknownAnchor(node, help));
}

function valueIfPlain(root: Node): ReturnType<typeof buildValue> | undefined {
  try {
    return buildValue(root);
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}
