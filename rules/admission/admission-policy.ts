import {
  type BatchContext,
  child,
  defineBatchRule,
  defineCollector,
  Field,
  type Finding,
  type Group,
  holdsUnknown,
  type Json,
  type JsonObject,
  type Labels,
  labelsOf,
  listAt,
  type Member,
  namespaceLabels,
  namespacesIn,
  type Path,
  quoted,
  stringAt,
  unknownValue,
  valueAt,
} from "../../src/api/index.ts";
import { limitRanges } from "./limit-items.ts";
import { byHome } from "./namespaces.ts";
import { mayBeMutated, podCount, refused } from "./pods.ts";
import { allOf, anyOf, type Maybe, rulesMatch, selects } from "./policy-match.ts";
import { paramsOf } from "./policy-params.ts";
import { converted, type Request, type Requests, requestsIn, requestValue } from "./policy-requests.ts";
import { ADMITTED, judgeOf, type Verdict, worstOf } from "./policy-verdict.ts";
import { resourceNames } from "./resource-names.ts";

const POLICY = "ValidatingAdmissionPolicy.admissionregistration.k8s.io";
const BINDING = "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io";

const policySpecs = defineCollector<Json, Json>({
  id: "policy-specs",
  kinds: [POLICY, BINDING],
  collect: (object) => object.get("spec").value,
});

interface Bound {
  readonly policy: Member;
  readonly binding: Member;
  readonly policySpec: Json;
  readonly bindingSpec: Json;
}

interface Cluster {
  readonly objects: Group;
  readonly requests: Requests;
  readonly namespaceNamed: ReturnType<typeof namespacesIn>;
  readonly context: BatchContext;
}

export default defineBatchRule({
  id: "admission-policy",
  outcome: "rejected",
  summary: "A ValidatingAdmissionPolicy of the cluster denies an object, or the pods or claims of a workload.",
  why: "The server runs each bound policy on the object with its defaults. An expression that fails denies too, unless the policy has `failurePolicy: Ignore`.",
  cure: "Change the object as the policy says, or narrow the policy's binding.",
  source: "https://kubernetes.io/docs/reference/access-authn-authz/validating-admission-policy/",
  scope: "cluster",
  kinds: [BINDING],
  collectors: [policySpecs, namespaceLabels, limitRanges, resourceNames],
  check(objects, context) {
    const specs = [...byHome(objects.facts(policySpecs), () => "").values()].flat();
    const policies = new Map(
      specs.filter(({ member }) => member.header.groupKind === POLICY).map((one) => [one.member.header.name, one]),
    );
    const cluster = { objects, requests: requestsIn(objects, context), namespaceNamed: namespacesIn(objects), context };
    for (const { member: binding, fact: bindingSpec } of specs) {
      const found =
        binding.header.groupKind === BINDING ? policies.get(stringAt(bindingSpec, "policyName")) : undefined;
      if (!found || listAt(found.fact, "matchConstraints", "resourceRules").length === 0) continue;
      enforce({ policy: found.member, policySpec: found.fact, binding, bindingSpec }, cluster);
    }
  },
});

