import { isList, isObject, type Json } from "../base/json.ts";
import { asWritten } from "../model/unknown.ts";
import { parseTemplate } from "../template/parse.ts";
import type { Command, Node, Operand } from "../template/syntax.ts";
import { nodesIn, operandsIn } from "../template/walk.ts";

/** The names in templates that stand in the values. What `tpl` runs them on is not known, so a name counts anywhere. */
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
      for (const name of operand.names) mentions.passed.add(name);
      if (!passed.has(operand)) mentions.whole.add(operand.names.at(-1) ?? "");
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
