import {
  Checks,
  compileRegex,
  defineRule,
  type Field,
  fieldsAt,
  finalText,
  type Json,
  mapsIn,
  parsePrometheusDuration,
  quoted,
} from "../../src/api/index.ts";

const LISTS = ["relabelings", "metricRelabelings", "relabelingConfigs"];
const NEEDS_TARGET = ["replace", "hashmod", "lowercase", "uppercase", "keepequal", "dropequal"];
const effect = "the operator leaves the whole object out, so nothing that it selects is scraped";

export default defineRule({
  id: "invalid-scrape-config",
  outcome: "breaks",
  summary: "A monitor has a relabeling that Prometheus refuses, or a timeout longer than its interval.",
  why: "The Prometheus operator checks these only when it writes its configuration, and skips the object with no more than an event.",
  cure: "Give `replace` a `targetLabel`, give `labeldrop` only a `regex`, and keep `scrapeTimeout` within the interval.",
  source: "https://github.com/prometheus-operator/prometheus-operator/blob/main/pkg/prometheus/resource_selector.go",
  kinds: ["ServiceMonitor", "PodMonitor", "Probe", "ScrapeConfig"].map((kind) => `${kind}.monitoring.coreos.com`),
  check(object, context) {
    const check = new Checks({ ...context, report: (finding) => context.report({ ...finding, effect }) });
    for (const map of mapsIn(object.get("spec"))) {
      for (const list of LISTS) for (const step of fieldsAt(`${list}[*]`, map)) checkRelabeling(step, check);
      const timeout = map.get("scrapeTimeout");
      const interval = finalText(map.get("interval")) ?? finalText(map.get("scrapeInterval")) ?? "";
      const [waits = 0, every = Infinity] = [finalText(timeout) ?? "", interval].map(parsePrometheusDuration);
      if (waits > every) check.invalid(timeout, `\`scrapeTimeout\` is longer than the interval of ${quoted(interval)}`);
    }
  },
});

function checkRelabeling(step: Field<Json>, check: Checks): void {
  const pattern = step.get("regex");
  const regex = compileRegex(finalText(pattern) ?? "");
  if ("error" in regex) check.invalid(pattern, `the regular expression is not valid: ${regex.error}`);
  const action = finalText(step.get("action").or("replace"))?.toLowerCase() ?? "";
  const when = `for the action ${quoted(action)}`;
  if (NEEDS_TARGET.includes(action)) check.required(step.get("targetLabel"), when);
  if (action === "hashmod") check.required(step.get("modulus"), when);
  if (action === "labeldrop" || action === "labelkeep")
    for (const key of ["sourceLabels", "targetLabel"]) check.unset(step.get(key), when);
}
