import fc from "fast-check";
import { expect, test } from "vitest";
import { LabelIndex } from "../../rules/traps/label-index.ts";
import { meets } from "../../src/model/selectors.ts";
import { unknownValue } from "../../src/model/unknown.ts";

const key = fc.constantFrom("a", "b", "constructor");
const value = fc.constantFrom("1", "2");
const namespace = fc.constantFrom("x", "y", undefined);
const labels = fc.dictionary(
  fc.oneof(key, key, key, fc.constant(unknownValue())),
  fc.oneof(value, value, fc.constant(unknownValue())),
);
const requirement = fc.record(
  { key, values: fc.uniqueArray(value, { minLength: 1 }), negated: fc.boolean() },
  { requiredKeys: ["key"] },
);

test("the index answers as a scan of every item would", () => {
  const items = fc.array(fc.record({ namespace, labels }));
  const property = fc.property(items, namespace, fc.array(requirement, { maxLength: 2 }), (all, place, selector) => {
    const index = new LabelIndex(all);
    const places = (some: readonly object[]) => [...new Set(some)].map((item) => all.indexOf(item as never)).sort();
    const certain = all.filter(
      (item) => item.namespace === place && selector.every((r) => meets(item.labels, r) === true),
    );
    const possible = all.filter(
      (item) =>
        (!place || !item.namespace || item.namespace === place) &&
        selector.every((r) => meets(item.labels, r) !== false),
    );
    expect(places(index.certain(place, selector))).toEqual(places(certain));
    expect(places(index.possible(place, selector).flat())).toEqual(places(possible));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("equal selectors share one answer, so that rules can judge it once", () => {
  const index = new LabelIndex([{ namespace: "x", labels: { a: "1" } }]);
  const ask = () => index.certain("x", [{ key: "a", values: ["1"] }]);
  expect(ask()).toHaveLength(1);
  expect(ask()).toBe(ask());
});
