import { nearest } from "../base/spelling.ts";
import { listed, quoted } from "../base/text.ts";
import { escapeName, RESERVED } from "./escapes.ts";
import { fail, GaveUp } from "./failure.ts";
import { typeValueNamed } from "./library/conversions.ts";
import { overloadsOf } from "./library/index.ts";
import type { Overload } from "./library/overload.ts";
import { checkLiteralArguments } from "./literals.ts";
import type { Call, Item, ListLiteral, Macro, MapLiteral, Node, Select } from "./syntax.ts";
import {
  BOOL,
  DYN,
  formatType,
  INT,
  Inference,
  moreGeneral,
  parameterOf,
  sameType,
  type Type,
  typeNamed,
} from "./types.ts";
import { typeNameOf, type Value } from "./values.ts";

export interface Scope {
  readonly variables: ReadonlyMap<string, Type>;
  /** Functions of the host, from one value of any type to another. */
  readonly functions?: readonly string[];
  /** Whose CEL this is: 31 for that of Kubernetes 1.31. */
  readonly level: number;
  /** As on the server, all the items of a list or map literal must have one type. */
  readonly uniformLiterals: boolean;
}

export interface Checked {
  readonly root: Node;
  /** The names that the expression mentions. As on the server, a macro's own variables count. */
  readonly reads: ReadonlySet<string>;
  typeOf(node: Node): Type;
  /** The overloads that a call may turn out to be. None for a function of the host. */
  overloadsAt(node: Call): readonly Overload[];
  /** The type that a name such as `int` or `net.IP` stands for. */
  constantAt(node: Node): Value | undefined;
}

type Locals = ReadonlyMap<string, Type>;

// The first version of Kubernetes' CEL with each of these.
const TWO_VARIABLES_SINCE = 32;
const SORT_BY_SINCE = 34;
const KEYWORD_FIELDS_SINCE = 31;
const FORMATS_CHECKED_SINCE = 30;
/** A macro can double the size of a type, so a short expression can have a type too large to handle. */
const LONGEST_TYPE = 1000;

/** Infers types as the server does, and throws a `Fault` for the first thing that it would not compile. */
export class Checker implements Checked {
  readonly reads = new Set<string>();
  private readonly inference = new Inference();
  private readonly types = new Map<Node, Type>();
  private readonly overloads = new Map<Node, readonly Overload[]>();
  private readonly constants = new Map<Node, Value>();
  /** Groups of types that must turn out equal, once all is inferred. */
  private readonly uniform: Type[][] = [];
  private insideFormat = false;

  constructor(
    readonly root: Node,
    private readonly scope: Scope,
  ) {
    this.check(root, new Map());
    for (const group of this.uniform) {
      const [first = DYN, ...rest] = group.map((type) => this.inference.resolve(type, true));
      const other = rest.find((type) => !sameType(first, type));
      if (other) fail(`a list or map mixes ${formatType(first)} and ${formatType(other)}, and may hold only one type`);
    }
  }

  typeOf(node: Node): Type {
    return this.inference.resolve(this.types.get(node) ?? DYN, true);
  }

  overloadsAt(node: Call): readonly Overload[] {
    return this.overloads.get(node) ?? [];
  }

  constantAt(node: Node): Value | undefined {
    return this.constants.get(node);
  }

  private check(node: Node, locals: Locals): Type {
    const type = this.inference.resolve(this.infer(node, locals));
    if (type.parameters.length > 0 && formatType(type).length > LONGEST_TYPE)
      throw new GaveUp("its types are too large");
    this.types.set(node, type);
    return type;
  }

  private infer(node: Node, locals: Locals): Type {
    switch (node.kind) {
      case "literal":
        return typeNamed(typeNameOf(node.value));
      case "name":
        this.reads.add(node.name);
        return (
          locals.get(node.name) ??
          this.scope.variables.get(node.name) ??
          this.constant(node) ??
          this.undeclared(node.name, locals)
        );
      case "select":
        // A variable's name may have a dot in it, as `authorizer.requestResource` does.
        return this.scope.variables.get(dottedName(node)) ?? this.constant(node) ?? this.select(node, locals);
      case "call":
        return this.call(node, locals);
      case "macro":
        return this.macro(node, locals);
      default:
        return this.collection(node, locals);
    }
  }

  private constant(node: Node): Type | undefined {
    const value = typeValueNamed(dottedName(node));
    if (value) this.constants.set(node, value);
    return value ? typeNamed("type") : undefined;
  }

  private undeclared(name: string, locals: Locals): never {
    const known = [...this.scope.variables.keys(), ...locals.keys()];
    return fail(`${quoted(name)} is not defined: the variables are ${listed(known.map(quoted), "and")}`);
  }

  private expect(type: Type, wanted: Type, what: string): void {
    if (!this.inference.fits([type], [wanted]))
      fail(`${what} is ${formatType(type)}, and must be ${formatType(wanted)}`);
  }

  private select({ target, name, mode }: Select, locals: Locals): Type {
    const outer = this.check(target, locals);
    const type = this.field(outer.name === "optional" ? parameterOf(outer) : outer, name);
    if (mode === "test") return BOOL;
    return mode === "optional" || outer.name === "optional" ? typeNamed("optional", type) : type;
  }

