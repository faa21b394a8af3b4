import { hash } from "./digest.ts";
import type { Entry, MemoLog, NameId } from "./memo-log.ts";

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
  version: number | undefined;
  value: unknown;
  /** For a result of an earlier run. Its reads stay in the log. */
  saved: Saved | undefined;
  /** In the memo's own log. */
  name: NameId | undefined;
  reads: readonly Node[] | undefined;
  seen: readonly number[];
  checkedAt: number;
  /** Its readers note what it read in its place, which keeps the saved graph small. */
  isInlined: boolean;
}

/** A log, and what this memo has learnt of its names. */
interface History {
  readonly log: MemoLog;
  readonly inputs: Map<NameId, Node>;
  /** Each one's version in this revision, or NaN where only a computation can tell. */
  readonly versions: Map<NameId, number>;
}

interface Saved {
  readonly history: History;
  readonly name: NameId;
  readonly entry: Entry;
}

const ABSENT = Symbol("absent");
const MOST_INLINED_READS = 4;
/** A result that nothing has asked for in this many changes is let go. */
const IDLE_REVISIONS = 128;

/**
 * Remembers results together with what each one read. A result holds for as long as those reads give what they gave
 * then: within a run, between an editor's keystrokes, and, with a log, from one run to the next.
 * A computation must depend on nothing but its key and what it reads through this memo.
 */
export class Memo {
  private readonly topics = new Map<string, Topic>();
  private reader: Set<Node> | undefined;
  private revision = 0;
  private readonly histories: readonly History[];

  /** For a computation that rests on something which cannot be watched, such as a program. It holds for this run only. */
  readonly volatile = this.input(
    "run",
    () => undefined,
    () => `${Date.now()}-${Math.random()}`,
  ).bind(undefined, "");

  /** New results go to `log`. What that lacks is looked for in `borrowed`, which another memo writes. */
  constructor(
    private readonly log?: MemoLog,
    borrowed?: MemoLog,
  ) {
    this.histories = [log, borrowed].flatMap((it) => (it ? { log: it, inputs: new Map(), versions: new Map() } : []));
  }

  /** Something from outside. It is read once, and again by `refresh`. Its version covers whatever it reads in turn. */
  input<V>(name: string, read: (key: string) => V, versionOf: (value: V, key: string) => string): (key: string) => V {
    const topic = this.topicOf(name);
    const update = (node: Node): void => {
      node.value = read(node.key);
      node.version = hash(versionOf(node.value as V, node.key));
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
    const saved = isAtHand && node.value === ABSENT ? node.saved : undefined;
    const json = saved?.history.log.jsonOf(saved.name, saved.entry);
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
    if (!hasChanged) return false;
    for (const { versions } of this.histories) versions.clear();
    if (++this.revision % IDLE_REVISIONS === 0) this.forgetIdle();
    return true;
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
    if (!node.reads && !node.saved) this.load(node);
    const { version, reads, seen, saved } = node;
    node.checkedAt = this.revision;
    node.version = undefined;
    if (reads) {
      for (let at = 0; at < reads.length; at++) if (this.versionOf(reads[at] as Node) !== seen[at]) return false;
    } else if (!saved || !this.holdsAsSaved(saved)) {
      return false;
    }
    node.version = version;
    return version !== undefined;
  }

  /** A read gets a node only if something beneath it has changed, since it may yet come out the same. */
  private holdsAsSaved({ history, entry }: Saved): boolean {
    const { log } = history;
    for (let at = 0, count = log.readCount(entry); at < count; at++) {
      const name = log.nameRead(entry, at);
      const seen = log.versionRead(entry, at);
      if (this.versionIn(history, name) !== seen && this.versionOf(this.nodeIn(log, name)) !== seen) return false;
    }
    return true;
  }

  /** Follows the log down to the inputs, and computes nothing. */
  private versionIn(history: History, name: NameId): number {
    const { log, inputs, versions } = history;
    let version = versions.get(name);
    if (version !== undefined) return version;
    versions.set(name, Number.NaN);
    const entry = log.entryOf(name);
    if (entry === undefined) {
      const node = inputs.get(name) ?? this.nodeIn(log, name);
      if (!node.topic.isInput) return Number.NaN;
      inputs.set(name, node);
      version = this.versionOf(node) ?? Number.NaN;
    } else {
      for (let at = 0, count = log.readCount(entry); at < count; at++) {
        if (this.versionIn(history, log.nameRead(entry, at)) !== log.versionRead(entry, at)) return Number.NaN;
      }
      version = log.versionOf(entry);
    }
    versions.set(name, version);
    return version;
  }

  private nodeIn(log: MemoLog, name: NameId): Node {
    return nodeOf(this.topicOf(log.topicOf(name)), log.keyOf(name));
  }

  private versionOf(node: Node): number | undefined {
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
    for (const history of this.histories) {
      const { log } = history;
      const name = log.find(node.topic.name, node.key);
      const entry = name === undefined ? undefined : log.entryOf(name);
      if (name === undefined || entry === undefined) continue;
      node.saved = { history, name, entry };
      node.version = log.versionOf(entry);
      node.isInlined = mayBeInlined(node.topic, log.readCount(entry));
      if (!node.isInlined) return;
      node.reads = Array.from({ length: log.readCount(entry) }, (_, at) => this.nodeIn(log, log.nameRead(entry, at)));
      node.seen = node.reads.map((_, at) => log.versionRead(entry, at));
      return;
    }
  }

  private run<V>(node: Node, compute: () => V, keeps: Keeps<V> | undefined): void {
    if (!this.log && this.revision === 0) {
      // Most such memos never see a change, so reads are noted only after the first, which outdates everything.
      node.value = compute();
      node.version = 0;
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
    node.saved = undefined;
    node.reads = reads;
    node.seen = reads.map(({ version }) => version ?? Number.NaN);
    node.checkedAt = this.revision;
    node.isInlined = mayBeInlined(node.topic, reads.length);
    if (known !== undefined || (node.isInlined && !keeps)) node.version = known ?? 0;
    else this.stamp(node, keeps);
  }

  /** Gives a new result its version. */
  private stamp<V>(node: Node, keeps: Keeps<V> | undefined): void {
    const json = keeps && jsonOf(node.value);
    node.version = hash(json ?? Float64Array.from(node.seen));
    // Past the first changes these are an editor's keystrokes, and to store each one's results would have no end.
    const { log } = this;
    if (!log || this.revision >= IDLE_REVISIONS) return;
    const nameOf = (it: Node): NameId => (it.name ??= log.nameOf(it.topic.name, it.key));
    const kept = keeps?.(node.value as V) ? json : undefined;
    log.add(nameOf(node), node.version, node.reads?.map(nameOf) ?? [], node.seen, kept);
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
      saved: undefined,
      name: undefined,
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
function mayBeInlined(topic: Topic, reads: number): boolean {
  return !topic.update && (topic.isInlined === true || reads <= MOST_INLINED_READS);
}

const NO_VERSIONS: readonly number[] = [];

/** Nothing for a value that holds a `bigint`, which JSON would not give back. */
function jsonOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}
