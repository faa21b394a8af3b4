import { isAscii } from "node:buffer";

/** A topic and a key, by their place in the log's list of names. */
export type NameId = number;
/** One computation, by the place where its numbers start. It never changes: a newer one is added after it. */
export type Entry = number;

/** Holds the large results, such as CRDs, so that only those who want one read it. */
export interface Annex {
  read(topic: string, key: string, version: number): string | undefined;
  write(topic: string, key: string, version: number, json: string): void;
}

interface Names {
  readonly topics: string[];
  readonly keys: string[];
  /** For each name: its topic, its key, and its newest entry. An input has none. */
  readonly rows: number[];
}

// An entry has these numbers, and then the name and the version of each thing that it read.
const [VERSION, TEXT_START, TEXT_LENGTH, READS, HEAD] = [0, 1, 2, 3, 4];
const [NONE, IN_ANNEX] = [-1, -2];
const LARGEST_INLINE = 4096;
const MOST_TOPICS = 512;
const WORD = Float64Array.BYTES_PER_ELEMENT;

/**
 * What earlier computations read and gave. A hook must try tens of thousands of them to find the few that no longer hold,
 * so they are numbers in one array, which is used as it lies in the file.
 */
export class MemoLog {
  isChanged = false;
  private readonly names: Names = { topics: [], keys: [], rows: [] };
  private readonly topicIds = new Map<string, number>();
  private readonly keyIds = new Map<string, number>();
  private readonly nameIds = new Map<number, NameId>();
  private numbers: Float64Array = new Float64Array(1024);
  private used = 0;
  private readonly text: string = "";
  private readonly addedTexts = new Map<number, string>();
  private textLength = 0;
  /** The bytes of entries that have a successor. */
  private waste = 0;

  /** `bytes` are those of `toBytes`, in a buffer whose start they are aligned with. */
  constructor(
    bytes?: Buffer,
    private readonly annex?: Annex,
  ) {
    if (!bytes) return;
    const [used = 0, namesLength = 0, waste = 0] = new Float64Array(bytes.buffer, bytes.byteOffset, 3);
    const namesStart = (3 + used) * WORD;
    this.numbers = new Float64Array(bytes.buffer, bytes.byteOffset + 3 * WORD, used);
    this.names = JSON.parse(decoded(bytes.subarray(namesStart, namesStart + namesLength)));
    this.text = decoded(bytes.subarray(namesStart + namesLength));
    [this.used, this.waste, this.textLength] = [used, waste, this.text.length];
    const { topics, keys, rows } = this.names;
    for (let id = 0; id < topics.length; id++) this.topicIds.set(topics[id] as string, id);
    for (let id = 0; id < keys.length; id++) this.keyIds.set(keys[id] as string, id);
    for (let id = 0; id < rows.length; id += 3)
      this.nameIds.set(pairOf(rows[id] as number, rows[id + 1] as number), id);
  }

  find(topic: string, key: string): NameId | undefined {
    const topicId = this.topicIds.get(topic);
    const keyId = this.keyIds.get(key);
    return topicId === undefined || keyId === undefined ? undefined : this.nameIds.get(pairOf(topicId, keyId));
  }

  /** Adds the name if it is new. */
  nameOf(topic: string, key: string): NameId {
    const { topics, keys, rows } = this.names;
    const topicId = placeOf(topic, topics, this.topicIds);
    const keyId = placeOf(key, keys, this.keyIds);
    let name = this.nameIds.get(pairOf(topicId, keyId));
    if (name === undefined) {
      name = rows.push(topicId, keyId, NONE) - 3;
      this.nameIds.set(pairOf(topicId, keyId), name);
    }
    return name;
  }

  topicOf(name: NameId): string {
    return this.names.topics[this.names.rows[name] as number] as string;
  }

  keyOf(name: NameId): string {
    return this.names.keys[this.names.rows[name + 1] as number] as string;
  }

  entryOf(name: NameId): Entry | undefined {
    const entry = this.names.rows[name + 2];
    return entry === NONE ? undefined : entry;
  }

  versionOf(entry: Entry): number {
    return this.numbers[entry + VERSION] as number;
  }

  readCount(entry: Entry): number {
    return this.numbers[entry + READS] as number;
  }

  nameRead(entry: Entry, index: number): NameId {
    return (this.numbers[entry + HEAD + 2 * index] as number) | 0;
  }