  private field(owner: Type, name: string): Type {
    if (owner.name === "map") return parameterOf(owner, 1);
    if (owner.name === "dyn" || owner.name === "var") return DYN;
    const fields = owner.fields?.() ?? fail(`${formatType(owner)} has no fields, so it has no ${quoted(name)}`);
    const keyword = RESERVED.test(name) ? fields.get(`__${name}__`) : undefined;
    const type = fields.get(name) ?? (this.scope.level >= KEYWORD_FIELDS_SINCE ? keyword : undefined);
    if (type) return type;
    const meant = keyword ? escapeName(name) : nearest(name, fields.keys());
    return fail(`the schema gives it no field ${quoted(name)}${meant ? ` (did you mean ${quoted(meant)}?)` : ""}`);
  }

  private call(node: Call, locals: Locals): Type {
    const { insideFormat } = this;
    this.insideFormat ||= node.name === "format";
    const given = node.args.map((arg) => this.check(arg, locals));
    this.insideFormat = insideFormat;
    if (!node.method && given.length === 1 && this.scope.functions?.includes(node.name)) return DYN;
    const matching: Overload[] = [];
    let result: Type | undefined;
    for (const overload of this.declared(node)) {
      const { parameters, returns } = overload.instantiate();
      if (overload.method !== node.method || !this.inference.fits(given, parameters)) continue;
      const type = this.inference.resolve(returns);
      result = !result || sameType(result, type) ? type : DYN;
      matching.push(overload);
    }
    if (!result)
      fail(
        mismatch(
          node,
          given.map((type) => formatType(this.inference.resolve(type))),
        ),
      );
    this.overloads.set(node, matching);
    if (node.name !== "format" || this.scope.level >= FORMATS_CHECKED_SINCE)
      checkLiteralArguments(node, matching, (arg) => this.typeOf(arg));
    return result;
  }

  private declared({ name }: Call): readonly Overload[] {
    const all = overloadsOf(name);
    if (all.length === 0) fail(`there is no function ${quoted(name)}`);
    const available = all.filter(({ since }) => since <= this.scope.level);
    if (available.length === 0) this.requireLevel(Math.min(...all.map(({ since }) => since)), quoted(name));
    return available;
  }

  private requireLevel(since: number, what: string): void {
    if (since > this.scope.level) fail(`${what} is too new: a new rule may use it from Kubernetes 1.${since + 1}`);
  }

  private collection(node: ListLiteral | MapLiteral, locals: Locals): Type {
    const keys = node.kind === "map" ? [this.common(node.items.map(({ key }) => this.check(key, locals)))] : [];
    return typeNamed(node.kind, ...keys, this.common(node.items.map((item) => this.item(item, locals))));
  }

  private item({ value, optional }: Item, locals: Locals): Type {
    const type = this.check(value, locals);
    if (!optional) return type;
    this.expect(type, typeNamed("optional", DYN), "an item after `?`");
    return parameterOf(type);
  }

  private common(types: Type[]): Type {
    if (types.length === 0) return typeNamed("var");
    if (this.scope.uniformLiterals && !this.insideFormat) this.uniform.push(types);
    return types.reduce((a, b) => (this.inference.fits([a], [b]) ? moreGeneral(a, b) : DYN));
  }

  private macro(node: Macro, outer: Locals): Type {
    const { name, variable, second } = node;
    if (second) this.requireLevel(TWO_VARIABLES_SINCE, "a macro with two variables");
    if (name === "sortBy") this.requireLevel(SORT_BY_SINCE, "`sortBy`");
    const [key, value, single] = variableTypes(name, this.check(node.range, outer));
    const locals = new Map(outer).set(variable, second ? key : single);
    if (second) locals.set(second, value);
    if (node.filter) this.expect(this.check(node.filter, locals), BOOL, `the condition of ${quoted(name)}`);
    const body = this.check(node.body, locals);
    switch (name) {
      case "map":
        return typeNamed("list", body);
      case "sortBy":
        return typeNamed("list", single);
      case "transformMap":
        return typeNamed("map", key, body);
      case "optMap":
        return typeNamed("optional", body);
      case "optFlatMap":
        this.expect(body, typeNamed("optional", DYN), "the body of `optFlatMap`");
        return body;
      case "transformMapEntry":
        this.expect(body, typeNamed("map", DYN, DYN), "the body of `transformMapEntry`");
        return body;
      default:
        this.expect(body, BOOL, `the condition of ${quoted(name)}`);
        return name === "filter" ? typeNamed("list", single) : BOOL;
    }
  }
}

/** The types of a macro's two variables, and then of its only one. */
function variableTypes(macro: string, range: Type): [Type, Type, Type] {
  const [first, second] = [parameterOf(range), parameterOf(range, 1)];
  if (range.name === "dyn" || range.name === "var") return [DYN, DYN, DYN];
  if (macro.startsWith("opt") ? range.name === "optional" : range.name === "list") return [INT, first, first];
  if (range.name === "map" && !macro.startsWith("opt")) return [first, second, first];
  return fail(`${quoted(macro)} cannot go through ${formatType(range)}`);
}

function dottedName(node: Node): string {
  if (node.kind === "select") return `${dottedName(node.target)}.${node.name}`;
  return node.kind === "name" ? node.name : "";
}

function mismatch({ name, method }: Call, types: readonly string[]): string {
  if (!method) return `${quoted(name)} does not take (${types.join(", ")})`;
  return `${types[0]} has no method ${quoted(`${name}(${types.slice(1).join(", ")})`)}`;
}
