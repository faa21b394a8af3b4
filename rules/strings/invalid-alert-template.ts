import { defineRule, fieldsAt, nearest, parseTemplate, quoted } from "../../src/api/index.ts";
import { type Fault, findingAt } from "./fault.ts";
import { HOLDS_RULES, isInChartValues, mayRunVictoriaMetrics, rulesOf } from "./prometheus-rules.ts";
import { explainFault, fieldsAlwaysRead, type Vocabulary } from "./templates.ts";

const FUNCTIONS = `args externalURL first graphLink humanize humanize1024 humanizeDuration humanizePercentage
  humanizeTimestamp label match now parseDuration pathPrefix query reReplaceAll safeHtml sortByLabel stripDomain stripPort
  strvalue tableLink title tmpl toDuration toLower toTime toUpper urlQueryEscape value`;
const VARIABLES = "$labels $externalLabels $externalURL $value";
const FIELDS = ["Labels", "ExternalLabels", "ExternalURL", "Value"];
const VMALERT_FUNCTIONS = `crlfEscape formatTime htmlEscape jsonEscape parseDurationTime pathEscape queryEscape quotesEscape`;
const VMALERT_VARIABLES = "$activeAt $alertID $expr $for $groupID $isPartial $type";

export default defineRule({
  id: "invalid-alert-template",
  outcome: "breaks",
  summary: "A template in an alert's labels or annotations does not parse, or names what Prometheus does not define.",
  why: "Prometheus parses the templates as it loads the rules, and loads none of the object's rules when one fails. A field that it lacks gives an error in place of the alert's text.",
  cure: "Correct the template. The variables are `$labels`, `$value`, `$externalLabels` and `$externalURL`.",
  source: "https://prometheus.io/docs/prometheus/latest/configuration/template_reference/",
  kinds: HOLDS_RULES,
  check(object, context) {
    if (isInChartValues(context)) return;
    for (const { rule, report } of rulesOf(object, context)) {
      if (rule.get("alert").empty) continue;
      for (const field of [...fieldsAt("labels[*]", rule), ...fieldsAt("annotations[*]", rule)]) {
        const text = field.value;
        // Flux turns `$$` into `$`, and Helm's own objects show a chart's template.
        if (typeof text !== "string" || !text.includes("{{") || /\$[${]|\.(?:Values|Release)\./.test(text)) continue;
        let fault = faultOf(text, FUNCTIONS, VARIABLES);
        if (fault && mayRunVictoriaMetrics(context))
          fault = faultOf(text, `${FUNCTIONS} ${VMALERT_FUNCTIONS}`, `${VARIABLES} ${VMALERT_VARIABLES}`);
        if (fault) report(findingAt(field, fault));
      }
    }
  },
});

function faultOf(text: string, functionNames: string, variableNames: string): Fault | undefined {
  const functions = new Set(functionNames.split(/\s+/));
  const vocabulary: Vocabulary = { functions, variables: variableNames.split(" ") };
  const preamble = vocabulary.variables.map((name) => `{{${name} := .}}`).join("");
  const { template, fault } = parseTemplate(preamble + text, { functions });
  if (fault)
    return { effect: "none of the rules beside it is loaded", ...explainFault(fault, vocabulary, preamble.length) };
  const known = [...FIELDS, ...vocabulary.variables.map((name) => name.charAt(1).toUpperCase() + name.slice(2))];
  const stray = fieldsAlwaysRead(template.nodes).find(({ names: [name = ""] }) => !known.includes(name));
  if (!stray) return undefined;
  const [name = ""] = stray.names;
  const meant = nearest(name, known);
  return {
    range: { start: stray.start - preamble.length, end: stray.end - preamble.length },
    message: `an alert's template has no field ${quoted(`.${name}`)}`,
    effect: "the alert shows an error in place of this text",
    help: meant ? `write ${quoted(`.${meant}`)}` : "a label is read as `$labels.NAME`",
  };
}
