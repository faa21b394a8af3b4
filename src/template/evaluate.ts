import { isList, isObject, sizeOf } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { holdsUnknown, isUnknown } from "../model/unknown.ts";
import { MAX_DEPTH } from "../yaml/flaw.ts";
import type { TemplateFunction } from "./functions.ts";
import type { Branch, Command, Node, Operand, Pipeline, Range, Template } from "./syntax.ts";
import { entryOf, isDecided, isOpen, isTruthy, printed, UNKNOWN, type Value } from "./values.ts";
import { nodesIn } from "./walk.ts";

export interface EvaluateOptions {
  /** Any other function gives an unknown value. */
  readonly functions: Readonly<Record<string, TemplateFunction>>;
  /** Go's `missingkey=error`. */
  readonly refusesMissingKeys: boolean;
}

/** A field that the data does not have. */
export interface Miss extends Range {
  readonly message: string;
  readonly name: string;
  /** The keys that are there. */
  readonly keys: readonly string[];
}

export interface Evaluation {
  /** Text, and the nodes whose text cannot be known. */
  readonly output: readonly (string | Node)[];
  /** Go stops here. */
  readonly fault?: Miss;
  /** The misses for which Go writes `<no value>`. */
  readonly blanks: readonly Miss[];
}

const BUDGET = 1_000_000;
const DEEPEST_CALL = 50;
/** These change a map in place, so nothing that follows can be known. */
const MUTATORS = /^(?:set|unset|(?:mustM|m)erge(?:Overwrite)?)$/;

class Stop extends Error {
  constructor(readonly miss?: Miss) {
    super(miss?.message);
  }
}

/** Runs a template as Go does, on data that may hold unknown values. */
export function evaluate(template: Template, data: Value, options: EvaluateOptions): Evaluation {
  const run = new Run(template, options);
  try {
    run.call(template.nodes, data);
    return { output: run.output, blanks: run.blanks };
  } catch (error) {
    // One call can make a string that is too long to exist, before the budget hears of it.
    if (!(error instanceof Stop || error instanceof RangeError)) throw error;
    return { output: template.nodes, fault: error instanceof Stop ? error.miss : undefined, blanks: [] };
  }
}

class Run {
  readonly output: (string | Node)[] = [];
  readonly blanks: Miss[] = [];
  private variables: { readonly name: string; value: Value }[] = [];
  private lastMiss: Miss | undefined;
  private spent = 0;
  private depth = 0;

  constructor(
    private readonly template: Template,
    private readonly options: EvaluateOptions,
  ) {}

  call(nodes: readonly Node[], dot: Value): void {
    if (++this.depth > DEEPEST_CALL) throw new Stop();
    const outer = this.variables;
    this.variables = [{ name: "$", value: dot }];
    this.nodes(nodes, dot);
    this.variables = outer;
    this.depth--;
  }

  private spend(cost: number): void {
    this.spent += cost;
    if (this.spent > BUDGET) throw new Stop();
  }

  private nodes(nodes: readonly Node[], dot: Value): "break" | "continue" | undefined {
    for (const node of nodes) {
      this.spend(node.type === "text" ? node.text.length : 1);
      if (node.type === "break" || node.type === "continue") return node.type;
      if (node.type === "text") this.output.push(node.text);
      else if (node.type === "action") this.write(node, node.pipeline, dot);
      else if (node.type === "template") {
        const body = this.template.definitions.get(node.name);
        if (body) this.call(body, node.pipeline && this.pipeline(node.pipeline, dot));
        else this.output.push(node);
      } else if ("body" in node) {
        const scope = this.variables.length;
        const jump = this.branch(node, dot);
        this.variables.length = scope;
        if (jump) return jump;
      }
    }
    return undefined;
  }

  private write(node: Node, pipeline: Pipeline, dot: Value): void {
    this.lastMiss = undefined;
    const value = this.pipeline(pipeline, dot);
    if (pipeline.variables.length > 0) return;
    if (value === undefined && this.lastMiss) this.blanks.push(this.lastMiss);
    const text = holdsUnknown(value) ? undefined : printed(value ?? "<no value>");
    this.spend(text?.length ?? 0);
    this.output.push(text ?? node);
  }

