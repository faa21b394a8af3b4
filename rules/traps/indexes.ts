import { addTo } from "../../src/api/index.ts";

/** Leaves out the items that have no key. */
export function indexBy<V>(items: readonly V[], keyOf: (item: V) => string | undefined): Map<string, V[]> {
  const index = new Map<string, V[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined) addTo(index, key, item);
  }
  return index;
}
