import { digest } from "./digest.ts";

/** What is kept of one computation between runs. */
export interface Saved {
  readonly version: string;
  /** For each thing that it read, in order: its topic, its key and its version. */
  readonly reads: readonly string[];
  /** The result as JSON, where it may be kept. */
  readonly json: () => string | undefined;
}

export interface Storage {
  load(topic: string, key: string): Saved | undefined;
  store(topic: string, key: string, saved: Saved): void;
}

/**
 * Given for a result that is plain JSON, and says whether it may be written to the disk. Either way, those who read such
 * a result stay valid when it is computed again and comes out the same.
 */
export type Keeps<V> = (value: V) => boolean;

export const ALWAYS = (): boolean => true;
export const NEVER = (): boolean => false;

interface Topic {
  readonly name: string;
  readonly nodes: Map<string, Node>;
  /** Brings a node up to date from its key alone. */
  update?: (node: Node) => void;
  isInput?: boolean;
  isInlined?: boolean;
}

interface Node {
  readonly topic: Topic;
  readonly key: string;
  /** Absent while it is not valid. */
  version: string | undefined;
  value: unknown;
  json: Saved["json"] | undefined;
  reads: readonly Node[] | undefined;
  seen: readonly string[];
  checkedAt: number;
  /** Its readers note what it read in its place, which keeps the saved graph small. */
  isInlined: boolean;
}

const ABSENT = Symbol("absent");
const MOST_INLINED_READS = 4;
/** A result that nothing has asked for in this many changes is let go. */
const IDLE_REVISIONS = 128;

/**
 * Remembers results together with what each one read. A result holds for as long as those reads give what they gave
 * then: within a run, between an editor's keystrokes, and, with a `Storage`, from one run to the next.
 * A computation must depend on nothing but its key and what it reads through this memo.
 */
export class Memo {
  private readonly topics = new Map<string, Topic>();
  private reader: Set<Node> | undefined;
  private revision = 0;

  /** For a computation that rests on something which cannot be watched, such as a program. It holds for this run only. */
  readonly volatile = this.input(
    "run",
    () => undefined,
    () => `${Date.now()}-${Math.random()}`,
  ).bind(undefined, "");

  constructor(private readonly storage?: Storage) {}

  /** Something from outside. It is read once, and again by `refresh`. Its version covers whatever it reads in turn. */
  input<V>(name: string, read: (key: string) => V, versionOf: (value: V, key: string) => string): (key: string) => V {
    const topic = this.topicOf(name);
    const update = (node: Node): void => {
      node.value = read(node.key);
      node.version = versionOf(node.value as V, node.key);
    };
    Object.assign(topic, { isInput: true, update });
    return (key) => {
      const node = nodeOf(topic, key);
      if (node.version === undefined) this.unseen(update, node);
      this.reader?.add(node);
      return node.value as V;
    };
  }

  /** A computation that needs only its key, so that it can be tried again to see whether its readers still hold. */
  define<V>(name: string, compute: (key: string) => V, keeps?: Keeps<V>): (key: string) => V {
    if (keeps) this.topicOf(name).update = (node) => this.run(node, () => compute(node.key), keeps);
    return (key) => this.get(name, key, () => compute(key), keeps);
  }

  /**
   * Plain JSON about a whole repository, which is kept, and what is made of it to look things up. A later run then has
   * the index without working it out, and its readers stay valid when it comes out the same.
   */
  index<V extends object, I>(name: string, compute: () => V, arrange: (value: V) => I): () => I {
    const kept = this.define(name, compute, ALWAYS);
    const arranged = new WeakMap<object, I>();
    return () => {
      const value = kept("");
      if (!arranged.has(value)) arranged.set(value, arrange(value));
      return arranged.get(value) as I;
    };
  }

  /** The topic and the key are written to the disk, so neither may hold a Secret's value. Nobody may change the result. */
  get<V>(name: string, key: string, compute: () => V, keeps?: Keeps<V>): V {
    const node = nodeOf(this.topicOf(name), key);
    const isAtHand = (keeps || node.value !== ABSENT) && this.holds(node);
    const json = isAtHand && node.value === ABSENT ? node.json?.() : undefined;
    if (json !== undefined) node.value = JSON.parse(json);
    if (!isAtHand || node.value === ABSENT) this.run(node, compute, keeps);
    if (node.isInlined) for (const read of node.reads ?? []) this.reader?.add(read);
    else this.reader?.add(node);
    return node.value as V;
  }

  /** The result as it last was, whether or not it still holds. No computation may rest on it. */
  last<V>(name: string, key: string): V | undefined {
    const value = this.topicOf(name).nodes.get(key)?.value;
    return value === ABSENT ? undefined : (value as V | undefined);
  }

  /** For many results that read the same few things. Their readers note those things once, and no result is saved. */
  inline(name: string): void {
    this.topicOf(name).isInlined = true;
  }

