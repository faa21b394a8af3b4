import {
  defineBatchRule,
  defineCollector,
  describeObject,
  type Finding,
  type Group,
  holdsUnknown,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  listed,
  type Member,
  quoted,
  type Related,
  stringAt,
} from "../../src/api/index.ts";
import { type Amount, type Amounts, added, amountsOf, exceeds, shown, times } from "./amounts.ts";
import { defaultClassIn } from "./default-class.ts";
import { demands } from "./demands.ts";
import { limitItemsIn, limitRanges } from "./limit-items.ts";
import { byHome, homeOf } from "./namespaces.ts";
import { hasOwnResources } from "./pod-resources.ts";
import { mayBeMutated, refused } from "./pods.ts";
import { type Charge, chargesOf } from "./quota-usage.ts";
import { resourceNames, resourceNamesIn } from "./resource-names.ts";

const quotas = defineCollector<JsonObject, Json>({
  id: "quotas",
  kinds: ["ResourceQuota"],
  collect: (quota) => (isObject(quota.get("spec").raw) ? (quota.get("spec").raw as JsonObject) : undefined),
});

const defaultPriorities = defineCollector<true, Json>({
  id: "default-priorities",
  kinds: ["PriorityClass.scheduling.k8s.io"],
  collect: (priority) => !priority.get("globalDefault").empty || undefined,
});

interface Quota {
  readonly member: Member;
  readonly hard: Amounts;
  /** The amounts of the objects so far that last. */
  used: Amounts;
  readonly users: Charge[];
}

const MOST_USERS_SHOWN = 10;

export default defineBatchRule({
  id: "resource-quota",
  outcome: "breaks",
  summary: "A pod lacks a request or a limit that a ResourceQuota demands, or objects can never fit within the quota.",
  why: "A quota on CPU or memory makes the server refuse each pod with a container that does not state it. It also refuses whatever would pass the quota. A workload is stored, and gets only the pods that fit.",
  cure: "State the amounts or give the namespace a LimitRange with defaults. Ask for less, or raise the quota.",
  source: "https://kubernetes.io/docs/concepts/policy/resource-quotas/",
  scope: "cluster",
  kinds: ["ResourceQuota"],
  collectors: [quotas, demands, limitRanges, resourceNames, defaultPriorities],
  check(objects, { report, sent }) {
    const quotasByHome = byHome(objects.facts(quotas));
    const [itemsFor, nameOf] = [limitItemsIn(objects), resourceNamesIn(objects)];
    const defaultClass = defaultClassIn(objects, { sent });
    const members = objects.members.filter((member) => member.namespaced !== false && quotasByHome.has(homeOf(member)));
    const collected = members.map((member) => ({ member, fact: objects.factOf(member, demands) }));
    for (const [home, residents] of byHome(collected)) {
      const charges = residents.flatMap(({ member, fact }) =>
        chargesOf(member, nameOf(member.header).plural, fact, { items: itemsFor(member), defaultClass }),
      );
      // What is applied is there before a controller makes anything.
      charges.sort((a, b) => Number(a.made !== undefined) - Number(b.made !== undefined));
      for (const { member, fact } of quotasByHome.get(home) ?? []) {
        const quota: Quota = { member, hard: amountsOf(fact.hard, ["spec", "hard"]), used: new Map(), users: [] };
        for (const charge of charges) {
          if (!isInScope(charge, fact, objects)) continue;
          const finding = unstated(charge, quota) ?? tooLarge(charge, quota, objects) ?? overflow(charge, quota);
          if (finding) report(finding);
        }
      }
    }
  },
});

/** False when it is not known. */
function isInScope({ scoped }: Charge, spec: JsonObject, objects: Group): boolean {
  const plain = listAt(spec, "scopes").map((scopeName): Json => ({ scopeName, operator: "Exists" }));
  const requirements = [...plain, ...listAt(spec, "scopeSelector", "matchExpressions")];
  if (holdsUnknown([spec.scopes ?? null, spec.scopeSelector ?? null])) return false;
  return requirements.every((requirement) => {
    const [name = "", operator] = ["scopeName", "operator"].map((key) => stringAt(requirement, key));
    if (scoped?.sort !== (name === "VolumeAttributesClass" ? "claim" : "pod")) return false;
    const value = scoped.scopes.get(name);
    const mayGetDefault = name === "PriorityClass" && objects.facts(defaultPriorities).length > 0;
    if (value === undefined)
      return !scoped.scopes.has(name) && !mayGetDefault && (operator === "NotIn" || operator === "DoesNotExist");
    return (
      operator === "Exists" ||
      (operator !== "DoesNotExist" && listAt(requirement, "values").includes(value) === (operator === "In"))
    );
  });
}

