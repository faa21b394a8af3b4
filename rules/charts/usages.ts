import {
  child,
  formatPath,
  isList,
  isObject,
  type Json,
  nearest,
  type Path,
  type ReleaseContext,
  type Usage,
  type Values,
} from "../../src/api/index.ts";
import { appTemplateUsages, isAppTemplate } from "./app-template.ts";
import { inContainer, inPod } from "./targets.ts";

const POD_SECURITY = [
  "fsGroup",
  "fsGroupChangePolicy",
  "supplementalGroups",
  "supplementalGroupsPolicy",
  "seLinuxChangePolicy",
  "sysctls",
];
const CONTAINER_SECURITY = [
  "allowPrivilegeEscalation",
  "capabilities",
  "privileged",
  "procMount",
  "readOnlyRootFilesystem",
];
const SWITCHES = ["enabled", "enable"];
const AFFINITIES = ["nodeAffinity", "podAffinity", "podAntiAffinity"];
const SERVICE_TYPES = ["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"];
const CLAIMED_SIZE = ["spec", "resources", "requests", "storage"];
const IN_BYTES = /^[\d.]+ ?[KMGT]i?[Bb]$/;

/** Some charts have types of their own, so only a slip from one of Kubernetes' counts. */
function isServiceType(path: Path, value: Json): boolean {
  const isOfService = path.slice(-3, -1).some((step) => /service$/i.test(String(step)));
  return isOfService && typeof value === "string" && ![undefined, value].includes(nearest(value, SERVICE_TYPES));
}

function isResources(value: Json): boolean {
  const entries = isObject(value) ? Object.entries(value) : [];
  const isAmounts = ([key, amounts]: [string, Json]): boolean =>
    nearest(key, ["limits", "requests"]) !== undefined && (amounts === null || isObject(amounts));
  return (
    entries.every(isAmounts) &&
    entries.some(([, amounts]) => (child(amounts, "cpu") ?? child(amounts, "memory")) !== undefined)
  );
}

/** The field that a value is for, when both its name and its shape are those of the field. */
function guess(path: Path, value: Json): Pick<Usage, "form" | "to" | "except" | "isGuessed"> | undefined {
  const key = String(path.at(-1));
  if (/resources/i.test(key) && isResources(value)) return { form: "yaml", to: inContainer("resources") };
  if (/securityContext/i.test(key) && isObject(value)) {
    const isOfPod = /^pod/i.test(key) || POD_SECURITY.some((name) => name in value);
    const except = [...(isOfPod ? CONTAINER_SECURITY : POD_SECURITY), ...SWITCHES].map((name) => [name]);
    // A chart that takes Kubernetes' own form of this field passes the map on, and has no keys of its own in it.
    const isGuessed = !isObject(value.seccompProfile);
    return { form: "yaml", to: (isOfPod ? inPod : inContainer)("securityContext"), except, isGuessed };
  }
  if (key === "tolerations" && isList(value) && value.every(isObject)) return { form: "yaml", to: inPod(key) };
  if (key === "affinity" && AFFINITIES.some((name) => isObject(child(value, name))))
    return { form: "yaml", to: inPod(key) };
  // `if-not-present` is the word of a program that starts containers itself.
  if (/^(?:imageP|p)ullPolicy$/.test(key) && typeof value === "string" && !value.includes("-"))
    return { form: "quoted", to: inContainer("imagePullPolicy") };
  if (key === "type" && isServiceType(path, value))
    return { form: "quoted", to: { apiVersion: "v1", kind: "Service", path: ["spec", "type"] } };
  if (key === "size" && IN_BYTES.test(String(value)) && path.some((step) => String(step).startsWith("persisten")))
    return { form: "quoted", to: { apiVersion: "v1", kind: "PersistentVolumeClaim", path: CLAIMED_SIZE } };
  return key === "tag" && /image$/i.test(String(path.at(-2))) ? { form: "text" } : undefined;
}

function guessesIn(value: Json, path: Path): Usage[] {
  if (child(value, "enabled") === false) return [];
  const guessed = path.length > 0 ? guess(path, value) : undefined;
  if (guessed) return [{ isGuessed: true, ...guessed, path, value, isSure: false }];
  const entries: [string | number, Json][] = isList(value)
    ? [...value.entries()]
    : isObject(value)
      ? Object.entries(value)
      : [];
  return entries.flatMap(([step, inner]) => guessesIn(inner, [...path, step]));
}

/** What the chart does with the values. Without the chart, what nearly every chart does with values that look so. */
export function usagesIn(values: Values, context: ReleaseContext): readonly Usage[] {
  const known = isAppTemplate(context) ? appTemplateUsages(values.effective) : [];
  const places = new Set(known.map(({ path }) => formatPath(path)));
  const isOpen = ({ path }: Usage): boolean => !places.has(formatPath(path));
  return [...known, ...(context.chart?.usages ?? guessesIn(values.effective, []).filter(isOpen))];
}