  private branch(node: Branch, dot: Value): "break" | "continue" | undefined {
    const value = this.pipeline(node.pipeline, dot);
    const isLoop = node.type === "range";
    if (isLoop ? isOpen(value) || (isTruthy(value) && typeof value !== "object") : !isDecided(value))
      return this.skip(node);
    if (!isTruthy(value)) return this.nodes(node.otherwise, dot);
    if (!isLoop) return this.nodes(node.body, node.type === "with" ? value : dot);
    const items = isList(value)
      ? [...value.entries()]
      : Object.entries(value ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
    const scope = this.variables.length;
    for (const entry of items) {
      const { variables } = node.pipeline;
      for (const [index, name] of variables.entries()) this.assign(name, entry[variables.length === 1 ? 1 : index]);
      this.spend(1);
      if (this.nodes(node.body, entry[1]) === "break") break;
      this.variables.length = scope;
    }
    return undefined;
  }

  /** Nobody knows whether a branch runs, nor then what it assigns. */
  private skip(node: Branch): undefined {
    this.output.push(node);
    for (const inner of nodesIn([node])) {
      if (inner.type === "action" && inner.pipeline.isAssignment) this.assign(inner.pipeline.variables[0], UNKNOWN);
    }
    return undefined;
  }

  private assign(name: string | undefined, value: Value): void {
    const variable = this.variables.findLast((one) => one.name === name);
    if (variable) variable.value = value;
  }

  private pipeline({ commands, variables, isAssignment }: Pipeline, dot: Value): Value {
    let piped: Value[] = [];
    for (const command of commands) piped = [this.command(command, piped, dot)];
    for (const name of variables) {
      if (isAssignment) this.assign(name, piped[0]);
      else this.variables.push({ name, value: piped[0] });
    }
    return piped[0];
  }

  private command({ operands: [first, ...rest] }: Pick<Command, "operands">, piped: Value[], dot: Value): Value {
    if (first.type !== "function") return rest.length + piped.length > 0 ? UNKNOWN : this.operand(first, dot);
    const { name } = first;
    if (name === "and" || name === "or") {
      let value: Value;
      for (const operand of rest) {
        value = this.operand(operand, dot);
        if (!isDecided(value)) return UNKNOWN;
        if (isTruthy(value) === (name === "or")) return value;
      }
      return piped.length > 0 ? piped[0] : value;
    }
    if (MUTATORS.test(name)) throw new Stop();
    const args = [...rest.map((operand) => this.operand(operand, dot)), ...piped];
    const result = Object.hasOwn(this.options.functions, name) ? this.options.functions[name]?.(...args) : UNKNOWN;
    this.spend(typeof result === "string" ? result.length : sizeOf(result, BUDGET, MAX_DEPTH));
    return result;
  }

  private operand(operand: Operand, dot: Value): Value {
    switch (operand.type) {
      case "dot":
        return dot;
      case "nil":
        return null;
      case "function":
        return this.command({ operands: [operand] }, [], dot);
      case "variable":
        return this.variables.findLast(({ name }) => name === operand.name)?.value;
      case "pipeline":
        return this.pipeline(operand, dot);
      case "fields":
        return operand.names.reduce((here, name) => this.field(here, name, operand), this.operand(operand.target, dot));
      default:
        return operand.value;
    }
  }

  private field(holder: Value, name: string, { start, end }: Range): Value {
    const value = entryOf(holder, name);
    if (value !== undefined || holder === undefined || isUnknown(holder)) return value;
    const isMap = isObject(holder);
    const message = isMap ? `there is no key ${quoted(name)}` : `${quoted(name)} is asked of a value that is not a map`;
    this.lastMiss = { message, name, keys: isMap ? Object.keys(holder) : [], start, end };
    if (!isMap || this.options.refusesMissingKeys) throw new Stop(this.lastMiss);
    return undefined;
  }
}