function hardAt({ member }: Quota, { path }: Amount): Related {
  return { at: member.at(...path), label: "the namespace's quota" };
}

/** Of all resources, only CPU and memory must be stated. */
function unstated({ member, made, pod }: Charge, quota: Quota): Finding | undefined {
  if (!pod || hasOwnResources(pod)) return undefined;
  for (const container of pod.containers) {
    const lacking = [...quota.hard].flatMap(([key, hard]) => {
      const [, side = "requests", name] = /^(?:(requests|limits)\.)?(cpu|memory)$/.exec(key) ?? [];
      return name && !container[side === "limits" ? "limits" : "requests"].has(name)
        ? [{ key: `${side}.${name}`, hard }]
        : [];
    });
    const [first] = lacking;
    if (!first) continue;
    const names = listed([...new Set(lacking.map(({ key }) => quoted(key)))], "and");
    return {
      at: member.at(...container.path, "name"),
      message: `the namespace's quota needs ${names} in the \`resources\` of the container ${quoted(container.name)}`,
      help: "state them, or give the namespace a LimitRange with defaults",
      related: [hardAt(quota, first.hard)],
      // A LimitRange that is out of view may supply them.
      ...refused(member, { made, isUnsure: true }),
    };
  }
  return undefined;
}

/** The first resource that the charge takes some of, and whose total is above the quota. */
function excess(
  { usage }: Charge,
  total: Amounts,
  { hard }: Quota,
): { name: string; amount: Amount; bound: Amount } | undefined {
  for (const [name, bound] of hard) {
    const [own, amount] = [usage.get(name), total.get(name)];
    if (own?.nanos && amount && exceeds(amount, bound)) return { name, amount: { ...amount, path: own.path }, bound };
  }
  return undefined;
}

function tooLarge(charge: Charge, quota: Quota, objects: Group): Finding | undefined {
  const { member, made, count, usage } = charge;
  const alone = excess(charge, usage, quota);
  const found = alone ?? excess(charge, times(usage, count), quota);
  if (!found) return undefined;
  const { name, amount, bound } = found;
  const who = !made
    ? `the ${member.header.kind} takes`
    : alone
      ? `each of its ${made} takes`
      : `its ${count} ${made} take`;
  const origin = amount.defaultAt ? [{ at: amount.defaultAt, label: "the default that it gets" }] : [];
  return {
    at: member.at(...amount.path),
    message: `${who} ${shown(amount)} of ${quoted(name)}, and the quota is ${shown(bound)}`,
    related: [hardAt(quota, bound), ...origin],
    ...refused(member, { made, isUnsure: count === 0 || (origin.length > 0 && mayBeMutated(objects)) }),
    ...(!alone && { effect: `the ${member.header.kind} is stored, and gets only the ${made} that fit` }),
  };
}

/** Adds the charge to what is used. Which object is refused depends on the order, so this is only a warning. */
function overflow(charge: Charge, quota: Quota): Finding | undefined {
  const { member, made, count, usage } = charge;
  const isPassing = made === "pods" && member.header.kind.endsWith("Job");
  const total = added(quota.used, times(usage, count));
  const found = count > 0 ? excess(charge, total, quota) : undefined;
  if (!found) {
    if (isPassing) return undefined;
    quota.used = total;
    quota.users.push(charge);
    return undefined;
  }
  const { name, amount, bound } = found;
  const others: Related[] = [];
  for (const user of quota.users) {
    const share = user.usage.get(name);
    if (share?.nanos)
      others.push({ at: user.member.at(...share.path), label: `${describeObject(user.member.header)} takes some` });
    if (others.length === MOST_USERS_SHOWN) break;
  }
  return {
    at: member.at(...amount.path),
    message: `with the other objects of the namespace this takes ${shown(amount)} of ${quoted(name)}, and the quota is ${shown(bound)}`,
    related: [hardAt(quota, bound), ...others],
    ...refused(member, { made, isUnsure: true }),
    effect: "the server refuses whichever comes last",
  };
}
