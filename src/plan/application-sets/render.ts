import { type Json, type JsonObject, type Path, setKey } from "../../base/json.ts";
import { withStrings } from "../../base/json-edit.ts";
import { memoised, once } from "../../base/lazy.ts";
import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import type { Finding } from "../../model/finding.ts";
import { asWritten, isUnknown, unknownValue } from "../../model/unknown.ts";
import { evaluate, type Miss } from "../../template/evaluate.ts";
import { FUNCTIONS, onStrings } from "../../template/functions.ts";
import { parseTemplate } from "../../template/parse.ts";
import { SPRIG_FUNCTIONS } from "../../template/sprig-names.ts";
import { entryOf, UNKNOWN } from "../../template/values.ts";

/** What is wrong with a template. */
export type Slip = Omit<Finding, "at"> & {
  /** Argo CD goes on, and leaves the text unfilled. */
  readonly isUnfilled?: boolean;
};

export interface Rendering {
  /** Text, and the source of what cannot be known. */
  readonly output: readonly (string | { readonly source: string; readonly isBranch?: boolean })[];
  readonly slips: readonly Slip[];
}

export type Renderer = (text: string, parameters: JsonObject) => Rendering;

export function normalized(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^-a-z0-9.]/gu, "-")
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, "");
}

const names = once(() => {
  const added = ["normalize", "slugify", "toYaml", "fromYaml", "fromYamlArray"];
  return new Set(
    [...SPRIG_FUNCTIONS, ...added].filter((name) => !["env", "expandenv", "getHostByName"].includes(name)),
  );
});

/** With `goTemplate: true`. */
export function goRenderer(refusesMissingKeys: boolean): Renderer {
  const functions = { ...FUNCTIONS, normalize: onStrings(normalized) };
  const parse = memoised((text: string) => parseTemplate(text, { functions: names() }));
  return (text, parameters) => {
    const { template, fault } = parse(text);
    if (!template) {
      const isParameter = fault.name !== undefined && Object.hasOwn(parameters, fault.name);
      const help = isParameter
        ? `with \`goTemplate\`, a parameter starts with a dot: ${quoted(`.${fault.name}`)}`
        : undefined;
      const slip = { message: `this is no valid Go template: ${fault.message}`, help };
      return { output: [{ source: text, isBranch: true }], slips: fault.cause === "too-deep" ? [] : [slip] };
    }
    const run = evaluate(template, parameters, { functions, refusesMissingKeys });
    const output = run.output.map((part) => {
      if (typeof part === "string") return part;
      if (part.type === "text") return part.text;
      return { source: text.slice(part.start, part.end), isBranch: part.type !== "action" };
    });
    const blanks = run.blanks.map((miss) => ({
      ...slipOf(miss),
      isUnfilled: true,
      effect: "Argo CD writes `<no value>` there",
    }));
    return { output, slips: run.fault ? [slipOf(run.fault)] : blanks };
  };
}

function slipOf({ message, name, keys }: Miss): Slip {
  return { message: `in a generator's parameters, ${message}`, suggestion: nearest(name, keys) };
}

/** Without `goTemplate`, `{{name}}` is one key of a flat map. Any other tag stays as it is, perhaps for Helm. */
export const plainRenderer: Renderer = (text, parameters) => {
  const slips: Slip[] = [];
  const output = text.split(/(\{\{.*?\}\})/s).map((part, index) => {
    const name = part.slice(2, -2).trim();
    const value = index % 2 === 0 ? part : entryOf(parameters, name);
    if (typeof value === "string") return index % 2 === 1 && isUnknown(value) ? { source: part } : value;
    const isGo = name.startsWith(".");
    slips.push({
      message: `no generator gives the parameter ${quoted(name)}`,
      effect: "Argo CD leaves the braces as they are",
      suggestion: isGo ? undefined : nearest(name, Object.keys(parameters)),
      help: isGo ? "set `goTemplate: true`, or leave out the first dot" : undefined,
      isUnfilled: true,
    });
    return part;
  });
  return { output, slips };
};

/** Fills in every key and string. One that cannot be known, or has a slip, is an unknown value. */
export function filled(value: Json, render: (text: string, path: Path) => Rendering, start: Path = []): Json {
  return withStrings(value, (text, path) =>
    text.includes("{{") ? filledText(text, render, [...start, ...path]) : text,
  );
}

function filledText(value: string, render: (text: string, path: Path) => Rendering, path: Path): string {
  const written = asWritten(value);
  const { output, slips } = render(written, path);
  const text = output.map((part) => (typeof part === "string" ? part : part.source)).join("");
  const hasVariable = isUnknown(value) && written.includes("${");
  const isKnown = !hasVariable && slips.length === 0 && output.every((part) => typeof part === "string");
  return isKnown ? text : unknownValue(text);
}

/** Nested parameters as keys with dots, and their values as text. */
export function flattened(value: Json, prefix = "", flat: Record<string, Json> = {}): JsonObject {
  if (value === null || typeof value !== "object") setKey(flat, prefix, String(value ?? "<nil>"));
  else {
    for (const [key, item] of Object.entries(value)) {
      flattened(item, prefix && key !== UNKNOWN ? `${prefix}.${key}` : key, flat);
    }
  }
  return flat;
}
