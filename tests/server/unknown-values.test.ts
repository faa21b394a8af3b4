import { describe, expect, it } from "vitest";
import { formatPath, isObject, type Json, stringify, valueAt } from "../../src/base/json.ts";
import { TESTED_MINOR } from "../../src/schemas/bundled.ts";
import { type Place, placesOf, withValue } from "../../tools/differential/places.ts";
import { readSeeds } from "../../tools/differential/seeds.ts";
import { checkFiles } from "../support/run.ts";

// The seeds are objects that a real server accepts, so any of their values could be what a variable stands for.
const { seeds } = readSeeds(TESTED_MINOR);
const VARIABLE = "${VAR}";

interface Variant {
  readonly change: string;
  readonly object: Json | undefined;
}

function variantsAt(object: Json, { path, slot, value }: Place): Variant[] {
  if (path.length === 0) return [{ change: "nothing", object }];
  const inValue = { change: formatPath(path), object: withValue(object, path, VARIABLE) };
  if (!slot.endsWith("{}") || !isObject(valueAt(object, path.slice(0, -1)))) return [inValue];
  const inKey = withValue(withValue(object, path, undefined)!, [...path.slice(0, -1), VARIABLE], value);
  return [inValue, { change: `the key of ${formatPath(path)}`, object: inKey }];
}

describe("a variable in place of any value or map key of a valid object", () => {
  it.each(seeds)("is not rejected in $label", async ({ object, kind }) => {
    const variants = placesOf(object, kind.schema).flatMap((place) => variantsAt(object, place));
    const text = variants.map((variant) => `${stringify(variant.object)}\n---\n`).join("");
    const { findings, summary } = await checkFiles({ "variants.yaml": text });
    const errors = findings.filter(({ outcome }) => outcome === "rejected" || outcome === "dropped");
    expect(summary.objects).toBe(variants.length);
    expect(errors.map(({ line, message }) => `${variants[(line - 1) / 2]?.change}: ${message}`)).toEqual([]);
  });
});
