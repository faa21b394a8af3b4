import {
  child,
  defineReleaseRule,
  isObject,
  isTransposition,
  type Json,
  type Path,
  quoted,
  valueAt,
} from "../../src/api/index.ts";
import { hinted, isSetBeside, nameOf } from "./wording.ts";

const SHORTEST_KEY = 6;

/** A letter more or less at either end, or another letter, often makes another word: `listener`, `ports`, `minSize`. */
function isTypo(written: string, meant: string): boolean {
  if (meant.length < SHORTEST_KEY || written === meant || /\d/.test(written + meant)) return false;
  if (written.toLowerCase() === meant.toLowerCase()) return /[a-z][A-Z]/.test(meant);
  if (isTransposition(written, meant)) return true;
  const isWithout = (long: string, short: string, at: number): boolean =>
    long.slice(0, at) + long.slice(at + 1) === short;
  const inner = Array.from({ length: meant.length - 2 }, (_, index) => index + 1);
  return inner.some(
    (at) => isWithout(meant, written, at) || (isWithout(written, meant, at) && written[at] === written[at + 1]),
  );
}

function typosIn(written: Json | undefined, defaults: Json | undefined, path: Path): { path: Path; key: string }[] {
  if (!isObject(written) || !isObject(defaults)) return [];
  return Object.keys(written).flatMap((name) => {
    if (child(defaults, name) !== undefined) return typosIn(written[name], defaults[name], [...path, name]);
    const key = Object.keys(defaults).find((other) => isTypo(name, other));
    return key === undefined ? [] : { path: [...path, name], key };
  });
}

export default defineReleaseRule({
  id: "chart-value-misspelled",
  outcome: "breaks",
  severity: "warning",
  summary: "In a map that takes any key, a key is a typo of one that the chart's defaults have there.",
  why: "The chart passes the map on whole. Helm merges it with the defaults, so the default stays in force, and the misspelled key goes along beside it.",
  cure: "Spell the key as the chart's `values.yaml` does.",
  source: "https://helm.sh/docs/chart_template_guide/values_files/",
  checkRelease(values, { chart, report }) {
    for (const { chart: outline, keys } of chart?.installed ?? []) {
      for (const { path, key } of typosIn(valueAt(values.written, keys), outline.defaults, keys)) {
        if (isSetBeside(values, path, key)) continue;
        const message = `the defaults of ${chart?.label} have no ${nameOf(path)}`;
        report({
          ...hinted(message, { type: "slip", key }, path, values),
          effect: `the default of ${quoted(key)} stays in force`,
        });
      }
    }
  },
});
