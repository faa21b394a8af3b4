import type { Container } from "../../../schemas/types.d.ts";
import type { Checks, Field } from "../../../src/api/index.ts";

const MOST_RULES = 20;
const MOST_EXIT_CODES = 255;

/** A container's own `restartPolicy`, and the rules that go with it. Before 1.34 only a sidecar has one. */
export function checkRestartRules(container: Field<Container>, isSidecar: boolean, check: Checks): void {
  const [policy, rules] = [container.at("restartPolicy"), container.at("restartPolicyRules")];
  if (!check.since("1.35")) {
    // With the gate off, 1.34 stores any text here, and only an init container's `Always` has an effect.
    if (!policy.present || isSidecar) return;
    const gate = "needs the feature gate ContainerRestartRules, which is off by default";
    return check.unchecked(
      policy,
      `a container's \`restartPolicy\` ${gate}, unless it is \`Always\` on an init container`,
    );
  }
  check.oneOf(policy, ["Always", "Never", "OnFailure"]);
  if (rules.filled) check.required(policy, "when `restartPolicyRules` is set");
  check.maxItems(rules, MOST_RULES);
  for (const rule of rules.items()) {
    check.requiredOneOf(rule.at("action"), check.since("1.36") ? ["Restart", "RestartAllContainers"] : ["Restart"]);
    const exitCodes = rule.at("exitCodes");
    check.given(exitCodes);
    if (exitCodes.present) check.requiredOneOf(exitCodes.at("operator"), ["In", "NotIn"]);
    check.maxItems(exitCodes.at("values"), MOST_EXIT_CODES);
  }
}
