import { defineBatchRule, isUnknown, type Path, quoted, type Related } from "../../src/api/index.ts";
import { type Amount, amountsOf, exceeds, MILLI, shown } from "./amounts.ts";
import { type Claim, demands } from "./demands.ts";
import { boundAt, type LimitItem, limitItemsIn, limitRanges, withDefaults } from "./limit-items.ts";
import { type PodResources, type Requirements, readPod, sumOf, totalOf } from "./pod-resources.ts";
import { makesPods, mayBeMutated, refused, templatePath } from "./pods.ts";

interface Breach {
  readonly path: Path;
  readonly message: string;
  readonly related: readonly Related[];
  /** It rests on an amount that is not written. */
  readonly isUnwritten: boolean;
}

export default defineBatchRule({
  id: "limit-range",
  outcome: "breaks",
  summary: "A pod or a claim is outside a LimitRange of its namespace, or its request is above the default limit.",
  why: "The server refuses such a Pod or claim. A workload is stored, and its controller then cannot create them. A `max` is also the default limit, and a `min` the default request.",
  cure: "Set the requests and limits within the range, or widen it.",
  source: "https://kubernetes.io/docs/concepts/policy/limit-range/",
  scope: "cluster",
  kinds: ["LimitRange"],
  collectors: [limitRanges, demands],
  check(objects, { report }) {
    const itemsFor = limitItemsIn(objects);
    for (const { member, fact } of objects.facts(demands)) {
      const items = itemsFor(member);
      if (items.length === 0) continue;
      const send = (breaches: readonly Breach[], made: "pods" | "claims"): void => {
        for (const { path, message, related, isUnwritten } of breaches) {
          const isUnsure = fact.count === 0 || (isUnwritten && mayBeMutated(objects));
          report({
            at: member.at(...path),
            message,
            related,
            ...refused(member, { made: makesPods(member) ? made : undefined, isUnsure }),
          });
        }
      };
      for (const claim of fact.claims ?? []) send(claimBreaches(claim, items), "claims");
      // An item that is not known may supply any default.
      if (!fact.pod || items.some(({ type }) => type === undefined || isUnknown(type))) continue;
      send(podBreaches(withDefaults(readPod(fact.pod, [...templatePath(member), "spec"]), items), items), "pods");
    }
  },
});

function breach(amount: Amount, message: string, ...related: Related[]): Breach {
  const { path, defaultAt } = amount;
  const origin = defaultAt ? [{ at: defaultAt, label: "the default that it gets" }] : [];
  return { path, message, related: [...related, ...origin], isUnwritten: defaultAt !== undefined };
}

/** The server validates the pod once it has its defaults, and only then holds it to the bounds. */
function podBreaches(pod: PodResources, items: readonly LimitItem[]): Breach[] {
  const invalid = invalidDefaults(pod);
  if (invalid.length > 0) return invalid;
  return items.flatMap((item) => {
    if (item.type === "Container")
      return pod.containers.flatMap((one) =>
        outOfBounds(one, `the container ${quoted(one.name)}`, [...one.path, "name"], item),
      );
    if (item.type !== "Pod") return [];
    return outOfBounds(
      { requests: totalOf(pod, "requests"), limits: totalOf(pod, "limits") },
      "the pod",
      pod.path,
      item,
    );
  });
}

function invalidDefaults({ containers, own }: PodResources): Breach[] {
  const breaches: Breach[] = [];
  const compare = (
    low: Amount | undefined,
    high: Amount | undefined,
    words: (low: string, high: string) => string,
  ): void => {
    const defaultAt = low?.defaultAt ?? high?.defaultAt;
    if (!low || !high || !defaultAt || !exceeds(low, high)) return;
    const written = low.defaultAt ? high : low;
    breaches.push(breach({ ...written, defaultAt }, words(shown(low), shown(high))));
  };
  for (const { requests, limits } of containers) {
    for (const [name, limit] of limits) {
      const request = requests.get(name);
      compare(request, limit, (low, high) => `the ${name} request of ${low} is above the default limit of ${high}`);
      // What cannot be overcommitted must be asked for in full.
      if (/^hugepages-|\//.test(name))
        compare(limit, request, (low, high) => `the ${name} request of ${high} must equal the default limit of ${low}`);
      compare(
        limit,
        own.limits.get(name),
        (low, high) => `the default ${name} limit of ${low} is above the pod's own ${high}`,
      );
    }
  }
  for (const [name, sum] of sumOf(containers, "requests"))
    compare(
      sum,
      own.requests.get(name),
      (low, high) => `with their defaults the containers request ${low} of ${name}, above the pod's own ${high}`,
    );
  return breaches;
}

function outOfBounds({ requests, limits }: Requirements, who: string, path: Path, item: LimitItem): Breach[] {
  const breaches: Breach[] = [];
  const each = (
    bounds: LimitItem["min"],
    word: string,
    judge: (request?: Amount, limit?: Amount, bound?: Amount) => Judged,
  ): void => {
    for (const [name, bound] of bounds) {
      const found = bound.nanos === undefined ? undefined : judge(requests.get(name), limits.get(name), bound);
      if (!found) continue;
      const [side, amount] = found;
      const related = { at: boundAt(item, bound), label: `the namespace's ${word}` };
      const rule = `the ${word} is ${shown(bound)}`;
      if (amount)
        breaches.push(breach(amount, `${who} has a ${name} ${side} of ${shown(amount)}, and ${rule}`, related));
      else
        breaches.push({
          path,
          message: `${who} has no ${name} ${side}, and ${rule}`,
          related: [related],
          isUnwritten: true,
        });
    }
  };
  each(item.min, "minimum", (request, limit, min) => {
    if (!request || exceeds(min, request)) return ["request", request];
    return exceeds(min, limit) ? ["limit", limit] : undefined;
  });
  each(item.max, "maximum", (request, limit, max) => {
    if (!limit || exceeds(limit, max)) return ["limit", limit];
    return exceeds(request, max) ? ["request", request] : undefined;
  });
  each(item.ratio, "largest ratio of limit to request", (request, limit, ratio) => {
    if (!request || request.nanos === 0n) return ["request", request];
    if (!limit || limit.nanos === 0n) return ["limit", limit];
    if (!request.nanos || !limit.nanos) return undefined;
    // The server divides in floating point, so a ratio that is just at the bound can be above it.
    return (Number(limit.nanos / MILLI) / Number(request.nanos / MILLI)) * 1000 > Number((ratio?.nanos ?? 0n) / MILLI)
      ? ["limit", limit]
      : undefined;
  });
  return breaches;
}

/** The side that is at fault, and its amount if it has one. */
type Judged = readonly ["request" | "limit", Amount | undefined] | undefined;

function claimBreaches({ path, requests }: Claim, items: readonly LimitItem[]): Breach[] {
  const size = amountsOf(requests, [...path, "resources", "requests"]).get("storage");
  return items.flatMap((item) => {
    const [min, max] = [item.min.get("storage"), item.max.get("storage")];
    const [bound, word] = exceeds(min, size) ? [min, "minimum"] : exceeds(size, max) ? [max, "maximum"] : [];
    if (item.type !== "PersistentVolumeClaim" || !size || !bound) return [];
    const message = `the claim is for ${shown(size)}, and the ${word} is ${shown(bound)}`;
    return breach(size, message, { at: boundAt(item, bound), label: `the namespace's ${word}` });
  });
}
