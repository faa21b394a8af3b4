import type { Path } from "../base/json.ts";
import type { ObjectId } from "../model/object.ts";
import { asWritten } from "../model/unknown.ts";
import type { Dialect } from "./dialect.ts";
import { type Document, splitDocuments } from "./documents.ts";
import { MAX_OBJECT_SIZE, Unreadable } from "./flaw.ts";
import { type LargeList, splitLargeList } from "./large-list.ts";
import { type Range, restOfLine, shifted } from "./lines.ts";
import { parseDocument } from "./parse.ts";
import { type CollectionNode, type Node, pairsOf } from "./tree.ts";
import { isMergeKey, nameOf } from "./values.ts";

type Owner = Pick<ObjectId, "document" | "item">;

/** Where a path, or as much of it as is there, is written. */
export interface Place {
  /** The offset in the file that the nodes' offsets count from. */
  readonly base: number;
  readonly json: boolean;
  readonly node: Node;
  readonly key?: Node;
  readonly parent?: CollectionNode;
  /** False when `node` is only the nearest written ancestor. */
  readonly exact: boolean;
  /** An alias or an anchor lies on the way, so that an edit here may show elsewhere. */
  readonly shared: boolean;
}

interface Member {
  readonly key?: Node;
  readonly node: Node;
  readonly parent: CollectionNode;
}

/** How much text may have its parsed tree kept at once. */
const KEPT_TEXT = 4 * 1024 * 1024;

/** Finds paths in a text, parsing only the documents that it is asked about. */
export class Places {
  private documents: Document[] | undefined;
  private lists: Map<number, LargeList | undefined> | undefined;
  private trees: Map<Range, Node | undefined> | undefined;
  private members: WeakMap<CollectionNode, Map<string, Member>> | undefined;
  private kept = 0;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect = "kubectl",
  ) {}

  /** Undefined when the document cannot be parsed. */
  find(owner: Owner, path: Path): Place | undefined {
    const document = this.documentAt(owner.document);
    if (!document) return undefined;
    const { json } = document;
    const alone = owner.item === undefined ? undefined : this.largeList(owner.document, document)?.items[owner.item];
    const root = this.treeOf(alone ?? document, document);
    if (!root) return undefined;
    const toItem = owner.item === undefined ? [] : !alone ? ["items", owner.item] : json ? [] : [0];
    const base = (alone ?? document).start;
    let place: Place = { base, json, node: root, exact: true, shared: false };
    for (const step of [...toItem, ...path]) {
      const shared = place.shared || place.node.kind === "alias" || place.node.anchor !== undefined;
      const holder = place.node.kind === "alias" ? place.node.target : place.node;
      const member = holder?.kind === "map" || holder?.kind === "list" ? this.memberOf(holder, step) : undefined;
      if (!member) return { ...place, exact: false };
      const { key, node, parent } = member;
      place = { base, json, node, key, parent, exact: true, shared: shared || parent !== holder };
    }
    return place;
  }

  /** What to underline for a path. */
  rangeOf(owner: Owner, path: Path, part?: "key" | "value"): Range {
    const place = this.find(owner, path);
    if (!place) {
      const start = this.documentAt(owner.document)?.start ?? 0;
      return { start, end: Math.min(restOfLine(this.text, start).end, start + 1) };
    }
    const { node, key, base, exact } = place;
    const scalar = node.kind === "scalar" || node.kind === "alias";
    const wantsKey = !exact || part === "key" || (part === undefined && !scalar) || node.start === node.end;
    return shifted(key && wantsKey ? key : headOf(node), base);
  }

  /** The documents with their offsets, in the order that `ObjectId.document` counts. */
  allDocuments(): readonly Document[] {
    this.documents ??= Array.from(splitDocuments(this.text), (document) => ({ ...document, value: undefined }));
    return this.documents;
  }

  private documentAt(index: number): Document | undefined {
    return this.allDocuments()[index];
  }

  private largeList(index: number, document: Document): LargeList | undefined {
    this.lists ??= new Map();
    if (!this.lists.has(index)) this.lists.set(index, splitLargeList(this.text, document));
    return this.lists.get(index);
  }

  private treeOf(range: Range, document: Document): Node | undefined {
    this.trees ??= new Map();
    if (this.trees.has(range)) return this.trees.get(range);
    // The last tree stays, so that findings which relate two large documents do not parse them in turn for ever.
    if (this.kept > KEPT_TEXT) {
      this.trees = new Map([...this.trees].slice(-1));
      this.kept = 0;
    }
    const root = treeOf(this.text, range, document, this.dialect);
    this.trees.set(range, root);
    this.kept += range.end - range.start;
    return root;
  }

  private memberOf(parent: CollectionNode, step: string | number): Member | undefined {
    if (typeof step === "string") {
      return parent.kind === "map" ? this.membersOf(parent).get(asWritten(step)) : undefined;
    }
    const node = parent.kind === "list" ? parent.children[step] : undefined;
    return node && { node, parent };
  }

  /** The pair that wins for each key, merges included. */
  private membersOf(parent: CollectionNode): ReadonlyMap<string, Member> {
    this.members ??= new WeakMap();
    const known = this.members.get(parent);
    if (known) return known;
    const members = new Map<string, Member>();
    this.members.set(parent, members);
    for (const { key, value } of pairsOf(parent)) {
      if (!isMergeKey(key)) {
        // A path may come from either reading: `on` is `true` to kubectl alone.
        for (const name of [nameOf(key), nameOf(key, "kustomize")])
          members.set(name ?? "", { key, node: value, parent });
        continue;
      }
      for (const source of value.kind === "list" ? value.children.toReversed() : [value]) {
        const map = source.kind === "alias" ? source.target : source;
        for (const [name, member] of map?.kind === "map" ? this.membersOf(map) : []) {
          if (this.dialect === "kubectl" || members.get(name)?.parent !== parent) members.set(name, member);
        }
      }
    }
    return members;
  }
}

/** Undefined when that part of the text is empty, too large or not YAML. */
export function treeOf(text: string, { start, end }: Range, document: Document, dialect?: Dialect): Node | undefined {
  if (end - start > MAX_OBJECT_SIZE) return undefined;
  try {
    return parseDocument(text.slice(start, end), document, dialect).root;
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

/** The part of a node that stands for it: a scalar, or the first key or item of a collection. */
function headOf(node: Node): Range {
  if (node.kind === "alias") return node;
  if (node.kind === "scalar") {
    if (node.start === node.end) return { start: Math.max(0, node.start - 1), end: node.end };
    return node.style === "block" ? { start: node.start, end: node.start + 1 } : node;
  }
  const [first] = node.children;
  return first ? headOf(first) : node;
}
