import type { NodeSelectorTerm, Pod, PodSpec } from "../../schemas/types.d.ts";
import { child, type Difference, type Field, holdsUnknown, identityOf, isObject, listAt } from "../../src/api/index.ts";
import { type Changes, isUnder, unlessItIs } from "./changes.ts";

const JUDGED_APART = [
  "activeDeadlineSeconds",
  "tolerations",
  "schedulingGates",
  "containers.*.image",
  "initContainers.*.image",
];
/** Admission fills these in where they are left out, so a first value may be the one that the Pod has. */
const FILLED_IN = ["serviceAccountName", "nodeName", "priority", "preemptionPolicy", "overhead"];
const USUALLY_GIVEN: readonly unknown[] = ["default", 0, "PreemptLowerPriority"];
const FROZEN_ANNOTATION = /^container\.apparmor\.security\.beta\.kubernetes\.io\/|^kubernetes\.io\/config\.mirror$/;

export function checkPod(changes: Changes<Pod>): void {
  const { object, old, context } = changes;
  const [spec, was] = [object.at("spec"), old.at("spec")];
  const isGated = !was.at("schedulingGates").empty;
  const isApart = (change: Difference): boolean =>
    JUDGED_APART.some((path) => isUnder(change, `spec.${path}`)) ||
    isDropped(change, "spec", context.minor) ||
    (isGated && isAboutNodes(change, "spec"));
  const others = context.differences(spec).filter((change) => !isApart(change));
  const rule = "only the images, `activeDeadlineSeconds` and added `tolerations` can change";
  const certain = others.filter((change) => !isFilledIn(change));
  const unusual = others.filter(({ after }) => !USUALLY_GIVEN.includes(after));
  if (certain.length > 0) changes.refuse(certain, rule);
  else if (unusual.length > 0) changes.refuse(unusual, rule, unlessItIs("what the Pod was given"));
  else
    changes.refuse(
      others.map((change) => ({ ...change, isUnsure: true })),
      rule,
    );
  checkDeadline(changes, spec, was);
  checkLists(changes, spec, was);
  if (isGated) checkNarrowing(changes, spec, was);
  const annotations = context.differences(object.at("metadata").at("annotations"));
  changes.refuse(
    annotations.filter(({ path }) => FROZEN_ANNOTATION.test(String(path[2]))),
    "this annotation cannot change",
  );
}

function isFilledIn({ path, before, after }: Difference): boolean {
  const key = String(path[1]);
  return before === undefined && FILLED_IN.includes(key) && (key !== "serviceAccountName" || after === "default");
}

/** `spec` is the path of a pod's spec. */
export function isAboutNodes(change: Difference, spec: string): boolean {
  if (isUnder(change, `${spec}.nodeSelector`) || isUnder(change, `${spec}.affinity.nodeAffinity`)) return true;
  const keys = [change.before, change.after].flatMap((value) => (isObject(value) ? Object.keys(value) : []));
  return change.path.join(".") === `${spec}.affinity` && keys.every((key) => key === "nodeAffinity");
}

/** Until its feature gate is on, the server drops the `restartPolicy` of a container that is no init container. */
export function isDropped(change: Difference, spec: string, minor: number): boolean {
  return minor < 35 && isUnder(change, `${spec}.containers.*.restartPolicy`);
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
