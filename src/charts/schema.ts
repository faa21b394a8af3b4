import type { ErrorObject } from "ajv";
import { messageOf } from "../base/errors.ts";
import { isList, isObject, type Json, type Path, stringify, valueAt } from "../base/json.ts";
import { pointerPath } from "../base/pointer.ts";
import { holdsUnknown, isUnknown } from "../model/unknown.ts";
import { mayHoldMore } from "./merge.ts";
import { type Compiled, compileValuesSchema } from "./schema-dialects.ts";

/** What Helm would say of one value. The path of a missing or unknown key ends in that key. */
export type SchemaFault = { readonly path: Path } & (
  | { readonly type: "missing" }
  | { readonly type: "unknown-key"; readonly declared: readonly string[] }
  | { readonly type: "wrong-type"; readonly allowed: readonly string[] }
  | { readonly type: "not-listed"; readonly allowed: readonly Json[] }
  | { readonly type: "other"; readonly demand: string }
);

export interface SchemaVerdict {
  readonly faults: readonly SchemaFault[];
  /** Why all or some of the schema was not applied. */
  readonly gap?: string;
}

const BRANCHING = new Set(["anyOf", "oneOf", "contains", "if", "propertyNames"]);
const keyOf = ({ params }: ErrorObject): string | undefined => params.additionalProperty ?? params.unevaluatedProperty;

/** Of what is wrong under the branches of an `anyOf`, the one thing that its author would want to hear. */
function blamed(error: ErrorObject, branches: readonly ErrorObject[], { names }: Compiled): readonly ErrorObject[] {
  if (error.keyword === "if") return branches;
  if (error.keyword === "contains" || error.keyword === "propertyNames" || error.params.passingSchemas) return [error];
  const stray = branches.find((other) => keyOf(other) !== undefined && !names.has(keyOf(other) ?? ""));
  const isOfType = (other: ErrorObject): boolean =>
    other.keyword === "type" && other.instancePath === error.instancePath;
  const others = branches.filter((other) => !isOfType(other));
  if (others.length === 0 && branches.length > 0)
    return [{ ...error, keyword: "type", params: { type: branches.flatMap(({ params }) => params.type) } }];
  return stray ? [stray] : others.length === 1 ? others : [error];
}

/** Ajv lists what is wrong under each branch just before the keyword that has the branches. */
function settled(errors: readonly ErrorObject[], compiled: Compiled): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors) {
    const branches: ErrorObject[] = [];
    // What the same schema says beside the branches stands by itself.
    const isBranch = (other: ErrorObject): boolean =>
      `${other.instancePath}/`.startsWith(`${error.instancePath}/`) && other.parentSchema !== error.parentSchema;
    for (let last = kept.at(-1); last && BRANCHING.has(error.keyword) && isBranch(last); last = kept.at(-1))
      branches.unshift(...kept.splice(-1));
    const isDoubtful = compiled.refersOut
      ? ["oneOf", "not", "if", "unevaluatedProperties"].includes(error.keyword)
      : false;
    if (isDoubtful || ((BRANCHING.has(error.keyword) || error.keyword === "not") && holdsUnknown(error.data as Json)))
      continue;
    kept.push(...(BRANCHING.has(error.keyword) ? blamed(error, branches, compiled) : [error]));
  }
  return kept;
}

function faultOf(error: ErrorObject, values: Json): SchemaFault | undefined {
  const path = pointerPath(error.instancePath, values);
  const value = valueAt(values, path);
  const { keyword, params, parentSchema } = error;
  const key = keyOf(error);
  if (isUnknown(value) || path.some(isUnknown) || isUnknown(key)) return undefined;
  if (key !== undefined)
    return { type: "unknown-key", path: [...path, key], declared: Object.keys(parentSchema?.properties ?? {}) };
  if (keyword === "type") return { type: "wrong-type", path, allowed: [...new Set<string>([params.type].flat())] };
  if (params.missingProperty !== undefined)
    return isObject(value) && mayHoldMore(value)
      ? undefined
      : { type: "missing", path: [...path, params.missingProperty] };
  if (holdsUnknown(value)) return undefined;
  if (keyword === "enum" || keyword === "const")
    return {
      type: "not-listed",
      path,
      allowed: isList(params.allowedValues) ? params.allowedValues : [params.allowedValue],
    };
  const demand = keyword.endsWith("Of")
    ? `must have ${keyword === "oneOf" ? "exactly " : ""}one of the forms that are allowed`
    : error.message;
  return { type: "other", path, demand: keyword === "false schema" ? "must not be set" : (demand ?? "is not valid") };
}

/** Holds one chart's values, with its defaults, against its `values.schema.json`. */
export function checkSchema(schema: Json, values: Json): SchemaVerdict {
  const compiled = compileValuesSchema(schema);
  if (typeof compiled === "string") return { faults: [], gap: `cannot be used: ${compiled}` };
  try {
    compiled.validate(JSON.parse(stringify(values)));
  } catch (error) {
    // A schema that refers to itself without end overflows the stack.
    return { faults: [], gap: `cannot be used: ${messageOf(error)}` };
  }
  const faults = settled(compiled.validate.errors ?? [], compiled).flatMap((error) => faultOf(error, values) ?? []);
  return { faults, gap: compiled.refersOut ? "refers to another schema, which was not read" : undefined };
}
