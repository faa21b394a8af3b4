import { child, type Json } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { RULE_BUDGET } from "./budget.ts";
import { fail } from "./failure.ts";
import { fromJson, toJson } from "./json-values.ts";
import { compile, run } from "./program.ts";
import { DYN } from "./types.ts";
import type { Value } from "./values.ts";

/** `unknown`: the answer rests on an unknown value, or has another `cause`, such as its cost. */
type Evaluation = { value: Json } | { unknown: true; cause?: string } | { error: string };

interface Expression {
  evaluate(variables: Record<string, Json>, functions?: Record<string, (argument: Json) => Json>): Evaluation;
}

/** Untyped CEL with all of Kubernetes' libraries, for packs and users' rules. A null field counts as absent. */
export function compileExpression(
  source: string,
  options: { variables: readonly string[]; functions?: readonly string[] },
): { error: string } | Expression {
  const variables = new Map(options.variables.map((name) => [name, DYN]));
  const compiled = compile(source, {
    variables,
    functions: options.functions,
    level: Infinity,
    uniformLiterals: false,
  });
  if (!("value" in compiled)) return { error: "fault" in compiled ? compiled.fault : compiled.unsure };
  return {
    evaluate(values, functions = {}) {
      const lookUp = (name: string): Value => fromJson(child(values, name) ?? null);
      const callHost = (name: string, argument: Value): Value =>
        fromJson((functions[name] ?? fail(`${quoted(name)} is not available here`))(toJson(argument)));
      const result = run(compiled.value, { lookUp, callHost }, { left: RULE_BUDGET }, toJson);
      if ("value" in result) return result;
      if ("fault" in result) return { error: result.fault };
      return result.readsUnknown ? { unknown: true } : { unknown: true, cause: result.unsure };
    },
  };
}
