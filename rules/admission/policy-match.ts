import {
  child,
  holdsUnknown,
  type Json,
  type Labels,
  labelSelector,
  listAt,
  meets,
  stringAt,
} from "../../src/api/index.ts";

/** Yes, no, or `undefined` when it rests on something that is not known. */
export type Maybe = boolean | undefined;

export function allOf(answers: readonly Maybe[]): Maybe {
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
}

export function anyOf(answers: readonly Maybe[]): Maybe {
  return answers.includes(true) ? true : answers.includes(undefined) ? undefined : false;
}

const not = (answer: Maybe): Maybe => (answer === undefined ? undefined : !answer);

/** What the rules of a policy or a binding look at. */
export interface Target {
  readonly group: string;
  readonly version: string;
  readonly resource: string;
  /** The versions that the server would convert the object to, for a rule that names one. Absent when not known. */
  readonly equivalents?: readonly string[];
  /** Absent when a controller chooses it, or it is not known. */
  readonly name?: string;
  readonly namespaced: Maybe;
  readonly operation: "CREATE" | "UPDATE";
}

/** Whether the `resourceRules` of `matchConstraints` or `matchResources` take the request in. */
export function rulesMatch(match: Json | undefined, target: Target): Maybe {
  const isExact = stringAt(match, "matchPolicy") === "Exact";
  const fits = (key: string): Maybe[] => listAt(match, key).map((rule) => ruleFits(rule, target, isExact));
  if (typeof match === "string" || ["resourceRules", "excludeResourceRules"].some((key) => stringAt(match, key)))
    return undefined;
  const included = fits("resourceRules");
  return allOf([not(anyOf(fits("excludeResourceRules"))), included.length === 0 || anyOf(included)]);
}

function ruleFits(
  rule: Json,
  { group, version, equivalents, resource, name, namespaced, operation }: Target,
  isExact: boolean,
): Maybe {
  const has = (key: string, ...wanted: string[]): Maybe => {
    const values = listAt(rule, key);
    return (
      [...wanted, "*"].some((one) => values.includes(one)) ||
      (holdsUnknown(child(rule, key) ?? null) ? undefined : false)
    );
  };
  const scope = stringAt(rule, "scope") ?? "*";
  const names = listAt(rule, "resourceNames");
  return allOf([
    has("operations", operation),
    has("apiGroups", group),
    has("resources", resource, `${resource}/*`, "*/*"),
    has("apiVersions", version) || (!isExact && equivalents && has("apiVersions", ...equivalents)),
    scope === "*" || (scope === "Namespaced" ? namespaced : not(namespaced)),
    names.length === 0 || (name === undefined || holdsUnknown(names) ? undefined : names.includes(name)),
  ]);
}

/** An absent selector of a policy or a binding selects everything. */
export function selects(selector: Json | undefined, labels: Labels): Maybe {
  const requirements = labelSelector(selector ?? {});
  return requirements && allOf(requirements.map((requirement) => meets(labels, requirement)));
}
