import type { Json, JsonObject } from "../../../src/base/json.ts";
import { type Dice, given } from "./dice.ts";
import { AMOUNTS, rising, SIZES } from "./objects.ts";

const POD_SECURITY = "pod-security.kubernetes.io/enforce";
const ADMISSION = "admissionregistration.k8s.io/v1";

export function namespaceOf(dice: Dice, name: string, isEnforcing: boolean): JsonObject {
  const pin = dice.rarely(
    2,
    "latest",
    `v1.${dice.of(0, 7, 8, 18, 19, 21, 22, 23, 24, 25, 27, 29, 31, 32, 33, 34, 50)}`,
  );
  const level = given({ [POD_SECURITY]: dice.of("baseline", "restricted"), [`${POD_SECURITY}-version`]: pin });
  const labels = { ...given({ tier: dice.rarely(2, "large", "small") }), ...(isEnforcing && level) };
  return { apiVersion: "v1", kind: "Namespace", metadata: { name, labels } };
}

export function limitRange(dice: Dice, namespace: string): JsonObject {
  const item = (type: string): JsonObject => {
    const keys = type === "Pod" ? ["min", "max"] : ["min", "defaultRequest", "default", "max"];
    const lists: Record<string, Record<string, Json>> = {};
    for (const resource of Object.keys(AMOUNTS).filter((name) => dice.oneIn(name === "ephemeral-storage" ? 6 : 2))) {
      const amounts = rising(dice, resource, keys.length);
      for (const [index, key] of keys.entries())
        if (dice.oneIn(key === "min" ? 4 : 2)) (lists[key] ??= {})[resource] = amounts[index] ?? "1";
      if (dice.oneIn(8)) (lists.maxLimitRequestRatio ??= {})[resource] = dice.of("1", "1.5", "2", "4");
    }
    return { type, ...lists };
  };
  const claims = { type: "PersistentVolumeClaim", [dice.of("min", "max")]: { storage: dice.of(...SIZES) } };
  const limits = [
    ...(dice.oneIn(5) ? [] : [item("Container")]),
    ...(dice.oneIn(3) ? [item("Pod")] : []),
    ...(dice.oneIn(2) ? [claims] : []),
  ];
  return { apiVersion: "v1", kind: "LimitRange", metadata: { name: "sizes", namespace }, spec: { limits } };
}

