import { FREE_IN_A_VOLUME } from "./storage.ts";

/** Some paths, and what holds at or beneath them. */
export type Limit = readonly [paths: string, words: string];

export const NEVER = "cannot change";
const FREE = "can change";
const ONCE_SET = "cannot change once it is set";
const DATA: readonly Limit[] = [
  ["immutable", "cannot change once it is `true`"],
  ["data binaryData stringData", "can change, unless the object is `immutable`"],
];

/** What the checks of the kinds in which it depends come to, in words. The first that fits counts. */
export const LIMITS: Readonly<Record<string, readonly Limit[]>> = {
  "CSINode.storage.k8s.io": [["spec.drivers", "an entry may come and go, but not change"]],
  ConfigMap: DATA,
  "CustomResourceDefinition.apiextensions.k8s.io": [["spec.scope spec.names.kind spec.group spec.names.plural", NEVER]],
  "Job.batch": [
    ["spec.completions", "cannot change, but together with `parallelism` in an Indexed Job"],
    ["spec.manualSelector", "cannot change once it is `true`"],
    ["spec.template", "cannot change, but for the scheduling of a suspended Job that has never run"],
  ],
  Node: [
    ["spec.externalID", NEVER],
    ["spec.providerID spec.podCIDR spec.podCIDRs", ONCE_SET],
  ],
  PersistentVolume: [
    ["spec.volumeMode", NEVER],
    ["spec.nodeAffinity", ONCE_SET],
    [FREE_IN_A_VOLUME.map((key) => `spec.${key}`).join(" "), FREE],
    ["spec.*", NEVER],
  ],
  PersistentVolumeClaim: [
    ["spec.resources", "the size can grow, if the storage class allows expansion"],
    ["spec.volumeAttributesClassName", "can change, but not be removed"],
    ["spec.*", NEVER],
  ],
  Pod: [
    ["spec.containers.*.image spec.initContainers.*.image", FREE],
    ["spec.activeDeadlineSeconds", "can only be set or shortened"],
    ["spec.tolerations", "can only be added to"],
    ["spec.schedulingGates", "can only be removed"],
    ["spec.nodeSelector spec.affinity.nodeAffinity", "can only be narrowed, while the Pod waits at a scheduling gate"],
    ["spec.containers.*.*", NEVER],
    ["spec.containers", "only the images can change"],
    ["spec.*", NEVER],
  ],
  ResourceQuota: [["spec.scopes", NEVER]],
  Secret: DATA,
  Service: [
    ["spec.clusterIP", "cannot change, unless the type becomes or was ExternalName"],
    ["spec.clusterIPs spec.ipFamilies", "the first item cannot change"],
    ["spec.loadBalancerClass spec.healthCheckNodePort", "cannot change while the type is LoadBalancer"],
  ],
  "ServiceCIDR.networking.k8s.io": [["spec.cidrs", "cannot change, but by a second family"]],
  "StatefulSet.apps": [["spec.selector spec.serviceName spec.podManagementPolicy spec.volumeClaimTemplates", NEVER]],
};
