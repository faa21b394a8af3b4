import { child, type Json } from "../base/json.ts";
import { memoised } from "../base/lazy.ts";
import { RULE_BUDGET } from "./budget.ts";
import { evaluate } from "./evaluate.ts";
import { Fault, GaveUp, UnknownRead } from "./failure.ts";
import { fromJson, toJson } from "./json-values.ts";
import { type Attempt, compile, run } from "./program.ts";
import { DYN, typeNamed } from "./types.ts";
import { Mapping, type Value } from "./values.ts";

export interface PolicyInput {
  readonly object: Json;
  readonly oldObject: Json;
  readonly request: Json;
  readonly namespaceObject: Json;
  readonly params: Json;
}

/** Runs one expression of a policy on one request. */
export type PolicyRun = (source: string) => Attempt<Json>;

type Program = (source: string) => ReturnType<typeof compile>;

/** For a policy with these variables. Each expression is compiled once, however many requests it sees. */
export function openPolicy(variables: ReadonlyMap<string, string>, minor: number): (input: PolicyInput) => PolicyRun {
  const names = ["object", "oldObject", "request", "namespaceObject", "params", "variables"];
  const types = new Map(names.map((name) => [name, DYN]));
  types.set("authorizer", typeNamed("Authorizer")).set("authorizer.requestResource", typeNamed("ResourceCheck"));
  const programOf = memoised((source: string) =>
    compile(source.trim(), { variables: types, level: minor, uniformLiterals: false }),
  );
  return (input) => {
    const lookUp = (name: string): Value => {
      if (name.startsWith("authorizer")) throw new UnknownRead();
      return name === "variables" ? lazy : fromJson(child({ ...input }, name) ?? null);
    };
    const lazy = new Variables(variables, programOf, lookUp);
    return (source) => {
      const program = programOf(source);
      if (!("value" in program)) return { unsure: "it does not compile" };
      return run(program.value, { lookUp }, { left: RULE_BUDGET }, toJson);
    };
  };
}

/** A variable runs when it is first read, so one that is never read cannot fail. */
class Variables extends Mapping {
  private readonly results = new Map<string, { value: Value } | { thrown: unknown }>();

  constructor(
    private readonly sources: ReadonlyMap<string, string>,
    private readonly programOf: Program,
    private readonly lookUp: (name: string) => Value,
  ) {
    super();
  }

  get size(): number {
    return this.sources.size;
  }

  keys(): string[] {
    return [...this.sources.keys()];
  }

  find(key: Value): Value | undefined {
    const source = typeof key === "string" ? this.sources.get(key) : undefined;
    if (typeof key !== "string" || source === undefined) return undefined;
    if (!this.results.has(key)) this.work(key, source);
    const result = this.results.get(key);
    if (result && "thrown" in result) throw result.thrown;
    return result?.value;
  }

  private work(name: string, source: string): void {
    this.results.set(name, { thrown: new GaveUp("a variable rests on itself") });
    const program = this.programOf(source);
    if (!("value" in program)) throw new GaveUp("a variable does not compile");
    try {
      this.results.set(name, { value: evaluate(program.value, { lookUp: this.lookUp }) });
    } catch (thrown) {
      if (thrown instanceof Fault || thrown instanceof UnknownRead) this.results.set(name, { thrown });
      else this.results.delete(name);
      throw thrown;
    }
  }
}
