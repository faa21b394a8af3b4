import {
  child,
  defineCollector,
  type Group,
  isObject,
  isUnknown,
  type Json,
  type Labels,
  type Location,
  labelsOf,
  listAt,
  type Member,
  type Path,
  perObject,
  podTemplateOf,
  stringAt,
  unknownValue,
  valueAt,
  WORKLOADS,
} from "../../src/api/index.ts";
import { LabelIndex, type Labelled } from "./label-index.ts";

interface ContainerPort {
  readonly name?: string;
  readonly number?: number;
  readonly protocol: string;
}

interface PodFact {
  /** Where the pod template is. */
  readonly path: Path;
  readonly labels: Labels;
  /** Those of the workload itself, which its pods do not get. */
  readonly ownLabels: Labels;
  /** Absent when some cannot be known. */
  readonly ports?: readonly ContainerPort[];
  /** The pods run until they are stopped. */
  readonly lasting: boolean;
  /** The pods ask a webhook for more containers. */
  readonly injected: boolean;
}

export interface Pods extends PodFact, Labelled {
  readonly member: Member;
}

// These keep a pod template where a Deployment does, and often stand in for one.
const CUSTOM_WORKLOADS = [
  "Rollout.argoproj.io",
  "DeploymentConfig.apps.openshift.io",
  "CloneSet.apps.kruise.io",
  "StatefulSet.apps.kruise.io",
];
const INJECTION = /inject|sidecar|dapr\.io\/enabled/;

export const podFacts = defineCollector<PodFact, unknown>({
  id: "pods",
  kinds: [...WORKLOADS, ...CUSTOM_WORKLOADS],
  collect(workload, { implied }) {
    const { raw, path, unknown } = podTemplateOf(workload);
    if (implied || raw === undefined) return undefined;
    const metadata = unknown ? raw : child(raw, "metadata");
    const labels = labelsOf(isUnknown(metadata) ? metadata : child(metadata, "labels"));
    return {
      path,
      labels,
      ownLabels: labelsOf(valueAt(workload.raw, ["metadata", "labels"])),
      ports: unknown ? undefined : portsOf(child(raw, "spec")),
      lasting: (stringAt(raw, "spec", "restartPolicy") || "Always") === "Always",
      injected: asksForInjection(labels) || asksForInjection(child(metadata, "annotations")),
    };
  },
});

function asksForInjection(map: Json | undefined): boolean {
  return isObject(map) && Object.keys(map).some((key) => INJECTION.test(key) && map[key] !== "false");
}

/** An init container's ports count only when it is a sidecar. */
function portsOf(spec: Json | undefined): ContainerPort[] | undefined {
  if (isUnknown(spec) || isUnknown(child(spec, "containers")) || isUnknown(child(spec, "initContainers"))) {
    return undefined;
  }
  // Such a pod is refused, and its ports are beside the point.
  if (listAt(spec, "containers").length === 0) return undefined;
  const sidecars = listAt(spec, "initContainers").filter((item) => isUnknown(item) || child(item, "restartPolicy"));
  const ports: ContainerPort[] = [];
  for (const container of [...listAt(spec, "containers"), ...sidecars]) {
    if (isUnknown(container) || isUnknown(child(container, "ports"))) return undefined;
    for (const port of listAt(container, "ports")) {
      const name = stringAt(port, "name");
      const number = valueAt(port, ["containerPort"]);
      const protocol = stringAt(port, "protocol") || "TCP";
      if (isUnknown(port) || isUnknown(name) || isUnknown(protocol)) return undefined;
      ports.push({ name, number: typeof number === "number" ? number : undefined, protocol });
    }
  }
  return ports;
}

export const POD_NAME_LABEL = "statefulset.kubernetes.io/pod-name";
const JOB_NAME_LABELS = ["job-name", "batch.kubernetes.io/job-name"];
const JOB_LABELS = [
  ...JOB_NAME_LABELS,
  "controller-uid",
  "batch.kubernetes.io/controller-uid",
  "batch.kubernetes.io/job-completion-index",
];

/** The labels that each kind's controller adds to its pods. */
export const ADDED_LABELS: Readonly<Record<string, readonly string[]>> = {
  Deployment: ["pod-template-hash"],
  StatefulSet: ["controller-revision-hash", POD_NAME_LABEL, "apps.kubernetes.io/pod-index"],
  DaemonSet: ["controller-revision-hash", "pod-template-generation"],
  Job: JOB_LABELS,
  CronJob: JOB_LABELS,
  Rollout: ["rollouts-pod-template-hash"],
  DeploymentConfig: ["deployment", "deploymentconfig"],
};

/** A StatefulSet's pods are labelled as one, with `*` for the ordinal. */
function addedLabels({ header: { kind, name } }: Member): Labels {
  const valueOf = (key: string): string => {
    if (name && kind === "Job" && JOB_NAME_LABELS.includes(key)) return name;
    return name && key === POD_NAME_LABEL ? `${name}-*` : unknownValue();
  };
  return Object.fromEntries((ADDED_LABELS[kind] ?? []).map((key) => [key, valueOf(key)]));
}

export const podsOf = perObject((objects: Group): readonly Pods[] =>
  objects.facts(podFacts).map(({ member, fact }) => ({
    ...fact,
    member,
    namespace: member.header.namespace,
    labels: { ...addedLabels(member), ...fact.labels },
  })),
);

export const podIndexOf = perObject((objects: Group) => new LabelIndex(podsOf(objects)));

export function isJob({ member }: Pods): boolean {
  return member.header.kind === "Job" || member.header.kind === "CronJob";
}

export function labelsAt({ member, path }: Pods, ...key: Path): Location {
  return member.at(...path, "metadata", "labels", ...key);
}
