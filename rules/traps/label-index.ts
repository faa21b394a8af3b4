import {
  addTo,
  isOpen,
  isUnknown,
  type Labels,
  meets,
  perObject,
  type Requirement,
  type Selector,
} from "../../src/api/index.ts";
import { indexBy } from "./indexes.ts";
import { isKnown, namespaceKey } from "./namespaces.ts";

export interface Labelled {
  readonly namespace: string | undefined;
  readonly labels: Labels;
}

/** Answers selectors over some items. Equal questions get the very same array, so callers can use `perObject`. */
class Selectable<T extends Labelled> {
  private readonly byLabel = new Map<string, T[]>();
  private readonly byUnknownValue = new Map<string, T[]>();
  private readonly open: T[] = [];
  private readonly answers = new Map<string, readonly T[]>();

  constructor(private readonly items: readonly T[]) {
    for (const item of items) {
      if (isOpen(item.labels)) this.open.push(item);
      for (const [key, value] of Object.entries(item.labels)) {
        if (isUnknown(value)) addTo(this.byUnknownValue, key, item);
        else addTo(this.byLabel, `${key}=${value}`, item);
      }
    }
  }

  select(selector: Selector, certain: boolean): readonly T[] {
    const question = JSON.stringify([certain, selector]);
    let answer = this.answers.get(question);
    if (!answer) {
      const isSelected = ({ labels }: T): boolean => selector.every((wanted) => meets(labels, wanted) ?? !certain);
      answer = this.candidates(selector, certain).flatMap((items) => items.filter(isSelected));
      this.answers.set(question, answer);
    }
    return answer;
  }

  /** Those that may meet the selector's rarest requirement. */
  private candidates(selector: Selector, certain: boolean): readonly (readonly T[])[] {
    const sizeOf = (lists: readonly (readonly T[])[]): number => lists.reduce((sum, list) => sum + list.length, 0);
    return selector
      .map((wanted) => this.holders(wanted, certain))
      .reduce((best, next) => (sizeOf(next) < sizeOf(best) ? next : best), [this.items]);
  }

  private holders({ key, values, negated }: Requirement, certain: boolean): readonly (readonly T[])[] {
    if (negated || !values) return [this.items];
    const known = values.map((value) => this.byLabel.get(`${key}=${value}`) ?? []);
    return certain ? known : [...known, this.byUnknownValue.get(key) ?? [], this.open];
  }
}

export class LabelIndex<T extends Labelled> {
  private readonly byNamespace: Map<string, T[]>;
  private readonly unplaced: readonly T[];
  private readonly selectable = perObject((items: readonly T[]) => new Selectable(items));

  constructor(private readonly items: readonly T[]) {
    this.byNamespace = indexBy(items, (item) => namespaceKey(item.namespace));
    this.unplaced = items.filter((item) => !isKnown(item.namespace));
  }

  /** What a selector in this namespace is sure to select: the only items that may be held against it. */
  certain(namespace: string | undefined, selector: Selector): readonly T[] {
    const key = namespaceKey(namespace);
    return this.select(key === undefined ? undefined : this.byNamespace.get(key), selector, true);
  }

  certainAnywhere(selector: Selector): readonly T[] {
    return this.select(this.items, selector, true);
  }

  /** All that it might select, in several lists: any of these can excuse it. */
  possible(namespace: string | undefined, selector: Selector): readonly (readonly T[])[] {
    const places = isKnown(namespace) ? [this.byNamespace.get(namespace), this.unplaced] : [this.items];
    return places.map((items) => this.select(items, selector, false));
  }

  private select(items: readonly T[] | undefined, selector: Selector, certain: boolean): readonly T[] {
    return items ? this.selectable(items).select(selector, certain) : [];
  }
}
