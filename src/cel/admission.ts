import { listed } from "../base/text.ts";
import { type Attempt, compile } from "./program.ts";
import { celSyntaxFault } from "./syntax-check.ts";
import { BOOL, DYN, formatType, INT, type Type, typeNamed } from "./types.ts";

/** An expression of a webhook or an admission policy, and what it may use beyond the request. */
export interface AdmissionExpression {
  readonly source: string;
  /** The names of the types that it may give. Absent: any. */
  readonly results?: readonly string[];
  readonly params: boolean;
  readonly authorizer: boolean;
  readonly variables?: PolicyVariables;
}

/** The types of a policy's variables. `open`: there may be others, or some have types that are not known. */
export interface PolicyVariables {
  readonly types: ReadonlyMap<string, Type>;
  readonly open: boolean;
}

/** Compiles as the server does for a new object, and gives the type that a variable with this expression has. */
export function compileAdmission(expression: AdmissionExpression, minor: number): Attempt<Type> {
  const { source, results, variables: own } = expression;
  const variables = variablesOf(expression);
  if (own?.open && /\bvariables\b/.test(source)) {
    const fault = celSyntaxFault(source, [...variables.keys()]);
    return fault ? { fault } : { unsure: "it uses variables whose types are not known" };
  }
  // A new expression may use only what the release before has too, so that the cluster can be rolled back.
  const compiled = compile(source, { variables, level: minor - 1, uniformLiterals: true });
  if (!("value" in compiled)) return compiled;
  const type = compiled.value.typeOf(compiled.value.root);
  if (!results || results.includes(type.name)) return { value: asVariable(type) };
  const hint = type.name === "dyn" ? `: convert it, as in \`${results[0]}(...)\`` : "";
  return { fault: `it gives ${formatType(type)}, and must give ${listed(results)}${hint}` };
}

const STRING = typeNamed("string");
const TIME = typeNamed("timestamp");
const PLAIN = ["bool", "bytes", "double", "duration", "int", "null_type", "string", "timestamp", "uint"];

const list = (item: Type): Type => typeNamed("list", item);
const map = (value: Type): Type => typeNamed("map", STRING, value);

/** A variable keeps only a plain type, or a list or map of such. */
function asVariable(type: Type): Type {
  if (type.name === "list" || type.name === "map") return typeNamed(type.name, ...type.parameters.map(asVariable));
  return PLAIN.includes(type.name) ? type : DYN;
}

function variablesOf({ params, authorizer, variables }: AdmissionExpression): Map<string, Type> {
  const all = new Map(
    Object.entries({ object: DYN, oldObject: DYN, request: requestType(), namespaceObject: namespaceType() }),
  );
  if (params) all.set("params", DYN);
  if (authorizer)
    all.set("authorizer", typeNamed("Authorizer")).set("authorizer.requestResource", typeNamed("ResourceCheck"));
  if (variables) all.set("variables", { name: "object", parameters: [], fields: () => variables.types });
  return all;
}

/** `strings` names its fields of that type. */
function object(strings: string, others: Record<string, Type> = {}): Type {
  const texts = (strings.match(/\w+/g) ?? []).map((name): [string, Type] => [name, STRING]);
  const fields = new Map([...texts, ...Object.entries(others)]);
  return { name: "object", parameters: [], fields: () => fields };
}

function requestType(): Type {
  const kind = object("group version kind");
  const resource = object("group version resource");
  return object("name namespace operation subResource requestSubResource", {
    kind,
    resource,
    requestKind: kind,
    requestResource: resource,
    userInfo: object("username uid", { groups: list(STRING), extra: map(list(STRING)) }),
    dryRun: BOOL,
    options: DYN,
  });
}

function namespaceType(): Type {
  const metadata = object("name generateName namespace UID resourceVersion", {
    labels: map(STRING),
    annotations: map(STRING),
    finalizers: list(STRING),
    generation: INT,
    creationTimestamp: TIME,
    deletionTimestamp: TIME,
    deletionGracePeriodSeconds: INT,
  });
  const condition = object("type status reason message", { lastTransitionTime: TIME });
  return object("", {
    metadata,
    spec: object("", { finalizers: list(STRING) }),
    status: object("phase", { conditions: list(condition) }),
  });
}
