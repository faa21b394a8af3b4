import {
  APPLICATION,
  APPLICATION_SET,
  type Field,
  fieldsAt,
  HELM_RELEASE,
  isList,
  isObject,
  type Json,
  mapsIn,
  type ObjectContext,
  stringify,
} from "../../src/api/index.ts";
import { type Document, documentsOf } from "./documents.ts";

export const VM_RULE = "VMRule.operator.victoriametrics.com";

export const HOLDS_RULES: readonly string[] = [
  "PrometheusRule.monitoring.coreos.com",
  "PrometheusRule.monitoring.rhobs",
  "AlertingRule.monitoring.openshift.io",
  "Rules.monitoring.googleapis.com",
  VM_RULE,
  "ConfigMap",
  HELM_RELEASE,
  APPLICATION,
];

/** Each alerting or recording rule, wherever a list of `groups` has `rules`: in a spec, a file, or a chart's values. */
export function rulesOf(
  object: Field<Json>,
  context: ObjectContext,
): { rule: Field<Json>; report: Document["report"] }[] {
  return documentsOf(object, context, "expr:").flatMap(({ root, report }) =>
    mapsIn(root)
      .filter(({ value }) => isList(value?.groups))
      .flatMap((holder) => fieldsAt("groups[*].rules[*]", holder))
      .filter(({ value }) => isObject(value) && "expr" in value)
      .map((rule) => ({ rule, report })),
  );
}

/** A chart may expand its values as a template of its own. */
export function isInChartValues({ header }: ObjectContext): boolean {
  return header.kind === "HelmRelease" || header.kind === "Application";
}

const INSTALLERS = [HELM_RELEASE, "OCIRepository.source.toolkit.fluxcd.io", APPLICATION, APPLICATION_SET];

/** Its operator takes over PrometheusRules, and its languages allow more than Prometheus' do. */
export function mayRunVictoriaMetrics({ header, sent, lookUp }: ObjectContext): boolean {
  const mentions = (object: Json): boolean => /victoria-?metrics|vmalert/i.test(stringify(object));
  if (header.groupKind === VM_RULE || mentions(sent)) return true;
  return (
    lookUp("VMAlert.operator.victoriametrics.com").length > 0 || INSTALLERS.some((kind) => lookUp(kind).some(mentions))
  );
}
