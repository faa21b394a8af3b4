import { parseTemplate } from "../template/parse.ts";
import type { Branch, Node, Operand, Pipeline } from "../template/syntax.ts";

/** Stands for what an action prints. YAML takes it as a key or a value. */
export const PRINTED = "kubevet-printed";
/** In a CRD, what is indented this far lies within a version's schema. */
const SCHEMA_INDENT = 8;

/** Holds when any of these values is on. Nothing for a condition of another form. */
export type Condition = readonly (readonly string[])[] | undefined;

export interface TemplatedText {
  readonly text: string;
  /** What must hold for the template to print it. */
  readonly conditions: readonly Condition[];
}

/**
 * A template's CRDs, without running it. Charts mostly wrap a generated CRD in a switch and add labels, so each
 * condition is taken to hold, and `PRINTED` shows where that is not enough.
 */
export function textsOfCrds(template: string): TemplatedText[] {
  const nodes = parseTemplate(template).template?.nodes ?? [];
  const texts: TemplatedText[] = [];
  const visit = (list: readonly Node[], conditions: readonly Condition[]): void => {
    let text = "";
    for (const node of list) {
      if (!("body" in node) || !holdsCrd(node, template)) text += printed(node, text, template);
      else {
        visit(node.body, [...conditions, ...(node.type === "if" ? conditionsOf(node.pipeline) : [undefined])]);
        visit(node.otherwise, [...conditions, undefined]);
        text += "\n---\n";
      }
    }
    // No schema depends on `metadata`, which is where most actions are.
    if (text.includes("CustomResourceDefinition"))
      texts.push({ text: text.replace(/^metadata:.*(?:\n(?![\w-]+:|---).*)*/gm, ""), conditions });
  };
  visit(nodes, []);
  return texts;
}

function holdsCrd({ start, body, otherwise }: Branch, template: string): boolean {
  return /^kind: *["']?CustomResourceDefinition/m.test(
    template.slice(start, (otherwise.at(-1) ?? body.at(-1))?.end ?? start),
  );
}

function printed(node: Node, before: string, template: string): string {
  if (node.type === "text") return node.text;
  if (node.type === "action") return printedBy(node.pipeline);
  if (!("body" in node)) return PRINTED;
  const body = node.body.map((inner) => printed(inner, "\n", template)).join("");
  const startsLine = /(?:^|\n) *$/.test(
    template.slice(Math.max(node.start - 200, 0), node.start).replace(/\{\{-?\s*$/, ""),
  );
  if (!startsLine) return before.endsWith(PRINTED) ? "" : PRINTED;
  const indent = /\n( *)\S/.exec(`\n${body}`)?.[1] ?? "";
  return indent.length >= SCHEMA_INDENT ? `\n${indent}${PRINTED}: ${PRINTED}\n` : body;
}

function printedBy({ variables, commands }: Pipeline): string {
  if (variables.length > 0) return "";
  const [first, second] = commands.at(-1)?.operands ?? [];
  // The way to write a literal `{{`, as descriptions have.
  if (first?.type === "string" && commands.length === 1) return first.value;
  if (first?.type !== "function" || !/^n?indent$/.test(first.name) || second?.type !== "number") return PRINTED;
  return `\n${" ".repeat(Math.min(Math.max(second.value, 0), 100))}${PRINTED}: ${PRINTED}`;
}

function conditionsOf(operand: Operand): Condition[] {
  if (operand.type === "fields") {
    const [top, ...path] = operand.names;
    const isRoot = operand.target.type === "dot" || (operand.target.type === "variable" && operand.target.name === "$");
    return [isRoot && top === "Values" ? [path] : undefined];
  }
  const [command, second] = operand.type === "pipeline" ? operand.commands : [];
  if (!command || second) return [undefined];
  const [first, ...rest] = command.operands;
  if (rest.length === 0) return conditionsOf(first);
  const parts = rest.flatMap(conditionsOf);
  if (first.type === "function" && first.name === "and") return parts;
  const isAny = first.type === "function" && first.name === "or" && parts.length === rest.length;
  return [isAny && !parts.includes(undefined) ? parts.flatMap((part) => part ?? []) : undefined];
}
