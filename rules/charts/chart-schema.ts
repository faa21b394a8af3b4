import {
  checkSchema,
  defineReleaseRule,
  type Finding,
  hintFor,
  isObject,
  isTruthy,
  type KnownChart,
  kindOf,
  listed,
  nearest,
  type Path,
  quoted,
  type SchemaFault,
  stringify,
  type Values,
  valueAt,
} from "../../src/api/index.ts";
import { hinted, nameOf } from "./wording.ts";

const MOST_LISTED = 12;
const TYPES: Readonly<Record<string, string>> = {
  array: "a list",
  slice: "a list",
  object: "a map",
  map: "a map",
  string: "a string",
  integer: "a whole number",
  number: "a number",
  float64: "a number",
  boolean: "a boolean",
  bool: "a boolean",
};

function describe(fault: SchemaFault, path: Path, values: Values, { analysis, label }: KnownChart): Finding {
  const value = valueAt(values.effective, path);
  const subject = path.length > 0 ? nameOf(path) : "the values";
  const origin = values.originOf(path);
  const name = origin || path.length === 0 || fault.type === "missing" ? subject : `${subject}, left at its default,`;
  const at = values.at(path);
  switch (fault.type) {
    case "missing":
      return { at, message: `${label} requires ${name}` };
    case "unknown-key":
      return hinted(
        `${label} allows no value ${name}`,
        hintFor(analysis, path, values.written, fault.declared),
        path,
        values,
      );
    case "wrong-type": {
      const allowed = listed(fault.allowed.map((type) => TYPES[type] ?? type));
      const wantsText = fault.allowed.includes("string") && typeof value !== "object";
      const help = origin === "parameter" ? "set `forceString: true`" : "put it in quotes";
      return {
        at,
        message: `${name} must be ${allowed} for ${label}, and is ${TYPES[kindOf(value)] ?? "null"}`,
        help: wantsText ? help : undefined,
      };
    }
    case "not-listed": {
      const allowed = fault.allowed
        .slice(0, MOST_LISTED)
        .map((item) => quoted(typeof item === "string" && item ? item : stringify(item)));
      const suggestion = nearest(
        String(value),
        fault.allowed.filter((item) => typeof item === "string"),
      );
      const others = fault.allowed.length > MOST_LISTED ? ["another that its schema lists"] : [];
      return { at, message: `${name} must be ${listed([...allowed, ...others])} for ${label}`, suggestion };
    }
    case "other":
      return { at, message: `${name} ${fault.demand} for ${label}` };
  }
}

export default defineReleaseRule({
  id: "chart-schema",
  outcome: "rejected",
  summary: "A release's values do not fit the chart's `values.schema.json`.",
  why: "Helm merges the values with the chart's defaults, holds them against the schema of the chart and of each subchart that is on, and refuses to install or upgrade.",
  cure: "Change the value, or give the one that is required.",
  source: "https://helm.sh/docs/topics/charts/#schema-files",
  checkRelease(values, { release, chart, isBare, report }) {
    if (!chart || release.skipsSchema) return;
    const effect = "Helm refuses the release";
    for (const { chart: outline, keys, isUnsure } of chart.installed) {
      const own = valueAt(values.effective, keys);
      if (outline.schema === undefined || !isObject(own)) continue;
      const { faults, gap } = checkSchema(outline.schema, own);
      if (gap)
        report({ at: release.at, outcome: "unchecked", message: `the values.schema.json of ${outline.name} ${gap}` });
      for (const fault of faults) {
        const path = [...keys, ...fault.path];
        const [value, origin] = [valueAt(values.effective, path), values.originOf(path)];
        // Versions of Helm differ on a default that is null. A chart by itself may leave any value to whoever installs it.
        const isGiven = origin !== undefined && origin !== "defaults";
        const isLeftOpen = isBare && (keys.length === 0 || !origin || !isTruthy(value) || fault.type === "missing");
        if (isLeftOpen || (!isGiven && value === null) || (!origin && fault.type === "unknown-key")) continue;
        report({
          ...describe(fault, path, values, chart),
          effect,
          severity: isUnsure || isBare ? "warning" : undefined,
        });
      }
    }
  },
});