function enforce(bound: Bound, cluster: Cluster): void {
  const { policySpec, bindingSpec } = bound;
  const { objects, requests, namespaceNamed, context } = cluster;
  const matches = [child(policySpec, "matchConstraints"), child(bindingSpec, "matchResources")];
  const judge = judgeOf(policySpec, context.minor);
  const paramsIn = paramsOf(policySpec, bindingSpec, objects, requests.admitted);
  const denies = listAt(bindingSpec, "validationActions").includes("Deny");
  const readsSecrets = stringAt(policySpec, "paramKind", "kind") === "Secret";
  const isVague = holdsUnknown([
    child(policySpec, "failurePolicy") ?? null,
    child(bindingSpec, "validationActions") ?? null,
  ]);

  const verdictOn = (request: Request, object: JsonObject, oldObject: Json, applies: Maybe): Verdict => {
    const { namespace: name } = request.member.header;
    const isClusterScoped = request.target.namespaced === false;
    const labelSets = [object, oldObject ?? object].map((one) =>
      labelsOf(Field.root(one, request.member.id).get("metadata").get("labels").raw),
    );
    const isChosen = (match: Json | undefined): Maybe =>
      anyOf(labelSets.map((labels) => selects(child(match, "objectSelector"), labels)));
    const isSelected = allOf([applies, ...matches.map(isChosen)]);
    if (isSelected === false) return ADMITTED;
    const params = paramsIn(isClusterScoped ? null : name);
    const home = namespaceNamed(name)?.member;
    const known = home?.header.kind === "Namespace" ? requests.admitted(home) : undefined;
    const namespaceObject = isClusterScoped
      ? null
      : (known ?? { metadata: { name: name ?? unknownValue(), [unknownValue()]: null } });
    const isAsSent = rulesMatch(matches[0], { ...request.target, equivalents: [] }) !== false;
    const forms = isAsSent ? { object, oldObject } : { object: converted(object), oldObject: converted(oldObject) };
    const input = { ...forms, request: requestValue(request), namespaceObject };
    const isSecret = readsSecrets || request.kind === "Secret";
    const verdict =
      "is" in params ? params : worstOf(params.map((one) => judge({ ...input, params: one }, denies, isSecret)));
    if (verdict.is !== "denied" || (isSelected && !isVague)) return verdict;
    return { is: "unsure", path: ["matchConstraints"], reason: "it would deny this, and may or may not apply" };
  };

  for (const alike of requests.byResource) {
    const [first] = alike;
    if (!first || matches.some((match) => rulesMatch(match, { ...first.target, name: undefined }) === false)) continue;
    for (const request of alike) {
      const byRules = allOf(matches.map((match) => rulesMatch(match, request.target)));
      const homeLabels = byRules === false ? undefined : homeLabelsOf(request, cluster);
      const applies = allOf([
        byRules,
        ...matches.map((match) => !homeLabels || selects(child(match, "namespaceSelector"), homeLabels)),
      ]);
      for (const { forms, stored, path } of applies === false ? [] : request.objects()) {
        const verdict = agreed(
          forms.map((object, index) =>
            verdictOn(request, object, stored ? (stored[index] ?? unknownValue()) : null, applies),
          ),
        );
        if (verdict.is !== "admitted") context.report(findingFor(verdict, request, path, bound, cluster));
      }
    }
  }
}

function agreed(verdicts: readonly Verdict[]): Verdict {
  const [first = ADMITTED] = verdicts;
  if (first.is !== "denied" || verdicts.every(({ is }) => is === "denied")) return first;
  return { is: "unsure", path: first.path, reason: "it denies the pod only if its account's token is mounted" };
}

/** What a `namespaceSelector` is held against. Undefined for a cluster-scoped object, which every such selector takes. */
function homeLabelsOf({ member, target }: Request, { requests, namespaceNamed }: Cluster): Labels | undefined {
  const { groupKind, namespace } = member.header;
  if (groupKind === "Namespace") return labelsOf(valueAt(requests.admitted(member), ["metadata", "labels"]));
  if (target.namespaced === false) return undefined;
  return (
    namespaceNamed(namespace)?.labels ?? {
      ...labelsOf(unknownValue()),
      "kubernetes.io/metadata.name": namespace ?? unknownValue(),
    }
  );
}

function findingFor(
  verdict: Exclude<Verdict, { is: "admitted" }>,
  request: Request,
  path: Path,
  bound: Bound,
  cluster: Cluster,
): Finding {
  const { member, made } = request;
  const policy = `the policy ${quoted(bound.policy.header.name ?? "")}`;
  const expression = { at: bound.policy.at("spec", ...verdict.path), label: "the policy" };
  if (verdict.is === "unsure") {
    const message = `${policy} was not checked here: ${verdict.reason}`;
    return { at: member.at("metadata", "name"), message, outcome: "unchecked" };
  }
  const isIdle = made !== undefined && podCount(Field.root(cluster.requests.admitted(member) ?? null, member.id)) === 0;
  const field = fieldReadBy(verdict.expression ?? "");
  return {
    at: member.at(...(field ? [...path, ...field] : ["metadata", "name"])),
    message: `${policy} denies ${made ? `its ${made}` : "this"}: ${verdict.message}`,
    related: [expression, { at: bound.binding.at("spec", "policyName"), label: "its binding" }],
    ...refused(member, { made, isUnsure: verdict.isUnsure || isIdle || mayBeMutated(cluster.objects) }),
  };
}

/** The first field of the object that an expression names, short of any method that it calls there. */
function fieldReadBy(expression: string): Path | undefined {
  return /\bobject((?:\.\??[A-Za-z_]\w*\b(?!\())+)/.exec(expression)?.[1]?.split(/\.\??/).slice(1);
}
