import { follow, parsePath } from "../api/paths.ts";
import type { ObjectContext } from "../api/rule.ts";
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  jsonEquals,
  type Path,
  setKey,
  stringify,
} from "../base/json.ts";
import { perObject } from "../base/lazy.ts";
import { compileExpression } from "../cel/expression.ts";
import { Field } from "../model/field.ts";
import { asWritten, isUnknown, unknownValue } from "../model/unknown.ts";

export const BUILT_IN_VARIABLES: readonly string[] = ["self", "object"];

/** `{self}`, `{object.metadata.name}` or a variable of `let`. Any other text in braces is only text. */
export const PLACEHOLDER = /\{([A-Za-z_]\w*)((?:[.[][^{}\s]*)?)\}/g;

/** Why an expression has no answer. */
export interface Failure {
  readonly cause: string;
  readonly unknown: boolean;
}

const compiled = new Map<string, { variables: readonly string[]; expression: ReturnType<typeof compileExpression> }>();

export function compile(source: string, variables: readonly string[]): ReturnType<typeof compileExpression> {
  const known = compiled.get(source);
  if (known && jsonEquals(known.variables, variables)) return known.expression;
  const expression = compileExpression(source, { variables, functions: ["lookUp"] });
  compiled.set(source, { variables, expression });
  return expression;
}

/** What the expressions and templates of one entry see, at one field of one object. */
export class Scope {
  private readonly variables: Record<string, Json>;

  constructor(
    readonly object: Field<Json>,
    readonly self: Field<Json>,
    private readonly context: ObjectContext,
    lets?: Readonly<Record<string, Json>>,
  ) {
    this.variables = { self: self.raw ?? null, object: object.raw ?? null };
    for (const name in lets) if (name !== "self") setKey(this.variables, name, lets[name] ?? null);
  }

  /** The same variables, at another field. */
  at(self: Field<Json>): Scope {
    return new Scope(this.object, self, this.context, this.variables);
  }

  /** Each variable sees those before it. */
  define(lets?: Readonly<Record<string, string>>): Failure | undefined {
    for (const name in lets) {
      const result = this.evaluate(lets[name] ?? "");
      if ("value" in result) this.variables[name] = result.value;
      else if (result.unknown) this.variables[name] = unknownValue();
      else return result;
    }
    return undefined;
  }

  test(source: string): boolean | Failure {
    const result = this.evaluate(source);
    if (!("value" in result)) return result;
    return typeof result.value === "boolean"
      ? result.value
      : { cause: "it gives neither true nor false", unknown: false };
  }

  private evaluate(source: string): { value: Json } | Failure {
    const expression = compile(source, Object.keys(this.variables));
    const lookUp = (kind: Json): Json => (typeof kind === "string" ? this.context.lookUp(kind).map(masked) : []);
    const result = "error" in expression ? expression : expression.evaluate(this.variables, { lookUp });
    if ("value" in result) return result;
    if ("unknown" in result)
      return { cause: (!this.isSecret && result.cause) || "it reads a value that is not known", unknown: true };
    // CEL's errors quote the values that they trip over.
    return { cause: this.isSecret ? "its expression fails on this Secret" : result.error, unknown: false };
  }

  /** Fills a message in. */
  render(template: string): string {
    return this.fill(template, (name, { raw, path }) => {
      const origin = name === "self" ? [...this.self.path, ...path] : name === "object" ? path : [];
      return this.isSecret && !isPublic(origin) ? "(hidden)" : shown(raw);
    });
  }

  /** Fills a name in. Undefined when a part of it is absent, unknown or no text. */
  nameFrom(template: string): string | undefined {
    let isWhole = !this.isSecret;
    const name = this.fill(template, (_name, { value }) => {
      isWhole &&= typeof value === "string";
      return typeof value === "string" ? value : "";
    });
    return isWhole && name ? name : undefined;
  }

  private fill(
    template: string,
    show: (name: string, field: Pick<Field<Json>, "raw" | "value" | "path">) => string,
  ): string {
    if (!template.includes("{")) return template;
    return template.replace(PLACEHOLDER, (text, name: string, rest: string) => {
      const steps = parsePath(name + rest);
      if (!steps || !Object.hasOwn(this.variables, name)) return text;
      const root = Field.root<Json>(this.variables[name] ?? null, this.object.location.object);
      return show(name, follow([root], steps.slice(1))[0] ?? { raw: undefined, value: undefined, path: ["metadata"] });
    });
  }

  private get isSecret(): boolean {
    return this.context.header.groupKind === "Secret";
  }
}

/** The last-applied annotation holds a Secret's values too. */
function isPublic([first, second]: Path): boolean {
  if (first === "metadata") return second !== undefined && second !== "annotations";
  return first === "kind" || first === "apiVersion" || first === "type" || first === "immutable";
}

const LONGEST_SHOWN = 200;

function shown(value: Json | undefined): string {
  if (value === undefined) return "(not set)";
  const isFlat = isList(value) && value.every((item) => typeof item !== "object");
  const text = isFlat ? value.map(String).join(", ") : typeof value === "object" ? stringify(value) : String(value);
  const line = asWritten(text).replaceAll("\n", "\\n");
  return line.length > LONGEST_SHOWN ? `${line.slice(0, LONGEST_SHOWN)}...` : line;
}

/** Objects elsewhere come as written. Their variables are unknown, and so are the values of Secrets. */
const masked = perObject((object: JsonObject): Json => mask(object, object.kind === "Secret", []));

function mask(value: Json, isSecret: boolean, path: Path): Json {
  if (isList(value)) return value.map((item) => mask(item, isSecret, path));
  if (isObject(value)) {
    const below = (key: string): Path => (isSecret ? [...path, key] : path);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mask(item, isSecret, below(key))]));
  }
  if (isSecret && !isPublic(path)) return unknownValue();
  return typeof value === "string" && !isUnknown(value) && /\$\{|^ENC\[/.test(value) ? unknownValue(value) : value;
}
