import {
  defineCollector,
  type Field,
  fieldsAt,
  type Json,
  type JsonObject,
  type Path,
  podTemplateOf,
  WORKLOADS,
} from "../../src/api/index.ts";
import { resourceSketch } from "./pod-resources.ts";
import { podCount } from "./pods.ts";

export interface Claim {
  readonly path: Path;
  readonly requests: Json;
  readonly className?: string;
  readonly attributesClass?: string;
}

/** What an object asks of its namespace. Each text may be an unknown value. */
export interface Demand {
  /** How many of `pod` and of each of `claims` there are at once. */
  readonly count: number;
  readonly pod?: JsonObject;
  readonly priorityClass?: string;
  /** Absent when it is false, and a text when it is not known. */
  readonly hasDeadline?: Json;
  readonly reachesOtherNamespaces?: boolean;
  readonly claims?: readonly Claim[];
  readonly loadBalancers?: number;
  readonly nodePorts?: number;
}

export const demands = defineCollector<Demand, Json>({
  id: "demands",
  kinds: [...WORKLOADS, "PersistentVolumeClaim", "Service"],
  collect(object, { header, minor, implied }) {
    if (implied) return undefined;
    if (header.kind === "Service") return serviceDemand(object.get("spec"));
    if (header.kind === "PersistentVolumeClaim") return { count: 1, claims: [claimOf(object)] };
    const spec = podTemplateOf(object).get("spec");
    const claims = fieldsAt("spec.volumeClaimTemplates[*]", object).filter(({ present }) => present);
    return {
      count: podCount(object),
      pod: resourceSketch(spec.raw, minor),
      priorityClass: textOf(spec.get("priorityClassName")),
      hasDeadline: spec.get("activeDeadlineSeconds").present || textOf(spec.get("activeDeadlineSeconds")),
      reachesOtherNamespaces: reachesOtherNamespaces(spec) || undefined,
      claims: claims.length > 0 ? claims.map(claimOf) : undefined,
    };
  },
});

function textOf({ raw }: Field<Json>): string | undefined {
  return typeof raw === "string" ? raw : undefined;
}

function claimOf(claim: Field<Json>): Claim {
  const spec = claim.get("spec");
  const oldStyle = claim.get("metadata").get("annotations").get("volume.beta.kubernetes.io/storage-class");
  return {
    path: spec.path,
    requests: spec.get("resources").get("requests").raw ?? null,
    className: textOf(oldStyle) ?? textOf(spec.get("storageClassName")),
    attributesClass: textOf(spec.get("volumeAttributesClassName")),
  };
}

function serviceDemand(spec: Field<Json>): Demand | undefined {
  const type = spec.get("type").value;
  if (type !== "NodePort" && type !== "LoadBalancer") return undefined;
  const allocates = spec.get("allocateLoadBalancerNodePorts");
  const takesAll = type === "NodePort" || allocates.absent || allocates.value === true;
  const ports = spec
    .get<Json[]>("ports")
    .items()
    .filter((port) => takesAll || port.get("nodePort").filled);
  return { count: 1, loadBalancers: Number(type === "LoadBalancer"), nodePorts: ports.length };
}

function reachesOtherNamespaces(spec: Field<Json>): boolean {
  if (!spec.get("affinity").present) return false;
  const lists = [
    "requiredDuringSchedulingIgnoredDuringExecution[*]",
    "preferredDuringSchedulingIgnoredDuringExecution[*].podAffinityTerm",
  ];
  return ["podAffinity", "podAntiAffinity"]
    .flatMap((sort) => lists.flatMap((list) => fieldsAt(`affinity.${sort}.${list}`, spec)))
    .some((term) => !term.get("namespaces").empty || !term.get("namespaceSelector").absent);
}
