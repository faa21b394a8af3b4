import { childOf, isOpenAt, mayContain } from "./inputs.ts";
import {
  type Box,
  constant,
  EACH,
  either,
  gather,
  type Input,
  isData,
  isText,
  NIL,
  NOTHING,
  OPAQUE,
  only,
  SOME,
  type Step,
  type Term,
  unsure,
  type Value,
} from "./terms.ts";

const MOST_STEPS = 6_000_000;

/** A step, or one of the keys of these maps. */
export type Lookup = Step | ReadonlySet<Input>;

export class TooMuchWork extends Error {}

/** The values and the boxes of one analysis. Each look into the values is noted in the tree under `root`. */
export class Heap {
  readonly root: Input = { type: "input", path: [], isVague: false, children: new Map() };
  readonly overlaid: Input[] = [];
  /** The age of the next box, and that of the oldest box to have gained something. An input's overlay has age 0. */
  age = 1;
  oldestChanged = Infinity;
  private steps = 0;
  private readonly twins = new Map<Input, { readonly overlays: Box[]; count: number }>();

  spend(steps = 1): void {
    this.steps += steps;
    if (this.steps > MOST_STEPS) throw new TooMuchWork();
  }

  box(content: Partial<Box> = {}): Box {
    return { type: "box", age: this.age++, fields: new Map(), rest: NOTHING, layers: NOTHING, ...content };
  }

  map(fields: Iterable<readonly [string, Value]>): Value {
    return only(this.box({ fields: new Map(fields) }));
  }

  list(items: readonly Value[]): Value {
    return only(this.box({ isList: true, fields: new Map(items.map((item, index) => [String(index), item])) }));
  }

  /** What is put into the copy stays out of the original. */
  copy(value: Value, omitted?: readonly string[]): Value {
    return value.terms.some(isData) ? only(this.box({ layers: value, omitted })) : value;
  }

  get(value: Value, step: Lookup, seen = new Set<Box>()): Value {
    const found = gather(value.terms.map((term) => this.getFrom(term, step, seen)));
    return value.isUnsure ? { ...found, isUnsure: true, isAstray: found.isAstray || value.isAstray } : found;
  }

  /** The keys of a map, or the positions of a list. Every one of them counts as read. */
  keys(value: Value): Value {
    const keys: Value[] = [];
    for (const term of this.layersOf(value)) {
      if (term.type === "input") {
        childOf(term, EACH);
        keys.push(only({ type: "key", of: term }));
        continue;
      }
      if (term.type === "box" && !term.isList) keys.push(...[...term.fields.keys()].map(constant));
      if (term.type !== "box" || term.isList || term.source || term.rest.terms.length > 0) keys.push(OPAQUE);
    }
    return either(keys);
  }

  /** A value's terms, and those that lend them their content. */
  layersOf(value: Value): Set<Term> {
    const terms = new Set(value.terms);
    for (const term of terms) {
      this.spend();
      const beneath = term.type === "input" ? this.overlaysOf(term) : term.type === "box" ? term.layers.terms : [];
      for (const layer of beneath) terms.add(layer);
    }
    return terms;
  }

  /** With no key, it may be any. */
  set(target: Value, key: string | undefined, value: Value): void {
    this.change(target, value, (box) => {
      if (key === undefined) box.rest = this.grown(box, box.rest, value);
      else {
        box.changed?.add(key);
        box.fields.set(key, this.grown(box, box.fields.get(key) ?? NIL, value));
      }
    });
  }

  merge(target: Value, layer: Value): void {
    this.change(target, layer, (box) => {
      box.layers = this.grown(box, box.layers, layer);
    });
  }

  /** Anything in this value may be read. */
  open(value: Value, spares?: (box: Box) => boolean): void {
    const terms = new Set(value.terms);
    for (const term of terms) {
      this.spend();
      if (term.type === "input") term.isOpen = true;
      else if (term.type === "box" && spares?.(term)) continue;
      const parts =
        term.type === "box" ? [...term.fields.values(), term.rest, term.layers] : isText(term) ? term.parts : [];
      for (const part of parts) for (const inner of part.terms) terms.add(inner);
    }
  }

  /** Opens what templates put into values that are open. */
  settle(): void {
    const closed = new Set(this.overlaid);
    for (let size = Infinity; closed.size < size; ) {
      size = closed.size;
      for (const input of closed) {
        this.spend(input.path.length * this.root.children.size);
        if (!input.overlay || !isOpenAt(this.root, input.path)) continue;
        closed.delete(input);
        this.open(only(input.overlay));
      }
    }
  }

  /** A change to every item of a list is also a change to its first, and the other way round. */
  private overlaysOf(input: Input): readonly Box[] {
    const known = this.twins.get(input) ?? { overlays: [], count: 0 };
    for (const { path, overlay } of this.overlaid.slice(known.count)) {
      this.spend();
      if (overlay && path.length === input.path.length && mayContain(path, input.path)) known.overlays.push(overlay);
    }
    known.count = this.overlaid.length;
    this.twins.set(input, known);
    return known.overlays;
  }

  private getFrom(term: Term, step: Lookup, seen: Set<Box>): Value {
    this.spend();
    if (term.type === "constant") return NIL;
    if (term.type === "files") return only(term);
    if (term.type === "input") {
      const added = this.overlaysOf(term).map((overlay) => this.getFromBox(overlay, step, seen));
      const own = typeof step === "object" ? (step.has(term) ? EACH : SOME) : step;
      return gather([only(childOf(term, own)), ...added]);
    }
    if (term.type !== "box") return OPAQUE;
    const found = this.getFromBox(term, step, seen);
    const isThere = step === EACH || (typeof step === "string" && term.fields.has(step));
    const isLent = term.layers.terms.length > 0 && !term.omitted?.some((key) => key === step);
    return isThere || isLent ? found : gather([found, NIL]);
  }

  private getFromBox(box: Box, step: Lookup, seen: Set<Box>): Value {
    if (seen.has(box)) return NOTHING;
    seen.add(box);
    const isNamed = typeof step === "string";
    if (box.source) this.unfold(box, isNamed ? step : "");
    const isStrayed = isNamed && box.rest.terms.some(isData);
    const rest = isStrayed ? { ...box.rest, isUnsure: true, isAstray: true } : box.rest;
    const found = isNamed ? [box.fields.get(step) ?? NOTHING, rest] : [...box.fields.values(), rest];
    if (!isNamed || !box.omitted?.includes(step)) found.push(this.get(box.layers, step, seen));
    return gather(found);
  }

  /** A parsed box may have any field, and a template may put things into that too. */
  private unfold(box: Box, key: string): void {
    const field = box.fields.get(key) ?? NOTHING;
    if (field.terms.some((term) => term.type === "box" && term.source)) return;
    box.fields.set(key, gather([field, only(this.box({ age: box.age, source: box.source, isPart: true }))]));
  }

  private change(target: Value, added: Value, apply: (box: Box) => void): void {
    for (const term of target.terms) {
      if (term.type === "opaque") this.open(added);
      if (!isData(term)) continue;
      if (term.type === "input" && !term.overlay) this.overlaid.push(term);
      const box = term.type === "box" ? term : (term.overlay ??= this.box({ age: 0 }));
      box.changed ??= new Set();
      apply(box);
    }
  }

  private grown(box: Box, before: Value, added: Value): Value {
    const after = unsure(gather([before, added]));
    if (after.terms.length > before.terms.length) this.oldestChanged = Math.min(this.oldestChanged, box.age);
    return after;
  }
}
