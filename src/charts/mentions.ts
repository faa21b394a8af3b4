import { isList, isObject, type Json, type Path } from "../base/json.ts";
import { asWritten } from "../model/unknown.ts";
import { parseTemplate } from "../template/parse.ts";
import type { Command, Node, Operand } from "../template/syntax.ts";
import { nodesIn, operandsIn } from "../template/walk.ts";

/**
 * What templates that stand in the values name: a key, or the dotted keys that follow `.Values`. What `tpl` runs them on
 * is not known, so each counts for any path that ends so.
 */
export interface Mentions {
  /** Names on the way to another. */
  readonly passed: Set<string>;
  /** Names of what may be used whole. */
  readonly whole: Set<string>;
  /** One of them calls a named template. */
  includes: boolean;
}

const LOOK_UPS = new Set(["index", "get", "hasKey"]);

/** The map of `index .Values.a "b"` is only on the way. */
function mapLookedInto({ operands: [first, map, key] }: Command): Operand | undefined {
  return first.type === "function" && LOOK_UPS.has(first.name) && key?.type === "string" ? map : undefined;
}

function note(nodes: readonly Node[], mentions: Mentions): void {
  for (const node of nodesIn(nodes)) {
    mentions.includes ||= node.type === "template";
    const operands = "pipeline" in node && node.pipeline ? [...operandsIn(node.pipeline)] : [];
    const passed = new Set(
      operands.flatMap((operand) => (operand.type === "pipeline" ? operand.commands.map(mapLookedInto) : [])),
    );
    for (const operand of operands) {
      mentions.includes ||= operand.type === "function" && operand.name === "include";
      if (operand.type === "string")
        for (const name of [operand.value, ...operand.value.split(".")]) mentions.whole.add(name);
      if (operand.type !== "fields") continue;
      const start = operand.names.lastIndexOf("Values");
      const names = operand.names.slice(start + 1);
      const endings = names.map((name, index) => (start < 0 ? name : names.slice(0, index + 1).join(".")));
      for (const ending of endings) mentions.passed.add(ending);
      if (!passed.has(operand)) mentions.whole.add(endings.at(-1) ?? "Values");
    }
  }
}

function noteText(text: string, mentions: Mentions): void {
  if (!text.includes("{{")) return;
  const { template } = parseTemplate(asWritten(text));
  if (template) for (const nodes of [template.nodes, ...template.definitions.values()]) note(nodes, mentions);
  // It may be one part of a template, as in a list that is joined before it is run.
  else for (const [word] of text.matchAll(/(?<=[."])\w+/g)) if (word !== "Values") mentions.whole.add(word);
  mentions.includes ||= !template && /\b(?:include|template) /.test(text);
}

export function isAmong(endings: ReadonlySet<string> | undefined, path: Path): boolean {
  return endings !== undefined && endings.size > 0 && path.some((_, index) => endings.has(path.slice(index).join(".")));
}

export function mentionsIn(values: readonly Json[]): Mentions {
  const mentions: Mentions = { passed: new Set(), whole: new Set(), includes: false };
  const texts = new Set<string>();
  const visit = (value: Json): void => {
    if (typeof value === "string") texts.add(value);
    else if (isList(value)) value.forEach(visit);
    else if (isObject(value)) Object.entries(value).flat().forEach(visit);
  };
  values.forEach(visit);
  for (const text of texts) noteText(text, mentions);
  return mentions;
}
