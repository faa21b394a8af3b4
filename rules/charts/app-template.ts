import {
  child,
  isObject,
  type Json,
  type JsonObject,
  type Path,
  type ReleaseContext,
  type Target,
  type Usage,
  valuesMatching,
} from "../../src/api/index.ts";
import { inPod } from "./targets.ts";

const POD_FIELDS = [
  "securityContext",
  "tolerations",
  "affinity",
  "topologySpreadConstraints",
  "nodeSelector",
  "dnsConfig",
  "hostAliases",
];
const CONTAINER_FIELDS = ["resources", "securityContext", "lifecycle", "ports", "restartPolicy"];
export const CONTAINER_LISTS = ["containers", "initContainers"];

/** bjw-s's chart for any application. Its values have had one layout since version 2. */
export function isAppTemplate({ release, chart }: ReleaseContext): boolean {
  return (chart?.analysis.chart.name ?? release.chartName) === "app-template";
}

/** The values at a path such as `service.*.ports`, but for those beneath something that is switched off. */
export function enabledAt(values: Json, pattern: string): { path: Path; value: Json }[] {
  const steps = pattern.split(".").map((step) => (step === "*" ? null : step));
  return valuesMatching(values, steps).filter(({ path }) => {
    let holder: Json | undefined = values;
    return path.every((step) => {
      holder = child(holder, step);
      return child(holder, "enabled") !== false;
    });
  });
}

/** The chart builds its pods in code that the analysis cannot follow to the field. */
export function appTemplateUsages(values: JsonObject): Usage[] {
  const passed = (pattern: string, to: Target): Usage[] =>
    enabledAt(values, pattern).map((found) => ({ ...found, form: "yaml", to, isSure: false }));
  const probes = (list: string, name: string): Usage[] =>
    enabledAt(values, `controllers.*.${list}.*.probes.${name}`).flatMap(({ path, value }) => {
      const spec = child(value, "spec");
      const isCustom = child(value, "enabled") === true && child(value, "custom") === true && isObject(spec);
      return isCustom
        ? {
            path: [...path, "spec"],
            value: spec,
            form: "yaml",
            to: inPod("containers", 0, `${name}Probe`),
            isSure: false,
          }
        : [];
    });
  return [
    ...POD_FIELDS.flatMap((field) =>
      ["defaultPodOptions", "controllers.*.pod"].flatMap((pod) => passed(`${pod}.${field}`, inPod(field))),
    ),
    ...CONTAINER_LISTS.flatMap((list) => [
      ...CONTAINER_FIELDS.flatMap((field) => passed(`controllers.*.${list}.*.${field}`, inPod(list, 0, field))),
      ...["liveness", "readiness", "startup"].flatMap((name) => probes(list, name)),
    ]),
  ];
}