export function resourceQuota(dice: Dice, namespace: string): JsonObject {
  const compute = (name: string): [string, Json] => [
    dice.of("", "requests.", "limits.") + name,
    rising(dice, name, 3)[2] ?? "1",
  ];
  const ofPods = (): [string, Json] =>
    dice.of(compute("cpu"), compute("memory"), [dice.of("pods", "count/pods"), dice.of(0, 1)]);
  const counts =
    "count/deployments.apps count/cronjobs.batch services services.nodeports services.loadbalancers secrets count/configmaps persistentvolumeclaims requests.example.com/gpu fast.storageclass.storage.k8s.io/persistentvolumeclaims";
  const any = (): [string, Json] =>
    dice.of(
      ofPods(),
      compute("ephemeral-storage"),
      [dice.pick(counts.split(" ")) ?? "pods", dice.of(0, 0, 1, 2)],
      [`${dice.of("", "fast.storageclass.storage.k8s.io/")}requests.storage`, dice.of(...SIZES)],
    );
  const operator = dice.of("In", "NotIn", "Exists", "DoesNotExist");
  const priority = given({
    scopeName: "PriorityClass",
    operator,
    values: operator.endsWith("In") ? ["high"] : undefined,
  });
  const scope = dice.of("Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "CrossNamespacePodAffinity");
  const scopes = dice.of<JsonObject | undefined>(
    undefined,
    undefined,
    { scopes: [scope] },
    { scopeSelector: { matchExpressions: [priority] } },
  );
  const hard = Object.fromEntries(scopes ? dice.several(1, 2, ofPods) : dice.several(1, 5, any));
  return {
    apiVersion: "v1",
    kind: "ResourceQuota",
    metadata: { name: "budget", namespace },
    spec: { hard, ...scopes },
  };
}

const EXPRESSIONS = [
  "object.metadata.labels.team == 'red'",
  "'team' in object.metadata.labels",
  "object.?metadata.?labels.?team.orValue('') != params.data.team",
  "variables.team != 'blue'",
  "variables.team == 'red' || variables.broken",
  "!has(object.spec) || !has(object.spec.replicas) || object.spec.replicas == 1",
  "object.spec.containers.all(c, c.image.startsWith('registry.example/'))",
  "object.spec.containers.all(c, c.imagePullPolicy == 'Always')",
  "object.spec.containers.all(c, has(c.resources.limits) && 'memory' in c.resources.limits)",
  "object.spec.containers.exists(c, c.resources.requests.memory in ['1Gi', '512Mi', '1e9', '100M'])",
  "object.spec.containers.all(c, quantity(c.resources.?requests.?cpu.orValue('0')).isLessThan(quantity('1')))",
  "object.spec.template.spec.containers.all(c, !has(c.resources.requests))",
  "object.spec.template.spec.dnsPolicy == 'ClusterFirst'",
  "!object.spec.hostNetwork",
  "!has(object.spec.volumes) || object.spec.volumes.all(v, has(v.emptyDir))",
  "size(object.spec.tolerations) == 2 && object.spec.enableServiceLinks",
  "object.spec.type != 'LoadBalancer' && object.spec.ports.all(p, p.targetPort == p.port)",
  "object.spec.resources.requests.storage != '1Gi'",
  "object.data.key == 'YQ=='",
  "namespaceObject.metadata.labels.tier == 'large'",
  "request.operation == 'CREATE' && request.resource.resource != 'pods' && request.namespace != ''",
  "oldObject == null && object.kind in ['Pod', 'Service']",
  "params == null || params.data.team == 'red'",
] as const;

/** A policy that is bound to one namespace, with its parameters. */
export function policyObjects(dice: Dice, name: string): JsonObject[] {
  const rule = (): JsonObject =>
    given({
      apiGroups: dice.of(["*"], ["*"], [""], ["apps", "batch"]),
      apiVersions: dice.of(["*"], ["v1"]),
      operations: dice.of(["*"], ["CREATE"], ["CREATE", "UPDATE"], ["CREATE", "UPDATE"], ["UPDATE"]),
      resources: dice.of(
        ["*"],
        ["*"],
        ["*/*"],
        ["pods"],
        ["pods/*", "deployments"],
        ["pods/status"],
        ["persistentvolumeclaims", "services"],
      ),
      scope: dice.rarely(6, "Namespaced", "Cluster", "*"),
    });
  const selector = (key: string, value: string): Json | undefined =>
    dice.rarely(
      5,
      { matchLabels: { [key]: value } },
      { matchExpressions: [{ key, operator: "NotIn", values: [value] }] },
      { matchExpressions: [{ key, operator: "Exists" }] },
    );
  const hasParams = dice.oneIn(2);
  const expression = (mayUseVariables: boolean): string =>
    dice.pick(
      EXPRESSIONS.filter(
        (one) => (hasParams || !one.includes("params")) && (mayUseVariables || !one.includes("variables")),
      ),
    ) ?? "true";
  const policy = given({
    failurePolicy: dice.rarely(2, "Ignore", "Ignore", "Fail"),
    paramKind: hasParams ? { apiVersion: "v1", kind: "ConfigMap" } : undefined,
    matchConstraints: given({
      resourceRules: dice.several(1, 2, rule),
      excludeResourceRules: dice.oneIn(6) ? [rule()] : undefined,
      objectSelector: selector("team", "red"),
      namespaceSelector: selector("tier", "large"),
    }),
    matchConditions: dice.oneIn(3)
      ? dice.several(1, 2, (index) => ({ name: `c${index}`, expression: expression(false) }))
      : undefined,
    variables: [
      { name: "team", expression: "object.metadata.labels.?team.orValue('')" },
      { name: "broken", expression: "object.nothing == 1" },
    ],
    validations: dice.several(1, 2, () => ({ expression: expression(true) })),
    auditAnnotations: dice.rarely(8, [{ key: "team", valueExpression: "string(object.metadata.labels.team)" }]),
  });
  const choice = dice.of<JsonObject>(
    { name: "red" },
    { name: "blue" },
    { name: "green" },
    { selector: {} },
    { selector: { matchLabels: { team: "red" } } },
  );
  const paramRef = {
    ...choice,
    ...given({ namespace: dice.rarely(3, name) }),
    parameterNotFoundAction: dice.of("Allow", "Deny"),
  };
  const binding = given({
    policyName: name,
    validationActions: dice.of(["Deny"], ["Deny"], ["Deny", "Audit"], ["Warn"]),
    paramRef: dice.oneIn(6) ? undefined : paramRef,
    matchResources: given({
      namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": name } },
      resourceRules: dice.oneIn(5) ? [rule()] : undefined,
      // The namespaces themselves, and the parameters, must get in.
      objectSelector: { matchLabels: { app: "web" } },
    }),
  });
  return [
    ...["red", "blue"].map((team) => ({
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: team, namespace: name, labels: { team } },
      data: { team },
    })),
    { apiVersion: ADMISSION, kind: "ValidatingAdmissionPolicy", metadata: { name }, spec: policy },
    { apiVersion: ADMISSION, kind: "ValidatingAdmissionPolicyBinding", metadata: { name }, spec: binding },
  ];
}
