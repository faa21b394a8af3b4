import { isList, isObject, type Json } from "../base/json.ts";
import { type Reported, reported } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import type { Schema, ValidationRule } from "../model/schema.ts";
import { propertyOf, valuesOf } from "../model/schema.ts";
import { isUnknown } from "../model/unknown.ts";
import { OBJECT_BUDGET } from "./budget.ts";
import { asResource } from "./schema-types.ts";
import { type Setting, type Verdict, verdictOf } from "./verdict.ts";

/** The rules of a schema that can fail, and those of its fields that have such rules at or beneath them. */
interface Plan {
  readonly rules: readonly ValidationRule[];
  readonly fields: ReadonlySet<string>;
}

const plans = new WeakMap<Schema, Plan | null>();

/** By far the commonest rule only forbids a change, and is not worth loading a parser for. */
function canFail({ rule }: ValidationRule): boolean {
  return !/^\s*(?:self\s*==\s*oldSelf|oldSelf\s*==\s*self)\s*$/.test(rule);
}

/** Null when no rule can fail at or beneath the schema. */
function planOf(schema: Schema | undefined): Plan | null {
  if (!schema || !(schema.properties ?? schema.items ?? valuesOf(schema) ?? schema["x-kubernetes-validations"]))
    return null;
  const known = plans.get(schema);
  if (known !== undefined) return known;
  // A built-in type may contain itself.
  plans.set(schema, null);
  const rules = schema["x-kubernetes-validations"]?.filter(canFail) ?? [];
  const fields = Object.keys(schema.properties ?? {}).filter((key) => planOf(schema.properties?.[key]));
  if (rules.length + fields.length === 0 && !planOf(schema.items) && !planOf(valuesOf(schema))) return null;
  const plan = { rules, fields: new Set(fields) };
  plans.set(schema, plan);
  return plan;
}

/** All `x-kubernetes-validations` of a pruned and defaulted object, as on its creation. */
export function checkValidations(value: Json, schema: Schema, id: ObjectId, minor: number): Reported[] {
  if (!planOf(schema)) return [];
  const verdicts = verdictsOf(value, schema, { minor, account: { left: OBJECT_BUDGET } }, true);
  return verdicts.map(({ outcome, path, message, help }) =>
    reported(outcome === "rejected" ? "cel-rule" : "cel-unchecked", outcome, {
      at: { object: id, path },
      message,
      help,
    }),
  );
}

/** The server tries a schema's default both as an update that changes nothing, and as a new value. */
export function verdictsOnDefault(value: Json, schema: Schema, minor: number): Verdict[] {
  const account = { left: OBJECT_BUDGET };
  const asUpdate = verdictsOf(value, schema, { minor, account, unchanged: true }, false);
  return asUpdate.length > 0 ? asUpdate : verdictsOf(value, schema, { minor, account }, false);
}

/** What the rules at and beneath a schema say about a value. Paths start at the value. */
function verdictsOf(root: Json, rootSchema: Schema, setting: Setting, isResource: boolean): Verdict[] {
  const verdicts: Verdict[] = [];
  const path: (string | number)[] = [];
  const enter = (step: string | number, value: Json | undefined, schema: Schema | undefined): void => {
    path.push(step);
    visit(value ?? null, schema);
    path.pop();
  };
  const visit = (value: Json, schema: Schema | undefined): void => {
    const plan = planOf(schema);
    if (value === null || !schema || !plan) return;
    if (isUnknown(value)) {
      verdicts.push({
        outcome: "unchecked",
        path: [...path],
        message: "the value is not known yet, so its CEL rules were not run",
      });
      return;
    }
    const seen = isResource && path.length === 0 ? asResource(schema) : schema;
    for (const rule of plan.rules) {
      if (--setting.account.left <= 0) return;
      const verdict = verdictOf(rule, value, seen, setting);
      if (verdict) verdicts.push({ ...verdict, path: [...path, ...verdict.path] });
    }
    if (isList(value)) for (let index = 0; index < value.length; index++) enter(index, value[index], schema.items);
    if (!isObject(value)) return;
    const values = valuesOf(schema);
    for (const key in value) {
      if (values || plan.fields.has(key)) enter(key, value[key], propertyOf(schema, key) ?? values);
    }
  };
  visit(root, rootSchema);
  if (setting.account.left <= 0) {
    verdicts.push({
      outcome: "unchecked",
      path: [],
      message: "the CEL rules cost too much together, so not all were run",
    });
  }
  return verdicts;
}
