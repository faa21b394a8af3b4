import { Checks, defineRule, finalText, parsePrometheusDuration, quoted } from "../../src/api/index.ts";
import { HOLDS_RULES, mayRunVictoriaMetrics, rulesOf } from "./prometheus-rules.ts";

const effect = "none of the rules beside it is loaded";

export default defineRule({
  id: "invalid-alert-rule",
  outcome: "breaks",
  summary: "A Prometheus rule is neither an alert nor a recording, is both, or has a field of the other sort.",
  why: "The CRD allows it, and Prometheus then refuses every rule of the object or file.",
  cure: "Give it `alert` or `record`. Only an alert has `for` and `annotations`.",
  source: "https://github.com/prometheus/prometheus/blob/main/model/rulefmt/rulefmt.go",
  kinds: HOLDS_RULES,
  check(object, context) {
    for (const { rule, report } of rulesOf(object, context)) {
      const check = new Checks({ ...context, report: (finding) => report({ ...finding, effect }) });
      const [alert, record] = [rule.get("alert"), rule.get("record")];
      if (alert.empty && record.empty) check.invalid(rule.get("expr"), "the rule needs `alert` or `record`");
      if (record.filled) {
        check.unset(alert, "beside `record`");
        const annotations = rule.get("annotations");
        if (!annotations.empty && !mayRunVictoriaMetrics(context)) check.unset(annotations, "in a recording rule");
      }
      for (const field of [rule.get("for"), rule.get("keep_firing_for")]) {
        const text = finalText(field);
        if (!text || text.includes("$")) continue;
        const duration = parsePrometheusDuration(text);
        if (duration && record.filled && !mayRunVictoriaMetrics(context)) check.unset(field, "in a recording rule");
        // A CRD has a pattern for it.
        else if (duration === undefined && context.header.kind === "ConfigMap" && !mayRunVictoriaMetrics(context))
          check.invalid(field, `${quoted(text)} is no duration, such as \`1h30m\``);
      }
    }
  },
});
