import { compareText } from "../../base/text.ts";
import type { Branch, Node } from "../../template/syntax.ts";
import { nodesIn } from "../../template/walk.ts";
import type { Condition } from "../analysis-types.ts";
import { all, not } from "../conditions.ts";
import { isLiteral } from "./collections.ts";
import { bind, type Frame, pipelineValue, runPipeline, type Variable } from "./expressions.ts";
import { type Box, choice, constant, EACH, EMPTY, either, joined, NIL, OPAQUE, type Value } from "./terms.ts";
import { truthOf } from "./truth.ts";

function joinVariables([first = [], ...others]: readonly (readonly Variable[])[], count: number): Variable[] {
  return first.slice(0, count).map((variable, index) => {
    const values = others.map((other) => other[index]?.value ?? variable.value);
    const isSame = values.every((value) => value === variable.value);
    return isSame ? variable : { name: variable.name, value: either([variable.value, ...values]) };
  });
}

/** Runs both ways, unless the condition is a constant. After that, a variable has what either left in it. */
function fork(frame: Frame, condition: Condition, then: () => Value, otherwise: () => Value): Value {
  if (typeof condition === "boolean") return condition ? then() : otherwise();
  const before = frame.variables;
  const follow = (guard: Condition, way: () => Value): { output: Value; variables: Variable[] } => {
    frame.variables = [...before];
    frame.guards.push(guard);
    const output = way();
    frame.guards.pop();
    return { output, variables: frame.variables };
  };
  const [one, other] = [follow(condition, then), follow(not(condition), otherwise)];
  frame.variables = joinVariables([one.variables, other.variables], before.length);
  return choice(condition, one.output, other.output);
}

function runBranch(frame: Frame, dot: Value, { type, pipeline, body, otherwise }: Branch): Value {
  const value = runPipeline(frame, dot, pipeline);
  const truthy = { ...value, terms: value.terms.filter((term) => term.type !== "constant" || term.value) };
  return fork(
    frame,
    truthOf(frame.caller.heap, value),
    () => runNodes(frame, type === "with" ? truthy : dot, body),
    () => runNodes(frame, dot, otherwise),
  );
}

function runRound(frame: Frame, { pipeline, body }: Branch, key: Value, item: Value): Value {
  const count = frame.variables.length;
  const given = pipeline.variables.length > 1 ? [key, item] : [item];
  for (const [index, name] of pipeline.variables.entries())
    bind(frame, name, given[index] ?? NIL, pipeline.isAssignment);
  const output = runNodes(frame, item, body);
  frame.variables = joinVariables([frame.variables, ...frame.exits], count);
  return output;
}

function runUnrolled(frame: Frame, dot: Value, loop: Branch, [box, ...others]: readonly Box[]): Value {
  const entries = [...(box?.fields ?? [])];
  if (!box?.isList) entries.sort(([a], [b]) => compareText(a, b));
  const rounds = (): Value =>
    entries.length === 0
      ? runNodes(frame, dot, loop.otherwise)
      : joined(entries.map(([key, item]) => runRound(frame, loop, constant(box?.isList ? Number(key) : key), item)));
  return fork(frame, others.length === 0 || null, rounds, () => runUnrolled(frame, dot, loop, others));
}

/**
 * One round stands for all, and a second follows when the first has changed anything. A constant that changes may become
 * anything, and a variable that still goes deeper into the values makes them open.
 */
function runRepeated(frame: Frame, loop: Branch, key: Value, item: Value): Value {
  const { heap } = frame.caller;
  const { age, oldestChanged } = heap;
  const before = [...frame.variables];
  heap.oldestChanged = Infinity;
  let output = runRound(frame, loop, key, item);
  const hasChanged = heap.oldestChanged < age || frame.variables.some((variable, index) => variable !== before[index]);
  heap.oldestChanged = Math.min(oldestChanged, heap.oldestChanged);
  if (!hasChanged) return output;
  const widened = joinVariables([before, frame.variables], before.length).map((variable, index) => {
    const isCounted = variable !== before[index] && variable.value.terms.some(({ type }) => type === "joined");
    return isCounted ? { ...variable, value: either([variable.value, OPAQUE]) } : variable;
  });
  frame.variables = [...widened];
  output = runRound(frame, loop, key, item);
  for (const [index, { value }] of frame.variables.entries())
    heap.open({
      terms: value.terms.filter((term) => term.type === "input" && !widened[index]?.value.terms.includes(term)),
    });
  frame.variables = joinVariables([widened, frame.variables], before.length);
  return output;
}

function runRange(frame: Frame, dot: Value, loop: Branch): Value {
  const { heap } = frame.caller;
  const value = pipelineValue(frame, dot, loop.pipeline);
  const { exits } = frame;
  frame.exits = [];
  const isCutShort = [...nodesIn(loop.body)].some(({ type }) => type === "break" || type === "continue");
  const boxes = value.terms.filter(isLiteral);
  let output: Value;
  if (boxes.length === value.terms.length && !isCutShort) output = runUnrolled(frame, dot, loop, boxes);
  else {
    const key = { ...heap.keys(value) };
    const rounds = (): Value => runRepeated(frame, loop, key, { ...heap.get(value, EACH), entry: { map: value, key } });
    const truth = truthOf(heap, value);
    const isSure = !isCutShort && truth !== true;
    output = fork(frame, isSure ? truth : all([truth, null]), rounds, () => runNodes(frame, dot, loop.otherwise));
  }
  frame.exits = exits;
  return output;
}

function runNode(frame: Frame, dot: Value, node: Node): Value {
  switch (node.type) {
    case "text":
      return constant(node.text);
    case "action": {
      const value = runPipeline(frame, dot, node.pipeline);
      return node.pipeline.variables.length > 0 ? EMPTY : value;
    }
    case "template":
      return frame.caller.include(constant(node.name), node.pipeline ? runPipeline(frame, dot, node.pipeline) : NIL);
    case "break":
    case "continue":
      frame.exits.push([...frame.variables]);
      return EMPTY;
    default: {
      const count = frame.variables.length;
      const output = node.type === "range" ? runRange(frame, dot, node) : runBranch(frame, dot, node);
      frame.variables.length = count;
      return output;
    }
  }
}

/** The text that these nodes may output. */
export function runNodes(frame: Frame, dot: Value, nodes: readonly Node[]): Value {
  frame.caller.heap.spend(nodes.length);
  return joined(nodes.map((node) => runNode(frame, dot, node)).filter((part) => part !== EMPTY));
}