  versionRead(entry: Entry, index: number): number {
    return this.numbers[entry + HEAD + 2 * index + 1] as number;
  }

  /** The result, where it was kept. */
  jsonOf(name: NameId, entry: Entry): string | undefined {
    if (this.numbers[entry + TEXT_START] !== IN_ANNEX) return this.inlineText(entry);
    return this.annex?.read(this.topicOf(name), this.keyOf(name), this.versionOf(entry));
  }

  add(name: NameId, version: number, reads: readonly NameId[], seen: readonly number[], json?: string): void {
    const isLarge = json !== undefined && json.length > LARGEST_INLINE && this.annex !== undefined;
    if (isLarge) this.annex.write(this.topicOf(name), this.keyOf(name), version, json);
    const old = this.entryOf(name);
    if (old !== undefined) {
      const isSame =
        this.versionOf(old) === version &&
        (this.numbers[old + TEXT_START] === NONE) === (json === undefined) &&
        this.readCount(old) === reads.length &&
        reads.every((read, at) => this.nameRead(old, at) === read && this.versionRead(old, at) === seen[at]);
      if (isSame) return;
      this.waste += (HEAD + 2 * this.readCount(old)) * WORD + (this.numbers[old + TEXT_LENGTH] as number);
    }
    this.append(name, version, reads, seen, isLarge ? IN_ANNEX : (json ?? NONE));
  }

  toBytes(): Buffer {
    if (3 * this.waste > this.used * WORD + this.textLength) return this.compacted().toBytes();
    const names = Buffer.from(JSON.stringify(this.names));
    return Buffer.concat([
      new Uint8Array(Float64Array.of(this.used, names.length, this.waste).buffer),
      new Uint8Array(this.numbers.buffer, this.numbers.byteOffset, this.used * WORD),
      names,
      Buffer.from(this.text),
      Buffer.from([...this.addedTexts.values()].join("")),
    ]);
  }

  /** `text` is the result, or a mark that says why it is not here. */
  private append(
    name: NameId,
    version: number,
    reads: readonly NameId[],
    seen: readonly number[],
    text: string | number,
  ): void {
    const entry = this.used;
    this.used += HEAD + 2 * reads.length;
    if (this.used > this.numbers.length) {
      const larger = new Float64Array(Math.ceil(1.5 * this.used));
      larger.set(this.numbers);
      this.numbers = larger;
    }
    const { numbers } = this;
    numbers[entry + VERSION] = version;
    numbers[entry + TEXT_START] = typeof text === "string" ? this.textLength : text;
    numbers[entry + READS] = reads.length;
    for (let at = 0; at < reads.length; at++) {
      numbers[entry + HEAD + 2 * at] = reads[at] as number;
      numbers[entry + HEAD + 2 * at + 1] = seen[at] as number;
    }
    if (typeof text === "string") {
      numbers[entry + TEXT_LENGTH] = text.length;
      this.addedTexts.set(this.textLength, text);
      this.textLength += text.length;
    }
    this.names.rows[name + 2] = entry;
    this.isChanged = true;
  }

  private inlineText(entry: Entry): string | undefined {
    const start = this.numbers[entry + TEXT_START] as number;
    if (start < 0) return undefined;
    return this.addedTexts.get(start) ?? this.text.slice(start, start + (this.numbers[entry + TEXT_LENGTH] as number));
  }

  /** Only the newest entry of each name. */
  private compacted(): MemoLog {
    const log = new MemoLog();
    const renamed = (name: NameId): NameId => log.nameOf(this.topicOf(name), this.keyOf(name));
    for (const name of this.nameIds.values()) {
      const entry = this.entryOf(name);
      if (entry === undefined) continue;
      const reads = Array.from({ length: this.readCount(entry) }, (_, at) => renamed(this.nameRead(entry, at)));
      const seen = reads.map((_, at) => this.versionRead(entry, at));
      const text = this.inlineText(entry) ?? (this.numbers[entry + TEXT_START] as number);
      log.append(renamed(name), this.versionOf(entry), reads, seen, text);
    }
    return log;
  }
}

function pairOf(topicId: number, keyId: number): number {
  return keyId * MOST_TOPICS + topicId;
}

function placeOf(text: string, list: string[], places: Map<string, number>): number {
  let place = places.get(text);
  if (place === undefined) {
    place = list.push(text) - 1;
    places.set(text, place);
  }
  return place;
}

function decoded(bytes: Buffer): string {
  return bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
}
