import { isUnknown, type Member, ONE, roundUp, splitGroupKind } from "../../src/api/index.ts";
import { type Amount, type Amounts, added, amountsOf, whole } from "./amounts.ts";
import type { Claim, Demand } from "./demands.ts";
import { type LimitItem, withDefaults } from "./limit-items.ts";
import { hasOwnResources, type PodResources, readPod, SIDES, totalOf } from "./pod-resources.ts";
import { makesPods, templatePath } from "./pods.ts";

/** The value of each scope that the object is in, and `undefined` for one that it may be in. */
export type Scopes = ReadonlyMap<string, string | undefined>;

/** Objects of one sort that a quota is charged for. */
export interface Charge {
  readonly member: Member;
  /** Set when the member's controller makes them. */
  readonly made?: "pods" | "claims";
  readonly count: number;
  /** For one of them, by the names that a quota's `hard` has. */
  readonly usage: Amounts;
  /** Only a pod and a claim have scopes. */
  readonly scoped?: { readonly sort: "pod" | "claim"; readonly scopes: Scopes };
  readonly pod?: PodResources;
}

const NAME = ["metadata", "name"];
/** These can be counted by their bare names too. */
const OLD_COUNTS =
  /^(?:configmaps|persistentvolumeclaims|pods|replicationcontrollers|resourcequotas|secrets|services)$/;

function counting(resource: string): [string, Amount][] {
  return [`count/${resource}`, ...(OLD_COUNTS.test(resource) ? [resource] : [])].map((name) => [name, whole(1, NAME)]);
}

export function chargesOf(
  member: Member,
  plural: string,
  demand: Demand | undefined,
  { items, defaultClass }: { items: readonly LimitItem[]; defaultClass: string | undefined },
): Charge[] {
  const { groupKind } = member.header;
  const { group } = splitGroupKind(groupKind);
  const isMaker = makesPods(member);
  const charges: Charge[] = [];
  if (groupKind !== "Pod" && groupKind !== "PersistentVolumeClaim") {
    const usage = new Map(counting(group ? `${plural}.${group}` : plural));
    usage.set("services.loadbalancers", whole(demand?.loadBalancers ?? 0, ["spec", "type"]));
    usage.set("services.nodeports", whole(demand?.nodePorts ?? 0, ["spec", "ports"]));
    charges.push({ member, count: 1, usage });
  }
  const count = demand?.count ?? 1;
  for (const claim of demand?.claims ?? []) {
    const scopes = new Map(claim.attributesClass ? [["VolumeAttributesClass", known(claim.attributesClass)]] : []);
    charges.push({
      member,
      made: isMaker ? "claims" : undefined,
      count,
      usage: claimUsage({ ...claim, className: claim.className ?? defaultClass }),
      scoped: { sort: "claim", scopes },
    });
  }
  if (demand?.pod) {
    const pod = withDefaults(readPod(demand.pod, [...templatePath(member), "spec"]), items);
    const scoped = { sort: "pod", scopes: podScopes(pod, demand) } as const;
    charges.push({ member, made: isMaker ? "pods" : undefined, count, usage: podUsage(pod), scoped, pod });
  }
  return charges;
}

const known = (text: string): string | undefined => (isUnknown(text) ? undefined : text);

function claimUsage({ path, requests, className }: Claim): Amounts {
  const usage = new Map(counting("persistentvolumeclaims"));
  const size = amountsOf(requests, [...path, "resources", "requests"]).get("storage");
  const prefixes = className ? ["", `${className}.storageclass.storage.k8s.io/`] : [""];
  for (const prefix of prefixes) {
    usage.set(`${prefix}persistentvolumeclaims`, whole(1, NAME));
    if (size) usage.set(`${prefix}requests.storage`, { ...size, nanos: size.nanos && roundUp(size.nanos, ONE) });
  }
  return usage;
}

function podUsage(pod: PodResources): Amounts {
  const usage = new Map(counting("pods"));
  for (const [name, amount] of added(totalOf(pod, "requests"), pod.overhead)) {
    usage.set(`requests.${name}`, amount);
    if (!name.includes("/")) usage.set(name, amount);
  }
  const limits = totalOf(pod, "limits");
  for (const [name, amount] of added(limits, pod.overhead))
    if (limits.has(name) && /^(?:cpu|memory|ephemeral-storage)$/.test(name)) usage.set(`limits.${name}`, amount);
  return usage;
}

function podScopes(pod: PodResources, { hasDeadline, priorityClass, reachesOtherNamespaces }: Demand): Scopes {
  const scopes = new Map<string, string | undefined>();
  const either = (isSo: boolean | undefined, yes: string, no: string): void => {
    if (isSo === undefined) scopes.set(yes, undefined).set(no, undefined);
    else scopes.set(isSo ? yes : no, "");
  };
  const owners = hasOwnResources(pod) ? [pod.own] : pod.containers;
  const amounts = owners.flatMap((owner) =>
    SIDES.flatMap((side) => ["cpu", "memory"].flatMap((name) => owner[side].get(name) ?? [])),
  );
  const isVague = amounts.some(({ nanos }) => nanos === undefined);
  either(amounts.some(({ nanos }) => nanos) || (isVague ? undefined : false), "NotBestEffort", "BestEffort");
  either(isUnknown(hasDeadline) ? undefined : hasDeadline === true, "Terminating", "NotTerminating");
  if (priorityClass) scopes.set("PriorityClass", known(priorityClass));
  if (reachesOtherNamespaces) scopes.set("CrossNamespacePodAffinity", "");
  return scopes;
}
