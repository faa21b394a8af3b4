import { addTo, once, words } from "../../src/api/index.ts";

/** Every resource of each built-in group, with those that exist only to be authorised, such as `users`. */
const BUILT_IN: Readonly<Record<string, string>> = {
  "": `bindings componentstatuses configmaps endpoints events limitranges namespaces nodes persistentvolumeclaims
    persistentvolumes pods podtemplates replicationcontrollers resourcequotas secrets serviceaccounts services users groups`,
  apps: "controllerrevisions daemonsets deployments replicasets statefulsets",
  batch: "cronjobs jobs",
  autoscaling: "horizontalpodautoscalers",
  policy: "poddisruptionbudgets",
  extensions: "",
  "admissionregistration.k8s.io": `mutatingadmissionpolicies mutatingadmissionpolicybindings mutatingwebhookconfigurations
    validatingadmissionpolicies validatingadmissionpolicybindings validatingwebhookconfigurations`,
  "apiextensions.k8s.io": "customresourcedefinitions",
  "apiregistration.k8s.io": "apiservices",
  "authentication.k8s.io": "selfsubjectreviews tokenreviews uids userextras",
  "authorization.k8s.io":
    "localsubjectaccessreviews selfsubjectaccessreviews selfsubjectrulesreviews subjectaccessreviews",
  "certificates.k8s.io": "certificatesigningrequests clustertrustbundles podcertificaterequests signers",
  "coordination.k8s.io": "leasecandidates leases",
  "discovery.k8s.io": "endpointslices",
  "events.k8s.io": "events",
  "flowcontrol.apiserver.k8s.io": "flowschemas prioritylevelconfigurations",
  "networking.k8s.io": "ingressclasses ingresses ipaddresses networkpolicies servicecidrs",
  "node.k8s.io": "runtimeclasses",
  "rbac.authorization.k8s.io": "clusterrolebindings clusterroles rolebindings roles",
  "resource.k8s.io": "deviceclasses devicetaintrules resourceclaims resourceclaimtemplates resourceslices",
  "scheduling.k8s.io": "priorityclasses",
  "storage.k8s.io": "csidrivers csinodes csistoragecapacities storageclasses volumeattachments volumeattributesclasses",
};

export const BUILT_IN_GROUPS: readonly string[] = Object.keys(BUILT_IN);

export function resourcesOf(group: string): string[] {
  return Object.hasOwn(BUILT_IN, group) ? words(BUILT_IN[group]) : [];
}

export const groupsByResource = once((): ReadonlyMap<string, readonly string[]> => {
  const index = new Map<string, string[]>();
  for (const group of BUILT_IN_GROUPS) for (const resource of resourcesOf(group)) addTo(index, resource, group);
  return index;
});
