import {
  defineBatchRule,
  defineCollector,
  describeObject,
  type Json,
  labelSelector,
  type Member,
  type Selector,
} from "../../src/api/index.ts";
import { isKnown } from "./namespaces.ts";
import { labelsAt, POD_NAME_LABEL, type Pods, podFacts, podIndexOf } from "./pods.ts";

const BUDGET = "PodDisruptionBudget.policy";

const budgetSelectors = defineCollector<Selector, Json>({
  id: "budget-selectors",
  kinds: [BUDGET],
  collect(budget) {
    const selector = labelSelector(budget.get("spec").get("selector").raw);
    // Budgets can share a StatefulSet's pods out among them by name.
    return selector?.some(({ key }) => key === POD_NAME_LABEL) ? undefined : selector;
  },
});

export default defineBatchRule({
  id: "overlapping-budgets",
  outcome: "breaks",
  summary: "Two PodDisruptionBudgets select the same pods.",
  why: "The server refuses to evict a pod that has more than one budget, whatever they allow. Draining its node, and so upgrading the cluster, never finishes.",
  cure: "Remove one budget, or narrow its selector.",
  scope: "related",
  kinds: [BUDGET],
  collectors: [budgetSelectors, podFacts],
  check(objects, { report }) {
    const budgets = objects.facts(budgetSelectors).filter(({ member }) => isKnown(member.header.name));
    if (budgets.length < 2) return;
    const claims = new Claims();
    for (const { member, fact } of budgets) {
      const pods = claims.claim(podIndexOf(objects).certain(member.header.namespace, fact), member);
      const rival = pods && claims.holderOf(pods);
      if (!pods || !rival) continue;
      report({
        at: member.at("spec", "selector"),
        message: `the pods of ${describeObject(pods.member.header)} already have ${describeObject(rival.header)}`,
        effect: "these pods cannot be evicted, so their nodes cannot be drained",
        help: "remove one budget, or narrow its selector",
        // Lone files may be alternatives.
        severity: rival.batch === member.batch ? "error" : "warning",
        related: [
          { at: rival.at("spec", "selector"), label: "the other budget" },
          { at: labelsAt(pods), label: "both select these pods" },
        ],
      });
    }
  },
});

/** Which budget selected each workload first. Budgets of one name are copies of one object, and no rivals. */
class Claims {
  private readonly holders = new Map<Pods, Member>();
  private readonly settled = new Map<readonly Pods[], string | undefined>();

  holderOf(pods: Pods): Member | undefined {
    return this.holders.get(pods);
  }

  /** Returns a workload that a rival holds. */
  claim(selected: readonly Pods[], budget: Member): Pods | undefined {
    const { name } = budget.header;
    if (this.settled.get(selected) === name) return undefined;
    for (const pods of selected) {
      const holder = this.holders.get(pods);
      if (!holder) this.holders.set(pods, budget);
      else if (holder.header.name !== name) return pods;
    }
    this.settled.set(selected, name);
    return undefined;
  }
}
