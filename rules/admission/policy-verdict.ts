import {
  type Json,
  listAt,
  openPolicy,
  type Path,
  type PolicyInput,
  type PolicyRun,
  quoted,
  stringAt,
} from "../../src/api/index.ts";

/** `path` is within the policy's spec. */
export type Verdict =
  | { readonly is: "admitted" }
  | { readonly is: "unsure"; readonly path: Path; readonly reason: string }
  | {
      readonly is: "denied";
      readonly path: Path;
      readonly message: string;
      readonly expression?: string;
      /** The expression gave no answer. */
      readonly isError?: boolean;
      /** It rests on something that is not in view. */
      readonly isUnsure?: boolean;
    };

export const ADMITTED: Verdict = { is: "admitted" };

/** A denial outweighs a doubt. */
export function worstOf(verdicts: readonly Verdict[]): Verdict {
  return verdicts.find(({ is }) => is === "denied") ?? verdicts.find(({ is }) => is === "unsure") ?? ADMITTED;
}

/** `denies`: the binding has the action `Deny`. `isSecret`: the input holds a Secret, so nothing that an expression gives may be shown. */
export type Judge = (input: PolicyInput, denies: boolean, isSecret: boolean) => Verdict;

export function judgeOf(spec: Json, minor: number): Judge {
  const sourceOf = (item: Json, key = "expression"): string => stringAt(item, key) ?? "";
  const variables = new Map(listAt(spec, "variables").map((one) => [sourceOf(one, "name"), sourceOf(one)]));
  const open = openPolicy(variables, minor);
  const ignoresErrors = stringAt(spec, "failurePolicy") === "Ignore";

  return (input, denies, isSecret) => {
    const each = (
      key: string,
      run: PolicyRun,
      ofValue: (value: Json, item: Json, path: Path) => Verdict,
      field = "expression",
    ): Verdict[] =>
      listAt(spec, key).map((item, index): Verdict => {
        const [path, expression] = [[key, index, field], sourceOf(item, field)];
        const result = run(expression);
        if ("value" in result) return ofValue(result.value, item, path);
        if ("unsure" in result) return { is: "unsure", path, reason: result.unsure };
        const message = `its expression fails${isSecret ? "" : `: ${result.fault}`}`;
        return { is: "denied", path, expression, message, isError: true };
      });
    const counted = (verdicts: readonly Verdict[]): Verdict[] =>
      verdicts.filter((one) => !ignoresErrors || one.is !== "denied" || !one.isError);

    let isSkipped = false;
    // Conditions do not get to see the namespace.
    const conditions = each("matchConditions", open({ ...input, namespaceObject: null }), (value) => {
      isSkipped ||= value === false;
      return ADMITTED;
    });
    const doubt = conditions.find(({ is }) => is === "unsure");
    const failure = conditions.find(({ is }) => is === "denied");
    if (isSkipped || (failure && (ignoresErrors || !denies))) return ADMITTED;
    if (failure) return doubt ?? failure;

    const run = open(input);
    const validations = !denies
      ? []
      : each("validations", run, (value, item, path) => {
          if (value === true) return ADMITTED;
          return {
            is: "denied",
            path,
            expression: sourceOf(item),
            message: messageOf(item, isSecret ? undefined : run),
          };
        });
    // An annotation that fails refuses the request even when the binding only warns or audits.
    const audits = each("auditAnnotations", run, () => ADMITTED, "valueExpression");
    const verdict = worstOf(counted([...validations, ...audits]));
    return verdict.is === "admitted" ? verdict : (doubt ?? verdict);
  };
}

function messageOf(validation: Json, run: PolicyRun | undefined): string {
  const source = stringAt(validation, "messageExpression");
  const result = source && run ? run(source) : undefined;
  const computed = result && "value" in result && typeof result.value === "string" ? result.value.trim() : "";
  if (computed && !computed.includes("\n")) return computed;
  return (
    stringAt(validation, "message")?.trim() || `${quoted(stringAt(validation, "expression")?.trim() ?? "")} is false`
  );
}
