import { fitsGlob } from "../../base/glob.ts";
import type { ChartFiles } from "../../model/chart.ts";
import type { Command, Operand, Pipeline } from "../../template/syntax.ts";
import type { Condition } from "../analysis-types.ts";
import { type Caller, loseTrack, padded } from "./call.ts";
import { COLLECTION_FUNCTIONS } from "./collections.ts";
import { LOGIC_FUNCTIONS } from "./logic.ts";
import { spellingsOf, WILD } from "./spellings.ts";
import { STRING_FUNCTIONS } from "./strings.ts";
import { constant, gather, NIL, OPAQUE, only, type Value } from "./terms.ts";

export interface Variable {
  readonly name: string;
  readonly value: Value;
}

/** The state of one running template. */
export interface Frame {
  readonly caller: Caller;
  /** What holds here. It is shared with the templates that led to this one. */
  readonly guards: Condition[];
  variables: Variable[];
  /** The variables at each `break` and `continue` of the innermost `range`. */
  exits: Variable[][];
}

const FUNCTIONS = new Map(Object.entries({ ...COLLECTION_FUNCTIONS, ...LOGIC_FUNCTIONS, ...STRING_FUNCTIONS }));

export function bind(frame: Frame, name: string, value: Value, isAssignment: boolean): void {
  const index = isAssignment ? frame.variables.map((variable) => variable.name).lastIndexOf(name) : -1;
  frame.variables[index < 0 ? frame.variables.length : index] = { name, value };
}

function filesNamed(files: ChartFiles, pattern: Value): Value {
  const spellings = spellingsOf(pattern).map((spelling) => spelling.replace(/\*+\/?|\?|\{.*\}|\[.*\]/g, WILD));
  const matching = [...files].filter(([name]) => spellings.some((spelling) => fitsGlob(name, spelling, WILD)));
  return only({ type: "files", files: new Map(matching) });
}

/** `.Files.Get "a"`, `.Capabilities.APIVersions.Has "v1"`, `.Values.PathValue "a.b"`. */
function callMethod({ heap }: Caller, receiver: Value, given: readonly Value[]): Value {
  loseTrack(heap, given);
  return gather(
    receiver.terms.map((term) =>
      term.type === "files" ? filesNamed(term.files, given[0] ?? OPAQUE) : loseTrack(heap, [only(term)]),
    ),
  );
}

function fieldsOf(frame: Frame, dot: Value, target: Operand, names: readonly string[]): Value {
  const { heap } = frame.caller;
  return names.reduce(
    (value, name) => {
      const isValues = value.terms.some((term) => term.type === "input");
      if (isValues && name === "YAML") heap.open(value);
      return isValues && name === "AsMap" ? value : heap.get(value, name);
    },
    operandValue(frame, dot, target),
  );
}

function operandValue(frame: Frame, dot: Value, operand: Operand): Value {
  switch (operand.type) {
    case "dot":
      return dot;
    case "nil":
      return NIL;
    case "variable":
      for (let index = frame.variables.length; index-- > 0; )
        if (frame.variables[index]?.name === operand.name) return frame.variables[index]?.value ?? NIL;
      return NIL;
    case "fields":
      return fieldsOf(frame, dot, operand.target, operand.names);
    case "function":
      return callFunction(frame.caller, operand.name, []);
    case "pipeline":
      return runPipeline(frame, dot, operand);
    default:
      return constant(operand.value);
  }
}

function callFunction(caller: Caller, name: string, given: readonly Value[]): Value {
  return FUNCTIONS.get(name)?.(caller, padded(given), given) ?? loseTrack(caller.heap, given);
}

function commandValue(frame: Frame, dot: Value, { operands: [first, ...others] }: Command, piped?: Value): Value {
  frame.caller.heap.spend();
  const mayStop = first.type === "function" && (first.name === "and" || first.name === "or");
  const given = others.map((operand, index) => {
    frame.guards.push(mayStop && index > 0 ? null : true);
    const value = operandValue(frame, dot, operand);
    frame.guards.pop();
    return value;
  });
  if (piped) given.push(piped);
  if (first.type === "function") return callFunction(frame.caller, first.name, given);
  if (given.length === 0 || first.type !== "fields") return operandValue(frame, dot, first);
  return callMethod(frame.caller, fieldsOf(frame, dot, first.target, first.names.slice(0, -1)), given);
}

export function pipelineValue(frame: Frame, dot: Value, { commands }: Pipeline): Value {
  return (
    commands.reduce<Value | undefined>((piped, command) => commandValue(frame, dot, command, piped), undefined) ?? NIL
  );
}

/** Also sets the variable that the pipeline starts with. */
export function runPipeline(frame: Frame, dot: Value, pipeline: Pipeline): Value {
  const value = pipelineValue(frame, dot, pipeline);
  for (const name of pipeline.variables) bind(frame, name, value, pipeline.isAssignment);
  return value;
}
