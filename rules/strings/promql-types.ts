import type { parser } from "@prometheus-io/lezer-promql";
import { compileRegex, counted, quoted } from "../../src/api/index.ts";
import { unquoted } from "./brackets.ts";
import type { Fault } from "./fault.ts";
import { type PromType, signatures } from "./promql-functions.ts";

export type SyntaxNode = ReturnType<typeof parser.parse>["topNode"];

const WORDS = { v: "an instant vector", r: "a range vector", n: "a number", t: "a string" } as const;
const COMPARISONS = ["Eql", "Neq", "Gte", "Gtr", "Lte", "Lss"];
const SET_OPERATORS = ["And", "Or", "Unless"];

/** Prometheus checks types as it parses, so these faults keep a rule from loading as bad syntax does. */
export function typeFault(root: SyntaxNode, text: string): Fault | undefined {
  const checker = new Checker(text);
  checker.typeOf(root);
  return checker.first;
}

function partsOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const parts: SyntaxNode[] = [];
  for (let part = node?.firstChild; part; part = part.nextSibling) if (part.name !== "LineComment") parts.push(part);
  return parts;
}

class Checker {
  first: Fault | undefined;

  constructor(private readonly text: string) {}

  /** Undefined for syntax that is newer than this checker. */
  typeOf(node: SyntaxNode | undefined): PromType | undefined {
    const parts = partsOf(node);
    switch (node?.name) {
      case "NumberDurationLiteral":
        return "n";
      case "StringLiteral":
        return "t";
      case "PromQL":
      case "ParenExpr":
        return this.typeOf(parts[0]);
      case "UnaryExpr":
        return this.operand(parts.at(-1));
      case "OffsetExpr":
      case "StepInvariantExpr":
        if (/^(?:ParenExpr|FunctionCall|AggregateExpr)$/.test(parts[0]?.name ?? ""))
          this.fail(parts[1], "`offset` and `@` must come straight after a selector or a subquery");
        return this.typeOf(parts[0]);
      case "MatrixSelector":
        if (/^(?:ParenExpr|FunctionCall|AggregateExpr)$/.test(parts[0]?.name ?? ""))
          this.fail(parts[1], "only a selector takes a range", "for a subquery, add a colon: `[5m:]`");
        this.typeOf(parts[0]);
        return "r";
      case "SubqueryExpr":
        this.expect(parts[0], "v", "a subquery");
        return "r";
      case "VectorSelector":
        for (const matcher of partsOf(node.getChild("LabelMatchers"))) this.matcher(matcher);
        return "v";
      case "BinaryExpr":
        return this.binary(parts);
      case "AggregateExpr":
      case "FunctionCall":
        return parts[0] && this.call(parts[0], partsOf(node.getChild("FunctionCallBody")));
      default:
        return undefined;
    }
  }

  private call(callee: SyntaxNode, args: readonly SyntaxNode[]): PromType | undefined {
    const name = this.textOf(callee).toLowerCase();
    const signature = signatures().get(name);
    if (!signature) return undefined;
    const { takes, least, most, gives } = signature;
    if (args.length < least || args.length > most) {
      const bound = least === most ? "" : args.length < least ? "at least " : "at most ";
      const wanted = counted(args.length < least ? least : most, "argument");
      this.fail(callee, `${quoted(name)} takes ${bound}${wanted}, and gets ${args.length}`);
    }
    for (const [index, arg] of args.entries()) this.expect(arg, takes[index] ?? takes.at(-1), quoted(name));
    return gives;
  }

  private binary(parts: readonly SyntaxNode[]): PromType | undefined {
    const [left, operator] = parts;
    const types = [this.operand(left), this.operand(parts.at(-1))];
    const has = (name: string): boolean => parts.some((part) => part.name === name);
    const isComparison = COMPARISONS.includes(operator?.name ?? "");
    const areNumbers = types.every((type) => type === "n");
    if (has("BoolModifier") && !isComparison) this.fail(operator, "only a comparison takes `bool`");
    if (isComparison && areNumbers && !has("BoolModifier"))
      this.fail(operator, "a comparison of two numbers needs `bool`");
    const matching = parts.find((part) => part.name === "MatchingModifierClause");
    if (types.includes("n") && partsOf(matching?.getChild("GroupingLabels")).length > 0)
      this.fail(matching, "only two instant vectors can be matched by their labels");
    if (operator && SET_OPERATORS.includes(operator.name) && types.includes("n")) {
      const message = `${quoted(this.textOf(operator))} needs an instant vector on each side, and gets a number`;
      this.fail(operator, message, "put the number in `vector(...)`");
    }
    return areNumbers ? "n" : types.includes("v") ? "v" : undefined;
  }

  private operand(node: SyntaxNode | undefined): PromType | undefined {
    const type = this.typeOf(node);
    if (type === "r" || type === "t") this.fail(node, `an operator cannot take ${WORDS[type]}`);
    return type;
  }

  private matcher(matcher: SyntaxNode): void {
    const [, operator, literal] = partsOf(matcher);
    if (!operator || !literal || !this.textOf(operator).endsWith("~")) return;
    const regex = compileRegex(unquoted(this.textOf(literal)) ?? "");
    if ("error" in regex) this.fail(literal, `the regular expression is not valid: ${regex.error}`);
  }

  private expect(node: SyntaxNode | undefined, wanted: PromType | undefined, user: string): void {
    const type = this.typeOf(node);
    if (!type || !wanted || type === wanted) return;
    const help = wanted === "r" && type === "v" ? "add a range, such as `[5m]`, or `[5m:]` after a call" : undefined;
    this.fail(node, `${user} takes ${WORDS[wanted]} here, and gets ${WORDS[type]}`, help);
  }

  private fail(node: SyntaxNode | undefined, message: string, help?: string): void {
    if (node) this.first ??= { range: { start: node.from, end: node.to }, message, help };
  }

  private textOf({ from, to }: SyntaxNode): string {
    return this.text.slice(from, to);
  }
}
