import {
  asWritten,
  child,
  defineReleaseRule,
  isObject,
  isUnknown,
  type Json,
  type JsonObject,
  mayHoldMore,
  nearest,
  type Outcome,
  type Path,
  quoted,
  valueAt,
} from "../../src/api/index.ts";
import { CONTAINER_LISTS, enabledAt, isAppTemplate } from "./app-template.ts";
import { nameOf } from "./wording.ts";

interface Reference {
  readonly at: string;
  /** The name is the last key of `at`, and not its value. */
  readonly isKey?: boolean;
  readonly noun: string;
  /** The maps whose keys it may name. */
  to(path: Path, values: JsonObject): readonly Path[];
  readonly outcome?: Outcome;
  readonly effect?: string;
}

const top = (noun: string, key: string, at: string): Reference => ({ at, noun, to: () => [key.split(".")] });
const containersOf = (controller: Path[number] | undefined): Path[] =>
  CONTAINER_LISTS.map((list) => ["controllers", controller ?? "", list]);
const ofVolume = (type: string, key: string): Reference => ({
  at: "persistence.*.identifier",
  noun: type,
  to: (path, values) => (valueAt(values, [...path.slice(0, 2), "type"]) === type ? [[key]] : []),
});

/** Of the Service that a sibling `identifier` names, or else of any. */
function portsOf(identifier: Json | undefined, values: JsonObject): Path[] {
  const names =
    typeof identifier === "string" && !isUnknown(identifier)
      ? [identifier]
      : Object.keys(isObject(values.service) ? values.service : {});
  return names.flatMap((name) => (child(values.service, name) === undefined ? [] : [["service", name, "ports"]]));
}

const REFERENCES: readonly Reference[] = [
  top("controller", "controllers", "service.*.controller"),
  {
    ...top("controller", "controllers", "networkpolicies.*.controller"),
    outcome: "breaks",
    effect: "the policy selects no pod",
  },
  { ...top("controller", "controllers", "persistence.*.advancedMounts.*"), isKey: true },
  {
    at: "persistence.*.advancedMounts.*.*",
    isKey: true,
    noun: "container",
    to: (path, values) => (child(values.controllers, path[3] ?? "") ? containersOf(path[3]) : []),
    outcome: "dropped",
    effect: "the volume is not mounted there",
  },
  top("Service", "service", "ingress.*.hosts.*.paths.*.service.identifier"),
  top("Service", "service", "route.*.rules.*.backendRefs.*.identifier"),
  top("Service", "service", "serviceMonitor.*.service.identifier"),
  {
    at: "ingress.*.hosts.*.paths.*.service.port",
    noun: "port",
    to(path, values) {
      const identifier = valueAt(values, [...path.slice(0, -1), "identifier"]);
      return identifier ? portsOf(identifier, values) : [];
    },
    outcome: "breaks",
    effect: "the Ingress has no port to send requests to",
  },
  {
    at: "serviceMonitor.*.endpoints.*.port",
    noun: "port",
    to(path, values) {
      const monitor = valueAt(values, path.slice(0, 2));
      return child(monitor, "selector") ? [] : portsOf(valueAt(monitor, ["service", "identifier"]), values);
    },
    outcome: "breaks",
    effect: "Prometheus finds nothing to scrape",
  },
  ...["controllers.*.serviceAccount.identifier", "rbac.bindings.*.subjects.*.identifier"].map(
    (at): Reference => ({
      at,
      noun: "ServiceAccount",
      to: () => [["serviceAccount"], ["serviceAccount", "extraServiceAccounts"]],
    }),
  ),
  top("role", "rbac.roles", "rbac.bindings.*.roleRef.identifier"),
  ofVolume("configMap", "configMaps"),
  ofVolume("secret", "secrets"),
  ...CONTAINER_LISTS.flatMap((list) => [
    top("configMap", "configMaps", `controllers.*.${list}.*.envFrom.*.configMapRef.identifier`),
    top("secret", "secrets", `controllers.*.${list}.*.envFrom.*.secretRef.identifier`),
  ]),
];

/** What some versions of the chart define by themselves. */
function isBuiltIn(name: string, noun: string, values: JsonObject, release: string | undefined, version = ""): boolean {
  if (noun === "ServiceAccount") return name === "default" || name === release;
  if (noun === "configMap") return valueAt(values, ["configMapsFromFolder", "enabled"]) === true;
  if (noun === "secret") return name.endsWith("sa-token");
  return !/^\D*[3-9]/.test(version) && name === (noun === "port" ? "http" : "main");
}

export default defineReleaseRule({
  id: "app-template-reference",
  outcome: "rejected",
  severity: "warning",
  summary: "In the values of bjw-s's app-template, an identifier names nothing that these values define.",
  why: "The chart joins its controllers, containers, Services, ports and volumes by their keys. A name that is no such key stops Helm, or leaves a volume unmounted or a port unreached.",
  cure: "Use the key under which the thing is defined. An identifier is never a template.",
  source: "https://github.com/bjw-s-labs/helm-charts/tree/main/charts/library/common",
  checkRelease(values, context) {
    const { effective } = values;
    if (!isAppTemplate(context) || !isObject(effective.controllers)) return;
    const { release, chart, report } = context;
    const version = chart?.analysis.version ?? release.pin?.version ?? release.pin?.tag;
    for (const { at, isKey, noun, to, outcome, effect = "Helm cannot render the chart" } of REFERENCES) {
      for (const { path, value } of enabledAt(effective, at)) {
        const given = isKey ? path.at(-1) : value;
        const maps = to(path, effective);
        if (typeof given !== "string" || maps.length === 0 || !values.originOf(path)) continue;
        const name = asWritten(given);
        const isHidden = (map: Path): boolean =>
          map.some((_, depth) => [valueAt(effective, map.slice(0, depth + 1))].some(isUnknown));
        const targets = maps.map((map) => valueAt(effective, map)).filter(isObject);
        const names = targets.flatMap((target) => Object.keys(target));
        const isTemplate = name.includes("{{");
        if (
          names.map(asWritten).includes(name) ||
          (isUnknown(given) && !isTemplate) ||
          (isTemplate && noun === "port") ||
          /^\d*$/.test(name)
        )
          continue;
        if (maps.some(isHidden) || isBuiltIn(name, noun, effective, release.name, version)) continue;
        const suggestion = nearest(name, names);
        if ([effective, ...targets].some(mayHoldMore) && !suggestion) continue;
        const where = targets[0] ? maps.find((map) => valueAt(effective, map) === targets[0]) : undefined;
        report({
          at: values.at(path, isKey ? "key" : "value"),
          message: `these values define no ${noun} ${quoted(name)}`,
          related:
            where && values.originOf(where)
              ? [{ at: values.at(where, "key"), label: `${nameOf(where)} is defined here` }]
              : undefined,
          outcome,
          severity: "warning",
          effect,
          suggestion,
        });
      }
    }
  },
});
