import type { Service, ServiceSpec } from "../../../schemas/types.d.ts";
import {
  Checks,
  cidr,
  defineRule,
  dnsSubdomain,
  type Field,
  type Format,
  qualifiedName,
  quoted,
} from "../../../src/api/index.ts";
import { checkLabels, type StringMap } from "../meta/labels.ts";
import { reachableIp } from "./addresses.ts";
import { checkClusterIps } from "./service-ips.ts";
import { checkServicePorts } from "./service-ports.ts";

const TYPES = ["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"];
const TRAFFIC_POLICIES = ["Cluster", "Local"];
const ONLY_LOAD_BALANCERS = "unless `type` is `LoadBalancer`";

export default defineRule<Service>({
  id: "invalid-service",
  outcome: "rejected",
  summary: "A Service fails the API server's validation.",
  why: "Its ports must be valid and distinct, and most other fields are allowed only with some `type`.",
  source: "https://kubernetes.io/docs/concepts/services-networking/service/",
  kinds: ["Service"],
  check(service, context) {
    const check = new Checks(context);
    const spec = service.at("spec");
    const annotations = service.at("metadata").at("annotations");
    const typeField = spec.at("type").orIfEmpty("ClusterIP");
    check.oneOf(typeField, TYPES);
    // Nothing that depends on the type is judged when the type is unknown or wrong.
    const type = TYPES.find((name) => name === typeField.value);

    checkServicePorts(spec, type, check);
    checkClusterIps(spec, type, check);
    checkLabels(spec.at("selector"), check);
    for (const address of spec.at("externalIPs").items()) check.format(address, reachableIp);
    checkSessionAffinity(spec, check);
    checkTraffic(spec, type, check);
    checkTopologyAnnotations(annotations, check);
    if (type === "ExternalName") check.requiredFormat(spec.at("externalName"), externalName);
    if (type === "LoadBalancer") checkLoadBalancer(spec, annotations, check);
    else if (type) checkNoLoadBalancer(spec, annotations, check);
  },
});

const externalName: Format = (text) => dnsSubdomain(text.replace(/\.$/, ""));

const sourceRange: Format = (text, minor) => cidr(text.trim(), minor);

const sourceRanges: Format = (text, minor) => {
  const bad = text.trim() === "" ? undefined : text.split(",").find((range) => sourceRange(range, minor));
  return bad === undefined ? undefined : `has ${quoted(bad.trim())}, which ${sourceRange(bad)}`;
};

function sourceRangesIn(annotations: StringMap): Field<string> {
  return annotations.get("service.beta.kubernetes.io/load-balancer-source-ranges");
}

function checkLoadBalancer(spec: Field<ServiceSpec>, annotations: StringMap, check: Checks): void {
  const ranges = spec.at("loadBalancerSourceRanges");
  for (const range of ranges.items()) check.format(range, sourceRange);
  if (ranges.empty) check.format(sourceRangesIn(annotations), sourceRanges);
  check.format(spec.at("loadBalancerClass"), qualifiedName);
}

function checkNoLoadBalancer(spec: Field<ServiceSpec>, annotations: StringMap, check: Checks): void {
  check.unset(spec.at("loadBalancerSourceRanges"), ONLY_LOAD_BALANCERS);
  check.forbidden(sourceRangesIn(annotations), ONLY_LOAD_BALANCERS);
  check.forbidden(spec.at("allocateLoadBalancerNodePorts"), ONLY_LOAD_BALANCERS);
  check.forbidden(spec.at("loadBalancerClass"), ONLY_LOAD_BALANCERS);
  check.unset(spec.at("healthCheckNodePort"), ONLY_LOAD_BALANCERS);
}

/** With no affinity the server discards `sessionAffinityConfig`. */
function checkSessionAffinity(spec: Field<ServiceSpec>, check: Checks): void {
  const affinity = spec.at("sessionAffinity").orIfEmpty("None");
  check.oneOf(affinity, ["None", "ClientIP"]);
  if (affinity.value !== "ClientIP") return;
  check.range(spec.at("sessionAffinityConfig").at("clientIP").at("timeoutSeconds"), 1, 86400);
}

function checkTraffic(spec: Field<ServiceSpec>, type: string | undefined, check: Checks): void {
  const external = spec.at("externalTrafficPolicy").orIfEmpty("Cluster");
  if (type === "ExternalName" || (type === "ClusterIP" && spec.at("externalIPs").empty)) {
    check.unset(spec.at("externalTrafficPolicy"), "on a Service that cannot be reached from outside the cluster");
  } else check.oneOf(external, TRAFFIC_POLICIES);
  if (external.value === "Cluster")
    check.unset(spec.at("healthCheckNodePort"), "unless `externalTrafficPolicy` is `Local`");
  check.oneOf(spec.at("internalTrafficPolicy"), TRAFFIC_POLICIES);

  const distribution = spec.at("trafficDistribution");
  if (check.since("1.34")) check.oneOf(distribution, ["PreferClose", "PreferSameZone", "PreferSameNode"]);
  else check.oneOf(distribution, ["PreferClose"]);
}

function checkTopologyAnnotations(annotations: StringMap, check: Checks): void {
  const mode = annotations.get<string>("service.kubernetes.io/topology-mode");
  const hints = annotations.get<string>("service.kubernetes.io/topology-aware-hints");
  if (!mode.present || !hints.present || mode.value === hints.value) return;
  const related = [{ at: hints.location, label: "differs from this" }];
  check.invalid(mode, "`topology-mode` and its older name `topology-aware-hints` must have the same value", {
    related,
  });
}
