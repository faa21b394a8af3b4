import { isList, isObject, type Json } from "../base/json.ts";
import { correlate } from "../model/correlation.ts";
import { type Reported, reported } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import type { Schema, ValidationRule } from "../model/schema.ts";
import { propertyOf, valuesOf } from "../model/schema.ts";
import { isUnknown } from "../model/unknown.ts";
import { OBJECT_BUDGET } from "./budget.ts";
import { asResource } from "./schema-types.ts";
import { type Setting, type Verdict, verdictOf } from "./verdict.ts";

/** The rules of a schema, and those of its fields that have such rules at or beneath them. */
interface Plan {
  readonly rules: readonly ValidationRule[];
  readonly fields: ReadonlySet<string>;
}

const plans = new WeakMap<Schema, Plan | null>();

/** By far the commonest rule only forbids a change. Without one, it is not worth loading a parser for. */
export function onlyForbidsChange({ rule }: ValidationRule): boolean {
  return /^\s*(?:self\s*==\s*oldSelf|oldSelf\s*==\s*self)\s*$/.test(rule);
}

/** Null when there is no rule at or beneath the schema. */
function planOf(schema: Schema | undefined): Plan | null {
  if (!schema || !(schema.properties ?? schema.items ?? valuesOf(schema) ?? schema["x-kubernetes-validations"]))
    return null;
  const known = plans.get(schema);
  if (known !== undefined) return known;
  // A built-in type may contain itself.
  plans.set(schema, null);
  const rules = schema["x-kubernetes-validations"] ?? [];
  const fields = Object.keys(schema.properties ?? {}).filter((key) => planOf(schema.properties?.[key]));
  if (rules.length + fields.length === 0 && !planOf(schema.items) && !planOf(valuesOf(schema))) return null;
  const plan = { rules, fields: new Set(fields) };
  plans.set(schema, plan);
  return plan;
}

function canFailUnchanged(schema: Schema | undefined): boolean {
  const plan = planOf(schema);
  if (!schema || !plan) return false;
  const beneath = [schema.items, valuesOf(schema), ...[...plan.fields].map((key) => propertyOf(schema, key))];
  return !plan.rules.every(onlyForbidsChange) || beneath.some(canFailUnchanged);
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

/** All `x-kubernetes-validations` of a pruned and defaulted object that replaces another. */
export function verdictsOnUpdate(value: Json, schema: Schema, setting: Omit<Setting, "account">): Verdict[] {
  return verdictsOf(value, schema, { ...setting, account: { left: OBJECT_BUDGET } }, true);
}

/** The server tries a schema's default both as an update that changes nothing, and as a new value. */
export function verdictsOnDefault(value: Json, schema: Schema, minor: number): Verdict[] {
  const account = { left: OBJECT_BUDGET };
  const asUpdate = verdictsOf(value, schema, { minor, account, earlier: correlate(value, value, schema) }, false);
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
    const isStill = !setting.earlier || setting.earlier(path).isUnchanged;
    if (isUnknown(value)) {
      if (isStill && !canFailUnchanged(schema)) return;
      verdicts.push({
        outcome: "unchecked",
        path: [...path],
        message: "the value is not known yet, so its CEL rules were not run",
      });
      return;
    }
    const seen = isResource && path.length === 0 ? asResource(schema) : schema;
    for (const rule of plan.rules) {
      if (isStill && onlyForbidsChange(rule)) continue;
      if (--setting.account.left <= 0) return;
      const verdict = verdictOf(rule, value, seen, setting, path);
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
