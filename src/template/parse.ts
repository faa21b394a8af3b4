import { unquote } from "./literals.ts";
import { readPipeline } from "./pipelines.ts";
import { Reader } from "./reader.ts";
import { type Branch, type Node, type Range, Refusal, type Template, type TemplateFault } from "./syntax.ts";
import type { Delimiters } from "./tokens.ts";

export interface TemplateOptions {
  readonly delimiters?: Delimiters;
  /** The program's functions, beside Go's own. When left out, any name will do. */
  readonly functions?: ReadonlySet<string>;
}

export type ParsedTemplate =
  | { readonly template: Template; readonly fault?: undefined }
  | { readonly template?: undefined; readonly fault: TemplateFault };

export const GO_FUNCTIONS: ReadonlySet<string> = new Set(
  "and call eq ge gt html index js le len lt ne not or print printf println slice urlquery".split(" "),
);

type Definitions = Map<string, readonly Node[]>;
/** What ends a list of nodes. After an `else`, an `if` or a `with` may still stand in the action. */
type Stop = Range & { readonly type: "end" | "else" };

const isBlank = (nodes: readonly Node[]): boolean =>
  nodes.every((node) => node.type === "text" && node.text.trim() === "");

function readList(reader: Reader, definitions: Definitions): { nodes: Node[]; stop: Stop } {
  const nodes: Node[] = [];
  while (reader.peek().kind !== "eof") {
    const node = reader.nested(() => readNode(reader, definitions));
    if (isStop(node)) return { nodes, stop: node };
    nodes.push(node);
  }
  throw new Refusal(reader.peek(), "unexpected EOF");
}

const isStop = (node: Node | Stop): node is Stop => node.type === "end" || node.type === "else";

function readOtherwise(reader: Reader, definitions: Definitions, type: Branch["type"], start: number): Node[] {
  if (type !== "range" && reader.peek().kind === "word" && reader.peek().text === type) {
    reader.take();
    return [reader.nested(() => readBranch(reader, definitions, type, start))];
  }
  if (reader.peek().kind === "word") throw reader.unexpected("input");
  const { nodes, stop } = readList(reader, definitions);
  if (stop.type === "else") throw new Refusal(stop, "expected end; found {{else}}");
  return nodes;
}

function readBranch(reader: Reader, definitions: Definitions, type: Branch["type"], start: number): Branch {
  const scope = reader.variables.length;
  const pipeline = readPipeline(reader, type);
  const { loops } = reader;
  if (type === "range") reader.loops++;
  const { nodes: body, stop } = readList(reader, definitions);
  reader.loops = loops;
  const otherwise = stop.type === "else" ? readOtherwise(reader, definitions, type, stop.start) : [];
  reader.variables.length = scope;
  return { type, pipeline, body, otherwise, start, end: reader.end };
}

function readName(reader: Reader, context: string): string {
  if (reader.peek().kind !== "string") throw reader.unexpected(context);
  return unquote(reader.take());
}

function readDefinition(reader: Reader, definitions: Definitions, name: string, context: string): void {
  const { variables, loops } = reader;
  reader.variables = ["$"];
  reader.loops = 0;
  const { nodes, stop } = readList(reader, definitions);
  if (stop.type === "else") throw new Refusal(stop, `unexpected {{else}} in ${context}`);
  reader.variables = variables;
  reader.loops = loops;
  if (isBlank(definitions.get(name) ?? [])) definitions.set(name, nodes);
  else if (!isBlank(nodes))
    throw new Refusal(stop, `template: multiple definition of template ${JSON.stringify(name)}`);
}

function readCall(reader: Reader, definitions: Definitions, keyword: string, start: number): Node {
  const context = `${keyword} clause`;
  const name = readName(reader, context);
  if (keyword === "template" && reader.peek().kind === "close")
    return { type: "template", name, start, end: reader.take().end };
  const pipeline = readPipeline(reader, context);
  if (keyword === "block") readDefinition(reader, definitions, name, context);
  return { type: "template", name, pipeline, start, end: reader.end };
}

function readNode(reader: Reader, definitions: Definitions): Node | Stop {
  const { kind, text, start, end } = reader.take();
  if (kind === "text") return { type: "text", text, start, end };
  const keyword = reader.peek().text;
  switch (keyword) {
    case "if":
    case "with":
    case "range":
      reader.take();
      return readBranch(reader, definitions, keyword, start);
    case "block":
    case "template":
      reader.take();
      return readCall(reader, definitions, keyword, start);
    case "break":
    case "continue":
      reader.take();
      reader.close(`{{${keyword}}}`);
      if (reader.loops === 0) throw new Refusal({ start, end: reader.end }, `{{${keyword}}} outside {{range}}`);
      return { type: keyword, start, end: reader.end };
    case "else":
    case "end":
      reader.take();
      if (keyword === "end" || !["if", "with"].includes(reader.peek().text)) reader.close(keyword);
      return { type: keyword, start, end: reader.end };
    default:
      return { type: "action", pipeline: readPipeline(reader, "command"), start, end: reader.end };
  }
}

function readTemplate(reader: Reader): Template {
  const nodes: Node[] = [];
  const definitions: Definitions = new Map();
  while (reader.peek().kind !== "eof") {
    if (reader.peek().kind === "open" && reader.peek(1).text === "define") {
      reader.take();
      reader.take();
      const name = readName(reader, "define clause");
      reader.close("define clause");
      readDefinition(reader, definitions, name, "define clause");
      continue;
    }
    const node = readNode(reader, definitions);
    if (isStop(node)) throw new Refusal(node, `unexpected {{${node.type}}}`);
    nodes.push(node);
  }
  return { nodes, definitions };
}

/** Parses text as Go's text/template does. */
export function parseTemplate(text: string, { delimiters, functions }: TemplateOptions = {}): ParsedTemplate {
  const knowsFunction = (name: string): boolean => !functions || functions.has(name) || GO_FUNCTIONS.has(name);
  try {
    return {
      template: readTemplate(new Reader(text, [delimiters?.[0] || "{{", delimiters?.[1] || "}}"], knowsFunction)),
    };
  } catch (error) {
    if (error instanceof Refusal) return { fault: error.fault };
    throw error;
  }
}
