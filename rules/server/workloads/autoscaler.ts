import type {
  CrossVersionObjectReference,
  HorizontalPodAutoscalerSpec,
  HorizontalPodAutoscalerSpecV1,
  HPAScalingRules,
} from "../../../schemas/types.d.ts";
import { Checks, defineRule, type Field, quoted, readQuantity, splitApiVersion } from "../../../src/api/index.ts";
import { noteEmbeddedJson } from "../meta/labels.ts";
import { checkMetric, checkReference } from "./metrics.ts";

// The server reads the fields that `autoscaling/v1` lacks from these.
const V2_FIELDS = ["autoscaling.alpha.kubernetes.io/metrics", "autoscaling.alpha.kubernetes.io/behavior"];

export default defineRule<{ readonly spec?: HorizontalPodAutoscalerSpec & HorizontalPodAutoscalerSpecV1 }>({
  id: "invalid-autoscaler",
  outcome: "rejected",
  summary: "A HorizontalPodAutoscaler fails the API server's own validation.",
  why: "It needs a target to scale and a range of replicas, and each metric needs the source that its `type` names, with one value to aim at.",
  cure: "Change the field as the message says.",
  source: "https://kubernetes.io/docs/reference/kubernetes-api/workload-resources/horizontal-pod-autoscaler-v2/",
  kinds: ["HorizontalPodAutoscaler.autoscaling"],
  check(autoscaler, context) {
    const check = new Checks(context);
    const spec = autoscaler.at("spec");
    if (context.header.apiVersion === "autoscaling/v1") noteEmbeddedJson(autoscaler, V2_FIELDS, check);
    check.given(spec);
    if (!spec.present) return;
    checkScaleTarget(spec.at("scaleTargetRef"), check);
    checkReplicas(spec, check);
    check.range(spec.at("targetCPUUtilizationPercentage"), 1);
    for (const metric of spec.at("metrics").items()) checkMetric(metric, check);
    checkScalingRules(spec.at("behavior").at("scaleUp"), check);
    checkScalingRules(spec.at("behavior").at("scaleDown"), check);
  },
});

function checkScaleTarget(target: Field<CrossVersionObjectReference>, check: Checks): void {
  checkReference(target, check);
  const [kind, apiVersion] = [target.at("kind").value, target.at("apiVersion")];
  if (!check.since("1.34") || !kind || kind === "ReplicationController") return;
  check.required(apiVersion, "and must name the target's group, as in `apps/v1`");
  if (apiVersion.value && !splitApiVersion(apiVersion.value).group) {
    check.invalid(
      apiVersion,
      `\`apiVersion\` is ${quoted(apiVersion.value)}, and must name the target's group, as in \`apps/v1\``,
    );
  }
}

function checkReplicas(spec: Field<HorizontalPodAutoscalerSpec>, check: Checks): void {
  const [least, most] = [spec.at("minReplicas"), spec.at("maxReplicas")];
  if (least.value === 0) check.invalidUnless("HPAScaleToZero", least, "`minReplicas` must be at least 1");
  check.range(least, 1);
  check.given(most);
  check.range(most, 1);
  if ((most.value ?? 0) > 0) check.notAbove(least, most);
}

function checkScalingRules(rules: Field<HPAScalingRules>, check: Checks): void {
  if (!rules.present) return;
  check.range(rules.at("stabilizationWindowSeconds"), 0, 3600);
  const tolerance = rules.at("tolerance");
  if ((readQuantity(tolerance.value) ?? 0n) < 0n) check.invalid(tolerance, "`tolerance` must not be negative");
  check.oneOf(rules.at("selectPolicy"), ["Max", "Min", "Disabled"]);
  // Only a list that is left out gets the default policies.
  if (rules.at("policies").present) check.required(rules.at("policies"));
  for (const policy of rules.at("policies").items()) {
    check.requiredOneOf(policy.at("type"), ["Pods", "Percent"]);
    check.given(policy.at("value"));
    check.range(policy.at("value"), 1);
    check.given(policy.at("periodSeconds"));
    check.range(policy.at("periodSeconds"), 1, 1800);
  }
}
