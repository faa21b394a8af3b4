import type { NodeSelectorTerm, Pod, PodSpec } from "../../schemas/types.d.ts";
import { child, type Difference, type Field, holdsUnknown, identityOf, isObject, listAt } from "../../src/api/index.ts";
import { type Changes, isUnder } from "./changes.ts";

const JUDGED_APART = [
  "activeDeadlineSeconds",
  "tolerations",
  "schedulingGates",
  "containers.*.image",
  "initContainers.*.image",
];
/** Admission fills these in where they are left out, so a first value may be the one that the Pod has. */
const FILLED_IN = ["serviceAccountName", "nodeName", "priority", "preemptionPolicy", "priorityClassName", "overhead"];
const FROZEN_ANNOTATION = /^container\.apparmor\.security\.beta\.kubernetes\.io\/|^kubernetes\.io\/config\.mirror$/;

export function checkPod(changes: Changes<Pod>): void {
  const { object, old, context } = changes;
  const [spec, was] = [object.at("spec"), old.at("spec")];
  const isGated = !was.at("schedulingGates").empty;
  const isApart = (change: Difference): boolean =>
    JUDGED_APART.some((path) => isUnder(change, `spec.${path}`)) || (isGated && isAboutNodes(change));
  const others = context.differences(spec).filter((change) => !isApart(change));
  const rule = "only the images, `activeDeadlineSeconds` and added `tolerations` can change";
  changes.refuse(others.map(withAdmissionInMind), rule);
  checkDeadline(changes, spec, was);
  checkLists(changes, spec, was);
  if (isGated) checkNarrowing(changes, spec, was);
  const annotations = context.differences(object.at("metadata").at("annotations"));
  changes.refuse(
    annotations.filter(({ path }) => FROZEN_ANNOTATION.test(String(path[2]))),
    "this annotation cannot change",
  );
}

function withAdmissionInMind(change: Difference): Difference {
  const [, key] = change.path;
  const isAnotherAccount = key === "serviceAccountName" && change.after !== "default";
  const mayBeSame = change.before === undefined && FILLED_IN.includes(String(key)) && !isAnotherAccount;
  return mayBeSame && key !== "priorityClassName" ? { ...change, isUnsure: true } : change;
}

function isAboutNodes(change: Difference): boolean {
  if (isUnder(change, "spec.nodeSelector") || isUnder(change, "spec.affinity.nodeAffinity")) return true;
  const keys = [change.before, change.after].flatMap((value) => (isObject(value) ? Object.keys(value) : []));
  return change.path.length === 2 && isUnder(change, "spec.affinity") && keys.join() === "nodeAffinity";
}

function checkDeadline(changes: Changes<Pod>, spec: Field<PodSpec>, was: Field<PodSpec>): void {
  const [now, then] = [spec.at("activeDeadlineSeconds"), was.at("activeDeadlineSeconds")];
  if (then.absent || (now.value !== undefined && then.value !== undefined && now.value <= then.value)) return;
  changes.refuse(changes.context.differences(now), "the deadline can only be set or shortened");
}

function checkLists(changes: Changes<Pod>, spec: Field<PodSpec>, was: Field<PodSpec>): void {
  const [tolerations, gates] = [spec.at("tolerations"), spec.at("schedulingGates")];
  const lasting = ({ raw }: Field<unknown>): string =>
    identityOf(isObject(raw) ? { ...raw, tolerationSeconds: 0 } : raw);
  const kept = new Set(tolerations.items().map(lasting));
  const lost = was
    .at("tolerations")
    .items()
    .filter((toleration) => !kept.has(lasting(toleration)));
  const isUnsure = holdsUnknown([tolerations.raw ?? null, gates.raw ?? null]);
  changes.refuse(
    lost.map(({ raw }) => ({ path: tolerations.path, before: raw, after: undefined, isUnsure })),
    "a toleration cannot be changed or removed",
  );
  const earlier = new Set(listAt(was.raw, "schedulingGates").map((gate) => child(gate, "name")));
  const added = gates.items().filter((gate) => !earlier.has(gate.at("name").raw));
  changes.refuse(
    added.map(({ path, raw }) => ({ path, before: undefined, after: raw, isUnsure })),
    "scheduling gates can only be removed",
  );
}

/** While a Pod waits at a gate, the nodes that it may run on can be narrowed. */
function checkNarrowing(changes: Changes<Pod>, spec: Field<PodSpec>, was: Field<PodSpec>): void {
  changes.frozen(spec.at("nodeSelector"), "but by new entries", ({ before }) => before === undefined);
  const termsOf = (pod: Field<PodSpec>): Field<readonly NodeSelectorTerm[]> =>
    pod.at("affinity").at("nodeAffinity").at("requiredDuringSchedulingIgnoredDuringExecution").at("nodeSelectorTerms");
  const [now, then] = [termsOf(spec).items(), termsOf(was).items()];
  const isExtended = (term: Field<NodeSelectorTerm>, index: number): boolean =>
    ["matchExpressions", "matchFields"].every((key) => {
      const [earlier, later] = [listAt(term.raw, key), listAt(now[index]?.raw, key)];
      return identityOf(later.slice(0, earlier.length)) === identityOf(earlier) && (!term.empty || later.length === 0);
    });
  if (then.length > 0 && (now.length !== then.length || !then.every(isExtended))) {
    changes.frozen(termsOf(spec), "but by new requirements at the end of a term");
  }
}
