import type { Condition, Use, ValuesPath } from "../analysis-types.ts";
import { clausesOf } from "../conditions.ts";
import type { Heap } from "./heap.ts";
import { mayContain } from "./inputs.ts";
import type { Sighting, Sink } from "./layout.ts";

/** Gives each distinct condition a number. */
export class ConditionTable {
  readonly conditions: Condition[] = [null];
  private readonly indexes = new Map<Condition | string, number>([[null, UNKNOWN]]);

  indexOf(condition: Condition): number {
    const known = this.indexes.get(condition);
    if (known !== undefined) return known;
    const text = JSON.stringify(condition);
    const index = this.indexes.get(text) ?? this.conditions.push(condition) - 1;
    this.indexes.set(text, index).set(condition, index);
    return index;
  }
}

const UNKNOWN = 0;
const MOST_CASES = 2;

/** What holds in both cases. It is exact when one case takes in the other. */
function common(a: readonly number[], b: readonly number[]): readonly number[] {
  const shared = a.filter((index) => b.includes(index));
  return shared.length === a.length || shared.length === b.length ? shared : [...new Set([...shared, UNKNOWN])];
}

/** The uses that one chart's templates make of values, each once. */
export class Uses implements Sink {
  readonly heap: Heap;
  private readonly table: ConditionTable;
  private readonly cases = new Map<string, Set<string>>();
  private readonly seen = new Map<string, { sighting: Sighting; when: readonly number[] }>();

  constructor(heap: Heap, table: ConditionTable) {
    this.heap = heap;
    this.table = table;
  }

  note(sighting: Sighting): void {
    const { input, form, to, except, guards } = sighting;
    if (input.isVague || guards.includes(false) || (form === "plain" && !to)) return;
    const place = JSON.stringify([input.path, form, to, except]);
    const when = [...new Set(guards.flatMap(clausesOf).map((clause) => this.table.indexOf(clause)))];
    // A few cases that are known in full are kept apart, so that one which is not does not cast doubt on them.
    const cases = this.cases.get(place) ?? new Set<string>();
    if (!when.includes(UNKNOWN) && cases.size < MOST_CASES) this.cases.set(place, cases.add(when.join()));
    const key = cases.has(when.join()) ? `${place} ${when.join()}` : place;
    const before = this.seen.get(key)?.when;
    this.seen.set(key, { sighting, when: before ? common(before, when) : when });
  }

  /** Only once every template has run, since any of them may change a value. */
  list(): Use[] {
    const changes = this.heap.overlaid.flatMap((other) =>
      [...(other.overlay?.changed ?? [])].map((key) => [...other.path, key]),
    );
    return [...this.seen.values()].flatMap(({ sighting: { input, form, to, except = [] }, when }): Use[] => {
      const { path } = input;
      const beneath = changes.filter((changed) => changed.length > path.length && mayContain(path, changed));
      const isSet = changes.some((changed) => mayContain(changed, path));
      const isUnsure = isSet || beneath.length > 0 || input.overlay !== undefined;
      // A chart that asks for a value's type may well deal with a number.
      if (input.isTyped && form !== "yaml" && (isUnsure || when.includes(UNKNOWN))) return [];
      const left: ValuesPath[] = [
        ...except.map((key) => [key]),
        ...beneath.map((changed) => changed.slice(path.length)),
      ];
      return [
        {
          from: path,
          form,
          to,
          except: left.length > 0 ? left : undefined,
          when: isUnsure ? [...new Set([...when, UNKNOWN])] : when,
        },
      ];
    });
  }
}
