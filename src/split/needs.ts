import { grouped } from "../base/indexing.ts";
import { child, isObject, listAt, stringAt, valueAt } from "../base/json.ts";
import { isBuiltinGroup } from "../model/groups.ts";
import { CRD, groupKindOf, splitApiVersion } from "../model/object.ts";
import type { Part } from "./bundle.ts";

/** A pack's word that an object installs CRDs when it runs. Without a kind, it installs a whole group. */
export interface Installer {
  readonly part: Part;
  readonly group: string;
  readonly kind?: string;
}

/** What must be in the cluster before an object is sent. */
export interface Needs {
  /** Objects that must be in an earlier phase. */
  readonly earlier: readonly Part[];
  /** Where its kind comes from. `run-time`: one of `earlier` installs the CRD. `unseen`: nothing that is known. */
  readonly kindFrom: "cluster" | "bundle" | "run-time" | "unseen";
  /** The Deployments behind the webhooks that must admit it. */
  readonly admitters: readonly Part[];
}

/** What admission looks up when a Pod is created. A workload's controller tries again, but kubectl does not. */
const POD_REFERENCES = {
  serviceAccountName: "ServiceAccount",
  priorityClassName: "PriorityClass.scheduling.k8s.io",
  runtimeClassName: "RuntimeClass.node.k8s.io",
};
const WEBHOOK_KINDS = ["Mutating", "Validating"].map(
  (kind) => `${kind}WebhookConfiguration.admissionregistration.k8s.io`,
);

export function needsIn(
  parts: readonly Part[],
  installers: readonly Installer[],
  isInstalled: (groupKind: string) => boolean,
): (part: Part) => Needs {
  const byKind = grouped(parts, ({ header }) => header.groupKind);
  const ofKind = (groupKind: string): Part[] => byKind.get(groupKind) ?? [];
  const byName = grouped(parts, ({ header }) => `${header.groupKind} ${header.name}`);
  const defined = new Set(
    ofKind(CRD).map(({ value }) =>
      groupKindOf(stringAt(value, "spec", "group") ?? "", stringAt(value, "spec", "names", "kind") ?? ""),
    ),
  );
  const installing = grouped(installers, ({ group, kind = "*" }) => groupKindOf(group, kind));
  const admitters = grouped(admittersOf(ofKind), ({ group }) => group);
  return (part) => {
    const { apiVersion, groupKind } = part.header;
    const { group } = splitApiVersion(apiVersion);
    if (isBuiltinGroup(group)) {
      const earlier = Object.entries(groupKind === "Pod" ? POD_REFERENCES : {}).flatMap(([key, kind]) => {
        const name = stringAt(part.value, "spec", key);
        return (name && byName.get(`${kind} ${name}`)) || [];
      });
      return { earlier, kindFrom: "cluster", admitters: [] };
    }
    const own = { earlier: [], admitters: (admitters.get(group) ?? []).map(({ deployment }) => deployment) };
    if (defined.has(groupKind)) return { ...own, kindFrom: "bundle" };
    if (isInstalled(groupKind)) return { ...own, kindFrom: "cluster" };
    // An installer's own kind cannot come from it.
    const earlier = (installing.get(groupKind) ?? installing.get(groupKindOf(group, "*")) ?? [])
      .map((installer) => installer.part)
      .filter(({ header }) => header.groupKind !== groupKind);
    return { ...own, earlier, kindFrom: earlier.length > 0 ? "run-time" : "unseen" };
  };
}

/** The API groups whose objects are refused until a Deployment of the bundle answers. */
function admittersOf(ofKind: (groupKind: string) => Part[]): { group: string; deployment: Part }[] {
  const webhooks = WEBHOOK_KINDS.flatMap(ofKind).flatMap(({ value }) => listAt(value, "webhooks"));
  return webhooks.flatMap((webhook) => {
    if (stringAt(webhook, "failurePolicy") === "Ignore") return [];
    const target = valueAt(webhook, ["clientConfig", "service"]);
    const isNearby = ({ header: { namespace } }: Part): boolean =>
      !namespace || namespace === child(target, "namespace");
    const service = ofKind("Service").find((part) => part.header.name === child(target, "name") && isNearby(part));
    const deployment = ofKind("Deployment.apps").find((part) => service && isNearby(part) && selects(service, part));
    return listAt(webhook, "rules")
      .filter((rule) => listAt(rule, "operations").some((operation) => operation === "CREATE" || operation === "*"))
      .flatMap((rule) => listAt(rule, "apiGroups"))
      .flatMap((group) => (deployment && typeof group === "string" ? { group, deployment } : []));
  });
}

function selects(service: Part, deployment: Part): boolean {
  const selector = valueAt(service.value, ["spec", "selector"]);
  const labels = valueAt(deployment.value, ["spec", "template", "metadata", "labels"]);
  const pairs = Object.entries(isObject(selector) ? selector : {});
  return pairs.length > 0 && pairs.every(([key, value]) => child(labels, key) === value);
}
