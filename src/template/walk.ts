import type { Node, Operand } from "./syntax.ts";

/** Every node, each before those inside it. */
export function* nodesIn(nodes: readonly Node[]): Generator<Node> {
  for (const node of nodes) {
    yield node;
    if (!("body" in node)) continue;
    yield* nodesIn(node.body);
    yield* nodesIn(node.otherwise);
  }
}

/** An operand or a pipeline, and every operand inside it. */
export function* operandsIn(operand: Operand): Generator<Operand> {
  yield operand;
  if (operand.type === "fields") yield* operandsIn(operand.target);
  if (operand.type !== "pipeline") return;
  for (const command of operand.commands) for (const inner of command.operands) yield* operandsIn(inner);
}
