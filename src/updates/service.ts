import { child, isObject, type Json, type JsonObject, jsonEquals, listAt } from "../base/json.ts";
import { isUnknown, unknownValue } from "../model/unknown.ts";
import { isExternal } from "./defaults.ts";

export const ALLOCATED = unknownValue("the one that the cluster chose");
/** The families that a cluster has, and their order, are among its own settings. */
export const FIRST_FAMILY = unknownValue("the cluster's first family");
const OTHER_FAMILY = unknownValue("the other family");

type Spec = Record<string, Json>;

export const hasClusterIp = ({ type }: JsonObject): boolean => type !== "ExternalName";
export const isBalanced = ({ type }: JsonObject): boolean => type === "LoadBalancer";
export const hasHealthCheck = (spec: JsonObject): boolean => isBalanced(spec) && spec.externalTrafficPolicy === "Local";
const hasNodePorts = (spec: JsonObject): boolean => spec.type === "NodePort" || isBalanced(spec);

/** The fields that only some Services may have. One that stays as it was goes when its Service no longer may. */
const DEPENDENT: readonly (readonly [(spec: JsonObject) => boolean, ...string[]])[] = [
  [hasClusterIp, "clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy"],
  [isBalanced, "allocateLoadBalancerNodePorts", "loadBalancerClass"],
  [isExternal, "externalTrafficPolicy"],
  [hasHealthCheck, "healthCheckNodePort"],
];

/** A Service's defaulted spec, with the addresses, families and health check port that it is given. */
export function serviceAsCreated(written: JsonObject): JsonObject {
  if (!hasClusterIp(written) || isUnknown(written.type)) return written;
  const spec: Spec = { clusterIP: ALLOCATED, ...written };
  spec.clusterIPs ??= [spec.clusterIP ?? ALLOCATED];
  spec.ipFamilyPolicy ??= isBare(spec) ? "RequireDualStack" : "SingleStack";
  if (hasHealthCheck(spec)) spec.healthCheckNodePort ??= ALLOCATED;
  return withFamilies(spec);
}

/** Headless, and with no selector: it gets both families whatever the cluster has. */
function isBare({ clusterIP, selector }: JsonObject): boolean {
  return clusterIP === "None" && selector === undefined;
}

function withFamilies(spec: Spec): Spec {
  if (isUnknown(spec.ipFamilies) || isUnknown(spec.clusterIPs)) return spec;
  const addresses = [...listAt(spec, "clusterIPs")];
  const written = listAt(spec, "ipFamilies");
  const first = written[0] ?? familyOf(addresses[0]) ?? FIRST_FAMILY;
  const second = written[1] ?? (first === "IPv4" ? "IPv6" : first === "IPv6" ? "IPv4" : OTHER_FAMILY);
  const isDual = spec.ipFamilyPolicy === "RequireDualStack" || (isBare(spec) && spec.ipFamilyPolicy !== "SingleStack");
  const hasTwo = isDual || written.length > 1 || addresses.length > 1;
  if (hasTwo && addresses[0] !== "None") addresses[1] ??= ALLOCATED;
  return { ...spec, clusterIPs: addresses, ipFamilies: hasTwo ? [first, second] : [first] };
}

function familyOf(address: Json | undefined): "IPv4" | "IPv6" | undefined {
  if (typeof address !== "string" || address === "None" || isUnknown(address)) return undefined;
  return address.includes(":") ? "IPv6" : "IPv4";
}

/** A Service's merged spec once the server has carried over what it allocated, and cleared what no longer fits. */
export function serviceAsUpdated(mergedSpec: JsonObject, old: JsonObject): JsonObject {
  const spec: Spec = { ...mergedSpec };
  if (hasClusterIp(old) && hasClusterIp(spec)) carryAddresses(spec, old);
  if (hasHealthCheck(old) && hasHealthCheck(spec)) spec.healthCheckNodePort ??= old.healthCheckNodePort ?? ALLOCATED;
  for (const [needs, ...keys] of DEPENDENT) {
    if (!needs(old) || needs(spec)) continue;
    for (const key of keys) if (jsonEquals(spec[key], old[key])) delete spec[key];
  }
  if (hasNodePorts(old) && !hasNodePorts(spec) && spec.ports !== undefined) dropOldNodePorts(spec, old);
  return spec;
}

/** The spec with the addresses left to the server, as rules for a new Service expect them. */
export function withoutAllocations(spec: JsonObject): JsonObject {
  const { clusterIP, clusterIPs: _addresses, ipFamilies: _families, ...rest } = spec;
  return clusterIP === ALLOCATED ? rest : spec;
}

function carryAddresses(spec: Spec, old: JsonObject): void {
  for (const key of ["clusterIP", "clusterIPs", "ipFamilyPolicy"]) {
    const value = spec[key] ?? old[key];
    if (value !== undefined) spec[key] = value;
  }
  const isSame = (key: string): boolean => jsonEquals(spec[key], old[key]);
  if (!isSame("clusterIP") && isSame("clusterIPs")) spec.clusterIPs = [spec.clusterIP ?? ALLOCATED];
  if (spec.ipFamilyPolicy !== "SingleStack") return;
  for (const key of ["clusterIPs", "ipFamilies"]) {
    if (isSame(key) && listAt(spec, key).length > 1) spec[key] = listAt(spec, key).slice(0, 1);
  }
}

function dropOldNodePorts(spec: Spec, old: JsonObject): void {
  const numbers = new Set(listAt(old, "ports").map((port) => child(port, "nodePort")));
  const ports = listAt(spec, "ports").filter(isObject);
  if (ports.length > 0 && ports.every(({ nodePort }) => nodePort === undefined || numbers.has(nodePort))) {
    spec.ports = ports.map(({ nodePort: _gone, ...port }) => port);
  }
}
