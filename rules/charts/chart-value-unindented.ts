import { child, defineReleaseRule, isList, isObject, type Json, type Path, quoted } from "../../src/api/index.ts";
import { nameOf } from "./wording.ts";

const AMOUNTS = ["cpu", "memory"];
/** Keys that charts have beneath another, and not beside it. */
const CHILDREN = new Map([
  ["image", ["repository"]],
  ["resources", ["limits", "requests"]],
  ["limits", AMOUNTS],
  ["requests", AMOUNTS],
  ["secretKeyRef", ["name", "key"]],
  ["configMapKeyRef", ["name", "key"]],
  ["valueFrom", ["secretKeyRef", "configMapKeyRef", "fieldRef"]],
]);
/** The keys of `ports` are the user's, and each holds these. */
const OF_PORT = ["enabled", "port", "protocol", "targetPort"];

export default defineReleaseRule({
  id: "chart-value-unindented",
  outcome: "dropped",
  severity: "warning",
  summary: "A key of the values is empty, and what belongs beneath it comes next, at the same depth.",
  why: "Helm takes the empty key for `null`, which removes the chart's default, and no template reads the keys beside it.",
  cure: "Indent those keys.",
  source: "https://helm.sh/docs/chart_template_guide/values_files/#deleting-a-default-key",
  checkRelease(values, context) {
    // With the chart, `chart-value-unread` knows where each key belongs.
    if (context.chart) return;
    const visit = (value: Json, path: Path): void => {
      if (isList(value)) for (const [index, item] of value.entries()) visit(item, [...path, index]);
      const entries = Object.entries(isObject(value) ? value : {});
      for (const [index, [key, inner]] of entries.entries()) {
        if (typeof inner !== "object") continue;
        visit(inner, [...path, key]);
        const [next] = (inner === null && entries[index + 1]) || [];
        if (next === undefined) continue;
        const isPort = path.at(-1) === "ports" && typeof child(value, "port") === "number";
        if (!(isPort ? OF_PORT : CHILDREN.get(key))?.includes(next)) continue;
        context.report({
          at: values.at([...path, next], "key"),
          message: `${quoted(next)} belongs under ${nameOf([...path, key])}, which is empty`,
          effect: "the chart does not read it",
          related: [{ at: values.at([...path, key], "key"), label: "empty" }],
        });
      }
    };
    visit(values.written, []);
  },
});
