import { child, isList } from "../base/json.ts";
import type { ApplierName } from "../model/applier.ts";
import type { KindSchema } from "../model/schema.ts";
import type { Hint } from "./field-hints.ts";
import type { Stray } from "./walk.ts";

/** By the name of the built-in field that was meant. */
const WITHOUT_FIELD = new Map([
  ["livenessProbe", "the probe never runs"],
  ["readinessProbe", "the probe never runs"],
  ["startupProbe", "the probe never runs"],
  ["limits", "the limits are not set"],
  ["requests", "the requests are not set"],
  ["securityContext", "its security settings do not apply"],
  ["command", "the image's own command runs"],
  ["env", "the variables are not set"],
  ["envFrom", "the variables are not set"],
  ["volumeMounts", "nothing is mounted"],
  ["readOnly", "the volume is not marked read-only"],
  ["nodeSelector", "the pods are not kept to these nodes"],
  ["tolerations", "the pods do not tolerate these taints"],
  ["imagePullSecrets", "images are pulled without these credentials"],
  ["replicas", "there is one replica"],
  ["suspend", "the jobs are not suspended"],
  ["resourceNames", "the rule covers every object of these resources"],
]);

/** By the type that has the field, and its name. `unless` is another field of that type which takes its place. */
const WITHOUT_FIELD_OF = new Map<string, { loss: string; unless?: string }>([
  ["EnvVar.valueFrom", { loss: "the variable is empty", unless: "value" }],
  ["PodSpec.serviceAccountName", { loss: "the pods run as the `default` service account", unless: "serviceAccount" }],
  ["PersistentVolumeClaimSpec.storageClassName", { loss: "the default storage class is used", unless: "volumeName" }],
  ["ServiceSpec.selector", { loss: "the Service sends traffic to no pod", unless: "externalName" }],
  ["ServicePort.targetPort", { loss: "traffic goes to the pods' port of the same number as `port`" }],
  ["ServicePort.protocol", { loss: "the protocol is TCP" }],
  ["NetworkPolicyPort.protocol", { loss: "the protocol is TCP" }],
  ["NetworkPolicyPeer.podSelector", { loss: "the peer is every pod in the selected namespaces" }],
  ["NetworkPolicyPeer.namespaceSelector", { loss: "the peer is looked for in the policy's own namespace" }],
  ["NetworkPolicySpec.podSelector", { loss: "the policy selects every pod in its namespace" }],
  ["IPBlock.except", { loss: "the whole range is allowed" }],
]);

/** Flux passes every other built-in kind through its Go type before it sends it. */
const SENT_AS_WRITTEN = new Set(["Role", "ClusterRole", "CustomResourceDefinition", "APIService"]);

/** What an applier and the server do with an unknown field. */
export function fateOf(stray: Stray, hint: Hint, kind: KindSchema, applier: ApplierName | undefined): string {
  const consequence = kind.builtin ? consequenceOf(stray, hint, kind.kind) : undefined;
  const so = consequence ? `, and ${consequence}` : "";
  switch (applier) {
    case "flux":
      return kind.builtin && !SENT_AS_WRITTEN.has(kind.kind)
        ? `Flux drops it without a word${so}`
        : "Flux applies on the server, which refuses it, so nothing in the Kustomization is applied";
    case "argocd":
      return `with ServerSideApply=true the sync fails; otherwise Argo CD lets the server drop it${so}`;
    case "kubectl-server-side":
      return "server-side apply refuses it, at every level of validation";
    default:
      return `rejected under strict field validation; otherwise dropped${so}`;
  }
}

/** How the object's meaning changes when a stray key of a built-in kind is dropped. */
function consequenceOf(stray: Stray, { targets }: Hint, kind: string): string | undefined {
  const kept = Object.keys(stray.schema.properties ?? {}).filter((key) => Object.hasOwn(stray.parent, key));
  const meant = String(targets?.[0]?.at(-1));
  const where = stray.path.at(-1);
  const specific = WITHOUT_FIELD_OF.get(`${stray.schema.title}.${meant}`);
  if (specific) return specific.unless && kept.includes(specific.unless) ? undefined : specific.loss;
  switch (stray.schema.title) {
    case "Volume":
      return kept.every((key) => key === "name") ? "the volume becomes an empty `emptyDir`" : undefined;
    case "LabelSelector":
      if (kept.length > 0) return targets ? "the selector matches more than it was meant to" : undefined;
      if (where === "namespaceSelector") return "the selector is left empty, and selects every namespace";
      return /^(?:NetworkPolicy|PodDisruptionBudget)$/.test(kind)
        ? "the selector is left empty, and selects every pod"
        : undefined;
    case "NetworkPolicySpec":
      return withoutRules(stray, meant);
    case "NetworkPolicyIngressRule":
    case "NetworkPolicyEgressRule":
      return widenedRule(kept, meant, stray.path[1] === "ingress");
    case "NetworkPolicyPort":
      return kept.includes("port") ? undefined : "the rule allows every port";
    default:
      // To drop `false` changes nothing.
      return child(stray.parent, stray.key) === false ? undefined : WITHOUT_FIELD.get(meant);
  }
}

/** With no `policyTypes`, a policy is about ingress, and about egress only if it has such rules. */
function withoutRules({ parent: { policyTypes } }: Stray, meant: string): string | undefined {
  const types = isList(policyTypes) && policyTypes.length > 0 ? policyTypes : ["Ingress"];
  if (meant === "ingress") return types.includes("Ingress") ? "the policy allows no incoming traffic" : undefined;
  if (meant !== "egress") return undefined;
  return types.includes("Egress") ? "the policy allows no outgoing traffic" : "outgoing traffic is not restricted";
}

function widenedRule(kept: readonly string[], meant: string, inbound: boolean): string | undefined {
  if (kept.length === 0) return `the rule is left empty, and allows all ${inbound ? "incoming" : "outgoing"} traffic`;
  if (!kept.includes(inbound ? "from" : "to")) return `the rule allows every ${inbound ? "source" : "destination"}`;
  return meant === "ports" ? "the rule allows every port" : undefined;
}