  /** Reads inputs again: one, all of a topic, or all but the run itself. True when any has changed. */
  refresh(name?: string, key?: string): boolean {
    let hasChanged = false;
    for (const topic of name === undefined ? this.topics.values() : [this.topicOf(name)]) {
      if (!topic.isInput || topic.name === "run") continue;
      for (const node of key === undefined ? topic.nodes.values() : [topic.nodes.get(key)]) {
        const before = node?.version;
        if (!node || before === undefined) continue;
        node.version = undefined;
        hasChanged = this.versionOf(node) !== before || hasChanged;
      }
    }
    if (hasChanged && ++this.revision % IDLE_REVISIONS === 0) this.forgetIdle();
    return hasChanged;
  }

  private topicOf(name: string): Topic {
    let topic = this.topics.get(name);
    if (!topic) {
      topic = { name, nodes: new Map() };
      this.topics.set(name, topic);
    }
    return topic;
  }

  /** The reads are tried in their order, so that none is made which the computation would no longer make. */
  private holds(node: Node): boolean {
    if (node.checkedAt === this.revision) return node.version !== undefined;
    if (!node.reads) this.load(node);
    const { version, reads, seen } = node;
    node.checkedAt = this.revision;
    node.version = undefined;
    if (!reads) return false;
    for (let at = 0; at < reads.length; at++) if (this.versionOf(reads[at] as Node) !== seen[at]) return false;
    node.version = version;
    return version !== undefined;
  }

  private versionOf(node: Node): string | undefined {
    const { isInput, update } = node.topic;
    if (isInput ? node.version !== undefined : this.holds(node)) return node.version;
    try {
      if (update) this.unseen(update, node);
    } catch {
      // Whoever still needs it will ask, and meet the same error.
    }
    return node.version;
  }

  private unseen(update: (node: Node) => void, node: Node): void {
    const outer = this.reader;
    this.reader = undefined;
    try {
      update(node);
    } finally {
      this.reader = outer;
    }
  }

  private load(node: Node): void {
    const saved = this.storage?.load(node.topic.name, node.key);
    if (!saved) return;
    const reads = Array<Node>(Math.floor(saved.reads.length / 3));
    const seen = Array<string>(reads.length);
    for (let at = 0; at < reads.length; at++) {
      reads[at] = nodeOf(this.topicOf(saved.reads[3 * at] ?? ""), saved.reads[3 * at + 1] ?? "");
      seen[at] = saved.reads[3 * at + 2] ?? "";
    }
    node.version = saved.version;
    node.json = saved.json;
    node.reads = reads;
    node.seen = seen;
    node.isInlined = mayBeInlined(node);
  }

  private run<V>(node: Node, compute: () => V, keeps: Keeps<V> | undefined): void {
    if (!this.storage && this.revision === 0) {
      // Most such memos never see a change, so reads are noted only after the first, which outdates everything.
      node.value = compute();
      node.version = "";
      node.checkedAt = 0;
      return;
    }
    const outer = this.reader;
    const reader = new Set<Node>();
    const known = node.checkedAt === this.revision ? node.version : undefined;
    this.reader = reader;
    let value: V;
    try {
      value = compute();
    } catch (error) {
      for (const read of reader) outer?.add(read);
      throw error;
    } finally {
      this.reader = outer;
    }
    const reads = [...reader];
    node.value = value;
    node.json = undefined;
    node.reads = reads;
    node.seen = reads.map(({ version }) => version ?? "");
    node.checkedAt = this.revision;
    node.isInlined = mayBeInlined(node);
    if (known !== undefined || (node.isInlined && !keeps)) node.version = known ?? "";
    else this.stamp(node, keeps);
  }

  /** Gives a new result its version. */
  private stamp<V>(node: Node, keeps: Keeps<V> | undefined): void {
    const json = keeps && jsonOf(node.value);
    node.version = digest(json ?? node.seen.join());
    // Past the first changes these are an editor's keystrokes, and to store each one's results would have no end.
    if (!this.storage || this.revision >= IDLE_REVISIONS) return;
    const reads: string[] = [];
    for (const { topic, key, version = "" } of node.reads ?? []) reads.push(topic.name, key, version);
    const kept = keeps?.(node.value as V) ? json : undefined;
    this.storage.store(node.topic.name, node.key, { version: node.version, reads, json: () => kept });
  }

  private forgetIdle(): void {
    for (const { nodes, isInput } of this.topics.values()) {
      if (isInput) continue;
      for (const [key, node] of nodes) if (node.checkedAt < this.revision - IDLE_REVISIONS) nodes.delete(key);
    }
  }
}

function nodeOf(topic: Topic, key: string): Node {
  let node = topic.nodes.get(key);
  if (!node) {
    node = {
      topic,
      key,
      version: undefined,
      value: ABSENT,
      json: undefined,
      reads: undefined,
      seen: NO_VERSIONS,
      checkedAt: -1,
      isInlined: false,
    };
    topic.nodes.set(key, node);
  }
  return node;
}

/** One that can be tried again from its key stays a step of its own, since it may come out the same. */
function mayBeInlined({ topic, reads = [] }: Node): boolean {
  return !topic.update && (topic.isInlined === true || reads.length <= MOST_INLINED_READS);
}

const NO_VERSIONS: readonly string[] = [];

/** Nothing for a value that holds a `bigint`, which JSON would not give back. */
function jsonOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}
