import { defineReleaseRule, isList, isObject, type Json, type Path } from "../../src/api/index.ts";
import { nameOf } from "./wording.ts";

function nullsAmongMaps(value: Json, path: Path): Path[] {
  if (isObject(value)) return Object.entries(value).flatMap(([key, inner]) => nullsAmongMaps(inner, [...path, key]));
  if (!isList(value)) return [];
  const isOfMaps = value.includes(null) && value.some(isObject);
  return value.flatMap((item, index) =>
    item === null && isOfMaps ? [[...path, index]] : nullsAmongMaps(item, [...path, index]),
  );
}

export default defineReleaseRule({
  id: "chart-value-empty-item",
  outcome: "breaks",
  severity: "warning",
  summary: "A list of maps in a release's values has a dash with nothing after it.",
  why: "The item is null. A template that reads a field of it fails, and one that passes the list on sends an item that is refused or empty.",
  cure: "Take the dash out, or comment it out with the rest of the item.",
  source: "https://yaml.org/spec/1.2.2/#72-empty-nodes",
  checkRelease(values, { report }) {
    for (const path of nullsAmongMaps(values.written, [])) {
      if (values.originOf(path.slice(0, -1)) === "parameter" || /^(?:null|~)/i.test(values.textOf(path, "value")))
        continue;
      report({ at: values.at(path), message: `this item of ${nameOf(path.slice(0, -1))} is empty, and so is null` });
    }
  },
});
