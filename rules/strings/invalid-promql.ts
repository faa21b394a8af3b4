import { defineRule, fieldsAt, finalText, stringAt } from "../../src/api/index.ts";
import { bracketFault } from "./brackets.ts";
import { type Fault, findingAt } from "./fault.ts";
import { HOLDS_RULES, mayRunVictoriaMetrics, rulesOf, VM_RULE } from "./prometheus-rules.ts";
import { isLogQl, promqlFault } from "./promql.ts";

const inQuery = (fault: Fault, effect: string): Fault => ({
  ...fault,
  message: `the query does not parse: ${fault.message}`,
  effect,
});

export default defineRule({
  id: "invalid-promql",
  outcome: "breaks",
  summary: "A rule's PromQL does not parse, or gives a function the wrong type.",
  why: "One such rule keeps every rule of its object or file from loading, so their alerts never fire. Where the query may be LogQL or MetricsQL, only its brackets and quotes are checked.",
  cure: "Correct the query.",
  source: "https://github.com/prometheus/prometheus/blob/main/model/rulefmt/rulefmt.go",
  kinds: [...HOLDS_RULES, "ScaledObject.keda.sh", "ScaledJob.keda.sh"],
  check(object, context) {
    for (const { rule, report } of rulesOf(object, context)) {
      const field = rule.get("expr");
      const query = finalText(field);
      if (!query?.trim() || query.includes("$$$")) continue;
      const isOtherDialect = (): boolean => context.header.groupKind === VM_RULE || isLogQl(query);
      const certain = bracketFault(query);
      const fault = certain ?? (isOtherDialect() ? undefined : promqlFault(query));
      if (!fault) continue;
      if (fault.outcome) report(findingAt(field, { ...fault, message: `the query was not checked: ${fault.message}` }));
      else if (certain || !mayRunVictoriaMetrics(context))
        report(findingAt(field, inQuery(fault, "none of the rules beside it is loaded")));
      else {
        const message = `this is not PromQL (${fault.message}), and was not checked as VictoriaMetrics' MetricsQL`;
        report(findingAt(field, { range: fault.range, message, outcome: "unchecked" }));
      }
    }
    for (const trigger of fieldsAt("spec.triggers[*]", object)) {
      const field = trigger.get("metadata").get("query");
      const fault = stringAt(trigger.raw, "type") === "prometheus" && bracketFault(finalText(field) ?? "");
      if (fault) context.report(findingAt(field, inQuery(fault, "the trigger never gets a value")));
    }
  },
});
