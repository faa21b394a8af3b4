import {
  defineReleaseRule,
  fieldObject,
  formatPath,
  grouped,
  isTruthy,
  isUnknown,
  type Location,
  nearest,
  type Path,
  quoted,
  type ReleaseContext,
  type Reported,
  startsWithPath,
  type Usage,
  type Values,
  valueAt,
} from "../../src/api/index.ts";
import { usagesIn } from "./usages.ts";

/** Fields that are right or wrong by themselves, whatever else the template writes. */
const SELF_CONTAINED: ReadonlySet<string | number> = new Set(
  `resources tolerations livenessProbe readinessProbe startupProbe securityContext affinity topologySpreadConstraints
  nodeSelector labels annotations env envFrom lifecycle hostAliases dnsConfig imagePullPolicy volumes strategy
  updateStrategy accessModes pathType schedule concurrencyPolicy`.split(/\s+/),
);
/** Within those, the fields that are judged by others. */
const DEPENDENT: ReadonlySet<string | number> = new Set([
  "claims",
  "procMount",
  "hostProcess",
  "port",
  "sysctls",
  "volumeName",
]);
const OF_SHAPE = new Set(["unknown-field", "wrong-type"]);

function standsAlone(path: Path): boolean {
  const isOfContainer = path.at(-1) === "restartPolicy" && typeof path.at(-2) === "number";
  const isServiceType = formatPath(path) === "spec.type";
  return (
    isOfContainer ||
    isServiceType ||
    (path.some((step) => SELF_CONTAINED.has(step)) && !path.some((step) => DEPENDENT.has(step)))
  );
}

/** The object has nothing but the value, so only what is found within the value tells anything. */
function isAboutValue(
  { rule, outcome, schema, suggestion, at }: Reported,
  usage: Usage,
  root: Path,
  sent: unknown,
): boolean {
  if (!["rejected", "dropped", "breaks"].includes(outcome) || !startsWithPath(at.path, root)) return false;
  // Any label is stored, and the chart may have its own use for it.
  if (at.path.includes("labels") && outcome !== "rejected") return false;
  const depth = at.path.length - root.length;
  if (usage.isGuessed && rule === "unknown-field")
    return nearest(String(at.path.at(-1)), [suggestion ?? ""]) !== undefined;
  if (rule === "wrong-type" && (usage.isGuessed || depth === 0)) return usage.isSure;
  if (OF_SHAPE.has(rule)) return true;
  if (root.length === 0) return sent !== undefined || usage.isSure;
  if (sent === undefined) return usage.isSure && depth > 1 && standsAlone(at.path);
  if (typeof sent === "object")
    return depth > 0 && standsAlone(at.path) && (usage.isSure || at.path.includes("tolerations"));
  return standsAlone(at.path) || (rule === "invalid-value" && schema !== undefined);
}

interface Fault {
  readonly usage: Usage;
  readonly finding: Reported;
  /** In the values. */
  readonly path: Path;
  readonly part?: Location["part"];
}

/** Nothing when the field is one that cannot be judged. */
function faultsOf(usage: Usage, values: Values, { checkObject }: ReleaseContext): Fault[] | undefined {
  const object = fieldObject(usage);
  const root = usage.to?.path;
  if (!object || !root) return undefined;
  const findings = checkObject(object);
  const isMisplaced = ({ rule, at }: Reported): boolean =>
    rule === "no-schema" || (rule === "unknown-field" && startsWithPath(root, at.path));
  if (findings.some(isMisplaced)) return undefined;
  const inValues = (path: Path): Path => [...usage.path, ...path.slice(root.length)];
  return findings.flatMap((finding) => {
    if (!isAboutValue(finding, usage, root, valueAt(object, finding.at.path))) return [];
    // The chart's own values file may hold a placeholder too.
    if (isUnknown(valueAt(values.written, inValues(finding.at.path)))) return [];
    const places = [finding, ...(finding.related ?? [])].filter(({ at }) => startsWithPath(at.path, root));
    const written = places.find(({ at }) => values.originOf(inValues(at.path)));
    // A default is at fault only together with what is written beside it.
    if (!written && (!usage.isSure || OF_SHAPE.has(finding.rule))) return [];
    const { at } = written ?? finding;
    return { usage, finding, path: inValues(at.path), part: at.path.length === root.length ? undefined : at.part };
  });
}

/** Where it is not known which of several fields a value goes to, it must be wrong in all of them. */
function certainOf(alternatives: readonly (readonly Fault[])[]): Fault[] {
  const isInAll = ({ path }: Fault): boolean =>
    alternatives.every((faults) => faults.some((other) => formatPath(other.path) === formatPath(path)));
  return alternatives
    .flat()
    .filter((fault) => fault.usage.isSure || isInAll(fault))
    .toSorted((a, b) => Number(b.usage.isSure) - Number(a.usage.isSure));
}

export default defineReleaseRule({
  id: "chart-value-field",
  outcome: "rejected",
  summary: "A value that the chart writes into a Kubernetes field is held to the checks of that field.",
  why: "Charts pass `resources`, `tolerations`, probes, security contexts and the like on as they are, so a mistake in them is a mistake in the object. The finding has the id of the check that fails.",
  cure: "Correct the value as you would in a manifest.",
  source: "https://helm.sh/docs/chart_template_guide/yaml_techniques/",
  checkRelease(values, context) {
    const { release, isBare, report } = context;
    const isPatched = isTruthy(valueAt(release.declaration?.object, ["spec", "postRenderers"]));
    for (const usages of grouped(usagesIn(values, context), ({ path }) => formatPath(path)).values()) {
      const alternatives = usages
        .map((usage) => faultsOf(usage, values, context))
        .filter((faults) => faults !== undefined);
      for (const { usage, finding, path, part } of certainOf(alternatives)) {
        const { rule, outcome, severity, message, effect, help, suggestion, unless } = finding;
        const isSure = usage.isSure && !isPatched && !isBare;
        const how = context.chart ? "the chart passes this on to" : "charts pass such a value on to";
        const usual = usage.to?.kind === "Deployment" ? "a workload" : `a ${usage.to?.kind}`;
        const field = `${quoted(formatPath(usage.to?.path ?? []))} of ${context.chart ? `its ${usage.to?.kind}` : usual}`;
        report({
          rule,
          outcome,
          severity: isSure || severity !== "error" ? severity : "warning",
          at: values.at(path, part),
          message,
          effect: [usage.to?.path.length ? `${how} ${field}` : "the chart sends this as an object", effect ?? []]
            .flat()
            .join("; "),
          help,
          suggestion,
          unless,
        });
      }
    }
  },
});
