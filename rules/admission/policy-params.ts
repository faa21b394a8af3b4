import {
  child,
  type Group,
  grouped,
  headerOf,
  holdsUnknown,
  isUnknown,
  type Json,
  type JsonObject,
  labelsOf,
  type Member,
  memoised,
  quoted,
  stringAt,
  valueAt,
} from "../../src/api/index.ts";
import { selects } from "./policy-match.ts";
import { ADMITTED, type Verdict } from "./policy-verdict.ts";

/** The objects to run a policy with, once for each; or the verdict, when there is none to run it with. */
export type Params = readonly Json[] | Verdict;

const path = ["paramKind"];

/** For a request in a namespace; `null` for one about a cluster-scoped object. */
export function paramsOf(
  policy: Json,
  binding: Json,
  objects: Group,
  admitted: (member: Member) => JsonObject | undefined,
): (namespace: string | undefined | null) => Params {
  const [kind, reference] = [child(policy, "paramKind"), child(binding, "paramRef")];
  if (!kind || !reference) return () => [null];
  const unsure: Verdict = { is: "unsure", path, reason: "its parameters are not known" };
  if (holdsUnknown([kind, reference])) return () => unsure;
  const failure = (message: string, isUnsure?: boolean): Verdict =>
    stringAt(policy, "failurePolicy") === "Ignore" ? ADMITTED : { is: "denied", path, message, isUnsure };
  const { groupKind, kind: kindName } = headerOf(kind);
  const [name, fixed] = [stringAt(reference, "name"), stringAt(reference, "namespace") || undefined];
  const ofKind = objects.ofKind(groupKind);
  const namespaced =
    ofKind[0]?.namespaced ?? (ofKind.length > 0 ? ofKind.some(({ header }) => header.namespace) : undefined);
  const candidates = name ? objects.find(groupKind, name) : ofKind;
  const byNamespace = grouped(candidates, ({ header }) => (namespaced === false ? undefined : header.namespace));
  const hasStrays = [...byNamespace.keys()].some(
    (key) => namespaced !== false && (key === undefined || isUnknown(key)),
  );

  return memoised((own): Params => {
    if (namespaced === false && fixed)
      return failure(`its binding gives a namespace for the cluster-scoped ${kindName}`);
    if (namespaced && !fixed && own === null) return failure(`its binding gives no namespace for the ${kindName}`);
    const namespace = namespaced === false ? undefined : (fixed ?? own ?? undefined);
    if (hasStrays || (namespaced && !namespace)) return unsure;
    const found: Json[] = [];
    for (const member of byNamespace.get(namespace) ?? []) {
      const object = member.implied ? undefined : admitted(member);
      const isChosen =
        object &&
        (Boolean(name) || selects(child(reference, "selector"), labelsOf(valueAt(object, ["metadata", "labels"]))));
      if (!object || isChosen === undefined) return unsure;
      if (isChosen) found.push(object);
    }
    if (found.length > 0) return found;
    if (stringAt(reference, "parameterNotFoundAction") === "Allow")
      return { ...unsure, reason: "its parameters are not in view" };
    return failure(
      `its binding needs ${name ? `the ${kindName} ${quoted(name)}` : `a ${kindName} with certain labels`}, and none is in view`,
      true,
    );
  });
}
