import type { ChartFiles } from "../../model/chart.ts";
import type { Condition, Constant, ValuesPath } from "../analysis-types.ts";

/** The step of a `range`, and that of a look-up by a key that is not known. */
export const EACH = Symbol("each");
export const SOME = Symbol("some");
export type Step = string | typeof EACH | typeof SOME;

/** A place in the values. It exists once a template has read it. */
export interface Input {
  readonly type: "input";
  readonly parent?: Input;
  readonly path: ValuesPath;
  /** A step on the way is `SOME`, so it is not known which of the values there this is. */
  readonly isVague: boolean;
  readonly children: Map<Step, Input>;
  isOpen?: boolean;
  isTested?: boolean;
  /** A template asks for its type, or converts it. */
  isTyped?: boolean;
  /** What templates have put into it. */
  overlay?: Box;
}

/** A map or a list that a template made. Changes only ever add to what it may hold. */
export interface Box {
  readonly type: "box";
  /** Boxes are numbered as they are made. */
  readonly age: number;
  readonly isList?: boolean;
  /** What a template gets as `$`. */
  readonly isContext?: boolean;
  /** A list has its positions for keys. */
  readonly fields: Map<string, Value>;
  /** Under keys that are not known. */
  rest: Value;
  /** Maps or lists whose content it has too, but for the `omitted` keys. */
  layers: Value;
  readonly omitted?: readonly string[];
  /** The keys that were set or unset since it was made. Present once anything has changed it. */
  changed?: Set<string>;
  /** It was parsed from this text, all of whose values are open. */
  readonly source?: Value;
  /** It is not all of that text, but a field somewhere in it. */
  readonly isPart?: boolean;
}

/** Text that a template made. A value in it is open only once the text is output, or is lost track of. */
export type Text =
  | { readonly type: "joined"; readonly parts: readonly Value[] }
  | { readonly type: "choice"; readonly condition: Condition; readonly parts: readonly [Value, Value] }
  | { readonly type: "serialized" | "quoted" | "trimmed"; readonly parts: readonly [Value] }
  | { readonly type: "indented"; readonly by: number; readonly parts: readonly [Value] };

export type Term =
  | Input
  | Box
  | Text
  | { readonly type: "constant"; readonly value: Constant }
  /** One of the keys of a map in the values. */
  | { readonly type: "key"; readonly of: Input }
  /** `.Files`, or some of them, or their text. */
  | { readonly type: "files"; readonly files: ChartFiles }
  /** Anything, but nothing of the values that is not open already. */
  | { readonly type: "opaque" };

/** All that an expression may give. */
export interface Value {
  readonly terms: readonly Term[];
  /** Which of them it gives depends on something that was not kept. */
  readonly isUnsure?: boolean;
  /** It may hold values that never get here, so it tells what is read and not where that goes. */
  readonly isAstray?: boolean;
  /** It is what this map has under this very key. */
  readonly entry?: { readonly map: Value; readonly key: Value };
  /** When it is true in an `if`, where the terms do not say. */
  readonly truth?: Condition;
}

export const only = (term: Term): Value => ({ terms: [term] });
export const constant = (value: Constant): Value => only({ type: "constant", value });
export const NOTHING: Value = { terms: [] };
export const OPAQUE = only({ type: "opaque" });
export const NIL = constant(null);
export const EMPTY = constant("");

export const isData = (term: Term): term is Input | Box => term.type === "input" || term.type === "box";
export const isContext = (box: Box): boolean => box.isContext === true;
export const isText = (term: Term): term is Text => "parts" in term;
export const unsure = (value: Value): Value => (value.isUnsure ? value : { ...value, isUnsure: true });
export const truthValue = (truth: Condition): Value =>
  typeof truth === "boolean" ? constant(truth) : { ...OPAQUE, truth };

export function joined(parts: readonly Value[]): Value {
  return parts.length === 0 ? EMPTY : only({ type: "joined", parts });
}

export function choice(condition: Condition, then: Value, otherwise: Value): Value {
  return only({ type: "choice", condition, parts: [then, otherwise] });
}

function identityOf(term: Term): unknown {
  return term.type === "constant" ? term.value : term.type === "key" ? term.of.children : term;
}

/** Under what condition a value is just what its terms say. */
export const guardOf = ({ isAstray, isUnsure }: Value): Condition => (isAstray ? false : isUnsure ? null : true);

/** The terms of all these values, each once. It is sure as long as only one of them is a map or a list. */
export function gather(values: readonly Value[]): Value {
  const given = values.filter(({ terms }) => terms.length > 0);
  if (given.every((value) => value === given[0])) return given[0] ?? NOTHING;
  const distinct = new Map<unknown, Term>();
  for (const { terms } of given) for (const term of terms) distinct.set(identityOf(term), term);
  const terms = [...distinct.values()];
  const isUnsure = given.some((value) => value.isUnsure) || terms.filter(isData).length > 1;
  return { terms, isUnsure, isAstray: given.some((value) => value.isAstray) };
}

/** One of these values, and it is not known which. */
export function either(values: readonly Value[]): Value {
  const value = gather(values);
  return values.every(({ terms }) => terms.length === value.terms.length) ? value : unsure(value);
}

/** The place in the values that this certainly is. */
export function inputOf({ terms, isUnsure }: Value): Input | undefined {
  const [term] = terms;
  return terms.length === 1 && !isUnsure && term?.type === "input" && !term.isVague ? term : undefined;
}
