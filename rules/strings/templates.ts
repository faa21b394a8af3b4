import {
  GO_FUNCTIONS,
  nearest,
  type Operand,
  operandsIn,
  quoted,
  type TemplateFault,
  type TemplateNode,
} from "../../src/api/index.ts";
import type { Fault } from "./fault.ts";

export interface Vocabulary {
  readonly functions: Iterable<string>;
  readonly variables: readonly string[];
}

/** A parser's fault in the user's terms. `shift` is the length of what the program puts before the text. */
export function explainFault(fault: TemplateFault, { functions, variables }: Vocabulary, shift = 0): Fault {
  const { cause, name = "" } = fault;
  const range = { start: Math.max(fault.start - shift, 0), end: fault.end - shift };
  if (cause === "too-deep") return { range, message: `not checked: ${fault.message}`, outcome: "unchecked" };
  if (cause === "unknown-variable")
    return { range, message: `the template has no variable ${quoted(name)}`, suggestion: nearest(name, variables) };
  if (cause === "syntax") return { range, message: `the template does not parse: ${fault.message}` };
  const suggestion = nearest(name, [...functions, ...GO_FUNCTIONS]);
  // A later release may have a function of that name.
  const severity = suggestion ? undefined : "warning";
  return { range, message: `the template has no function ${quoted(name)}`, suggestion, severity };
}

type Fields = Extract<Operand, { type: "fields" }>;

/** Each `.name` that is read from the template's own data whenever it runs: not inside a branch or a loop. */
export function fieldsAlwaysRead(nodes: readonly TemplateNode[]): Fields[] {
  return nodes.flatMap((node) => {
    const operands = "pipeline" in node && node.pipeline ? [...operandsIn(node.pipeline)] : [];
    // These two stop at the first argument that decides them.
    if (operands.some((operand) => operand.type === "function" && /^(?:and|or)$/.test(operand.name))) return [];
    return operands.filter((operand): operand is Fields => operand.type === "fields" && operand.target.type === "dot");
  });
}
