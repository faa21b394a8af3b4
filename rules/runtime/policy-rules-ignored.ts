import type { NetworkPolicy } from "../../schemas/types.d.ts";
import { defineRule, quoted } from "../../src/api/index.ts";

export default defineRule<NetworkPolicy>({
  id: "policy-rules-ignored",
  outcome: "breaks",
  severity: "warning",
  summary: "A NetworkPolicy has `ingress` or `egress` rules, and its `policyTypes` leaves that direction out.",
  why: "Only the directions in `policyTypes` count, so these rules allow nothing and restrict nothing.",
  cure: "Add the direction to `policyTypes`, or remove its rules.",
  source: "https://kubernetes.io/docs/concepts/services-networking/network-policies/#networkpolicy-resource",
  kinds: ["NetworkPolicy.networking.k8s.io"],
  check(policy, { report }) {
    const types = policy.at("spec").at("policyTypes").items();
    if (types.length === 0 || types.some(({ value }) => value !== "Ingress" && value !== "Egress")) return;
    for (const direction of ["Ingress", "Egress"]) {
      const rules = policy.at("spec").get<unknown[]>(direction.toLowerCase());
      // A rule that allows everything says what happens anyway.
      if (rules.items().every((rule) => rule.empty) || types.some(({ value }) => value === direction)) continue;
      const message = `\`policyTypes\` does not have ${quoted(direction)}`;
      report({ at: rules.keyLocation, message, effect: "these rules are ignored" });
    }
  },
});
