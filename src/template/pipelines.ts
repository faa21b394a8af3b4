import { characterOperand, numberOperand, unquote } from "./literals.ts";
import { KEYWORDS, type Reader } from "./reader.ts";
import { type Command, type Operand, type Pipeline, Refusal } from "./syntax.ts";
import type { Token } from "./tokens.ts";

const CONSTANTS = new Set<Operand["type"]>(["bool", "dot", "nil", "number", "string"]);

function wordOperand(reader: Reader, token: Token): Operand {
  const { text: name, start, end } = token;
  if (name === "nil") return { type: "nil", start, end };
  if (name === "true" || name === "false") return { type: "bool", value: name === "true", start, end };
  if (!reader.knowsFunction(name))
    throw new Refusal(token, `function "${name}" not defined`, { cause: "unknown-function", name });
  return { type: "function", name, start, end };
}

function readTerm(reader: Reader): Operand | undefined {
  const token = reader.peek();
  const { kind, text, start, end } = token;
  if (kind === "close" || (kind === "sign" && text !== "(") || (KEYWORDS.has(text) && text !== "nil")) return undefined;
  reader.take();
  switch (kind) {
    case "word":
      return wordOperand(reader, token);
    case "string":
      return { type: "string", value: unquote(token), start, end };
    case "character":
      return characterOperand(token);
    case "number":
      return numberOperand(token);
    case "variable":
      if (reader.variables.includes(text)) return { type: "variable", name: text, start, end };
      throw new Refusal(token, `undefined variable "${text}"`, { cause: "unknown-variable", name: text });
    case "field":
      if (text === ".") return { type: "dot", start, end };
      return { type: "fields", target: { type: "dot", start, end: start }, names: [text.slice(1)], start, end };
    default:
      return reader.nested(() => readPipeline(reader, "parenthesized pipeline"));
  }
}

const isSelector = (token: Token): boolean => token.kind === "field" && token.text !== "." && !token.followsSpace;

function readOperand(reader: Reader): Operand | undefined {
  const { start, text } = reader.peek();
  const term = readTerm(reader);
  if (!term || !isSelector(reader.peek())) return term;
  if (CONSTANTS.has(term.type)) throw new Refusal(reader.peek(), `unexpected . after term ${JSON.stringify(text)}`);
  const names = term.type === "fields" ? [...term.names] : [];
  while (isSelector(reader.peek())) names.push(reader.take().text.slice(1));
  return { type: "fields", target: term.type === "fields" ? term.target : term, names, start, end: reader.end };
}

const endsCommand = (token: Token): boolean => token.kind === "close" || token.text === ")" || token.text === "|";

function readCommand(reader: Reader, context: string): Command {
  const first = readOperand(reader);
  if (!first) throw reader.unexpected(context);
  const operands: [Operand, ...Operand[]] = [first];
  while (!endsCommand(reader.peek())) {
    const operand = reader.peek().followsSpace ? readOperand(reader) : undefined;
    if (!operand) throw reader.unexpected("operand");
    operands.push(operand);
  }
  const command = { operands, start: first.start, end: reader.end };
  if (reader.peek().text === "|") reader.take();
  return command;
}

function readDeclarations(reader: Reader, context: string): Pick<Pipeline, "variables" | "isAssignment"> {
  const variables: string[] = [];
  while (reader.peek().kind === "variable" && [":=", "=", ","].includes(reader.peek(1).text)) {
    const { text: name } = reader.take();
    variables.push(name);
    // Go brings a variable into scope before its value is read, and by `=` as well: that fails only when it is run.
    reader.variables.push(name);
    const sign = reader.take();
    if (sign.text !== ",") return { variables, isAssignment: sign.text === "=" };
    if (context !== "range" || variables.length > 1) throw new Refusal(sign, `too many declarations in ${context}`);
    if (reader.peek().kind !== "variable" && reader.peek().kind !== "close")
      throw new Refusal(reader.peek(), "range can only initialize variables");
  }
  return { variables, isAssignment: false };
}

/** Reads up to the delimiter or parenthesis that ends the pipeline, and takes that too. */
export function readPipeline(reader: Reader, context: string): Pipeline {
  const { start } = reader.peek();
  const declarations = readDeclarations(reader, context);
  const commands: Command[] = [];
  while (reader.peek().kind !== "close" && reader.peek().text !== ")") commands.push(readCommand(reader, context));
  const { end } = reader;
  const last = reader.take();
  if (commands.length === 0) throw new Refusal(last, `missing value for ${context}`);
  for (const [index, command] of commands.entries())
    if (index > 0 && CONSTANTS.has(command.operands[0].type))
      throw new Refusal(command, `non executable command in pipeline stage ${index + 1}`);
  return { type: "pipeline", ...declarations, commands, start, end };
}
