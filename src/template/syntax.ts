/** Offsets into the template's text. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export type Operand = Range &
  (
    | { readonly type: "dot" | "nil" }
    | { readonly type: "bool"; readonly value: boolean }
    | { readonly type: "string"; readonly value: string }
    /** A character constant is the integer of its code point. */
    | { readonly type: "number"; readonly value: number; readonly form: "integer" | "float" | "complex" }
    | { readonly type: "function"; readonly name: string }
    /** The name has its dollar: `$`, `$item`. */
    | { readonly type: "variable"; readonly name: string }
    /** `.a.b` has a dot for its `target`, `$x.a` a variable, `(f).a` a pipeline. */
    | { readonly type: "fields"; readonly target: Operand; readonly names: readonly string[] }
    | Pipeline
  );

/** The first operand is called with the rest, and then with what the stage before it gave. */
export interface Command extends Range {
  readonly operands: readonly [Operand, ...Operand[]];
}

export interface Pipeline extends Range {
  readonly type: "pipeline";
  /** Two only in a `range`: the key, then the item. */
  readonly variables: readonly string[];
  /** `=` rather than `:=`. */
  readonly isAssignment: boolean;
  readonly commands: readonly Command[];
}

/** `else if` and `else with` are a branch that is alone in `otherwise`. */
export interface Branch extends Range {
  readonly type: "if" | "with" | "range";
  readonly pipeline: Pipeline;
  readonly body: readonly Node[];
  readonly otherwise: readonly Node[];
}

/** Comments are left out, and text has been trimmed as the markers beside it ask. */
export type Node = Range &
  (
    | { readonly type: "text"; readonly text: string }
    | { readonly type: "action"; readonly pipeline: Pipeline }
    /** A `block` is a definition and this call of it. */
    | { readonly type: "template"; readonly name: string; readonly pipeline?: Pipeline }
    | { readonly type: "break" | "continue" }
    | Branch
  );

export interface Template {
  readonly nodes: readonly Node[];
  readonly definitions: ReadonlyMap<string, readonly Node[]>;
}

export interface TemplateFault extends Range {
  /** `too-deep` is our limit: Go may well take such a template. */
  readonly cause: "syntax" | "unknown-function" | "unknown-variable" | "too-deep";
  /** In Go's words, without its `template: NAME:LINE: `. */
  readonly message: string;
  /** The function or variable that is not known. */
  readonly name?: string;
}

/** Carries a fault out of the scanner and the parser. It never leaves `parseTemplate`. */
export class Refusal extends Error {
  readonly fault: TemplateFault;

  constructor({ start, end }: Range, message: string, more: Partial<Pick<TemplateFault, "cause" | "name">> = {}) {
    super(message);
    this.fault = { cause: "syntax", message, start, end, ...more };
  }
}
