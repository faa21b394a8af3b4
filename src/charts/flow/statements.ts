import { compareText } from "../../base/text.ts";
import type { Branch, Node } from "../../template/syntax.ts";
import { nodesIn } from "../../template/walk.ts";
import type { Condition } from "../analysis-types.ts";
import { all, not } from "../conditions.ts";
import { isLiteral } from "./collections.ts";
import { bind, type Frame, pipelineValue, runPipeline, type Variable } from "./expressions.ts";
import { type Box, choice, constant, EACH, EMPTY, either, joined, NIL, OPAQUE, type Value } from "./terms.ts";
import { truthOf } from "./truth.ts";

export interface Run extends Frame {
  /** What holds here. It is shared with the templates that led to this one. */
  readonly guards: Condition[];
}

function joinVariables([first = [], ...others]: readonly (readonly Variable[])[], count: number): Variable[] {
  return first.slice(0, count).map((variable, index) => {
    const values = others.map((other) => other[index]?.value ?? variable.value);
    const isSame = values.every((value) => value === variable.value);
    return isSame ? variable : { name: variable.name, value: either([variable.value, ...values]) };
  });
}

/** Runs both ways, unless the condition is a constant. After that, a variable has what either left in it. */
function fork(run: Run, condition: Condition, then: () => Value, otherwise: () => Value): Value {
  if (typeof condition === "boolean") return condition ? then() : otherwise();
  const before = run.variables;
  const follow = (guard: Condition, way: () => Value) => {
    run.variables = [...before];
    run.guards.push(guard);
    const output = way();
    run.guards.pop();
    return { output, variables: run.variables };
  };
  const [one, other] = [follow(condition, then), follow(not(condition), otherwise)];
  run.variables = joinVariables([one.variables, other.variables], before.length);
  return choice(condition, one.output, other.output);
}

function runBranch(run: Run, dot: Value, { type, pipeline, body, otherwise }: Branch): Value {
  const value = runPipeline(run, dot, pipeline);
  const truthy = { ...value, terms: value.terms.filter((term) => term.type !== "constant" || term.value) };
  return fork(
    run,
    truthOf(run.caller.heap, value),
    () => runNodes(run, type === "with" ? truthy : dot, body),
    () => runNodes(run, dot, otherwise),
  );
}

function runRound(run: Run, { pipeline, body }: Branch, key: Value, item: Value): Value {
  const count = run.variables.length;
  const given = pipeline.variables.length > 1 ? [key, item] : [item];
  for (const [index, name] of pipeline.variables.entries()) bind(run, name, given[index] ?? NIL, pipeline.isAssignment);
  const output = runNodes(run, item, body);
  run.variables = joinVariables([run.variables, ...run.exits], count);
  return output;
}

function runUnrolled(run: Run, dot: Value, loop: Branch, [box, ...others]: readonly Box[]): Value {
  const entries = [...(box?.fields ?? [])];
  if (!box?.isList) entries.sort(([a], [b]) => compareText(a, b));
  const rounds = () =>
    entries.length === 0
      ? runNodes(run, dot, loop.otherwise)
      : joined(entries.map(([key, item]) => runRound(run, loop, constant(box?.isList ? Number(key) : key), item)));
  return fork(run, others.length === 0 || null, rounds, () => runUnrolled(run, dot, loop, others));
}

/**
 * One round stands for all, and a second follows when the first has changed anything. A constant that changes may become
 * anything, and a variable that still goes deeper into the values makes them open.
 */
function runRepeated(run: Run, loop: Branch, key: Value, item: Value): Value {
  const { heap } = run.caller;
  const { age, oldestChanged } = heap;
  const before = [...run.variables];
  heap.oldestChanged = Infinity;
  let output = runRound(run, loop, key, item);
  const hasChanged = heap.oldestChanged < age || run.variables.some((variable, index) => variable !== before[index]);
  heap.oldestChanged = Math.min(oldestChanged, heap.oldestChanged);
  if (!hasChanged) return output;
  const widened = joinVariables([before, run.variables], before.length).map((variable, index) => {
    const isCounted = variable !== before[index] && variable.value.terms.some(({ type }) => type === "joined");
    return isCounted ? { ...variable, value: either([variable.value, OPAQUE]) } : variable;
  });
  run.variables = [...widened];
  output = runRound(run, loop, key, item);
  for (const [index, { value }] of run.variables.entries())
    heap.open({
      terms: value.terms.filter((term) => term.type === "input" && !widened[index]?.value.terms.includes(term)),
    });
  run.variables = joinVariables([widened, run.variables], before.length);
  return output;
}

function runRange(run: Run, dot: Value, loop: Branch): Value {
  const { heap } = run.caller;
  const value = pipelineValue(run, dot, loop.pipeline);
  const { exits } = run;
  run.exits = [];
  const isCutShort = [...nodesIn(loop.body)].some(({ type }) => type === "break" || type === "continue");
  const boxes = value.terms.filter(isLiteral);
  let output: Value;
  if (boxes.length === value.terms.length && !isCutShort) output = runUnrolled(run, dot, loop, boxes);
  else {
    const key = { ...heap.keys(value) };
    const rounds = () => runRepeated(run, loop, key, { ...heap.get(value, EACH), entry: { map: value, key } });
    const truth = truthOf(heap, value);
    const isSure = !isCutShort && truth !== true;
    output = fork(run, isSure ? truth : all([truth, null]), rounds, () => runNodes(run, dot, loop.otherwise));
  }
  run.exits = exits;
  return output;
}

function runNode(run: Run, dot: Value, node: Node): Value {
  switch (node.type) {
    case "text":
      return constant(node.text);
    case "action": {
      const value = runPipeline(run, dot, node.pipeline);
      return node.pipeline.variables.length > 0 ? EMPTY : value;
    }
    case "template":
      return run.caller.include(constant(node.name), node.pipeline ? runPipeline(run, dot, node.pipeline) : NIL);
    case "break":
    case "continue":
      run.exits.push([...run.variables]);
      return EMPTY;
    default: {
      const count = run.variables.length;
      const output = node.type === "range" ? runRange(run, dot, node) : runBranch(run, dot, node);
      run.variables.length = count;
      return output;
    }
  }
}

/** The text that these nodes may output. */
export function runNodes(run: Run, dot: Value, nodes: readonly Node[]): Value {
  run.caller.heap.spend(nodes.length);
  return joined(nodes.map((node) => runNode(run, dot, node)).filter((part) => part !== EMPTY));
}
