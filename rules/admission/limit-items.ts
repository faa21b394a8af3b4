import {
  child,
  defineCollector,
  type Group,
  isUnknown,
  type Json,
  type Location,
  listAt,
  type Member,
  stringAt,
  unknownValue,
} from "../../src/api/index.ts";
import { type Amount, type Amounts, amountsOf } from "./amounts.ts";
import { byHome, homeOf } from "./namespaces.ts";
import type { PodResources, Side } from "./pod-resources.ts";

export const limitRanges = defineCollector<readonly Json[], Json>({
  id: "limit-ranges",
  kinds: ["LimitRange"],
  collect: ({ raw }) => listAt(raw, "spec", "limits"),
});

/** One item of a LimitRange, with the defaults that the server gives it. */
export interface LimitItem {
  readonly range: Member;
  readonly type: string | undefined;
  readonly min: Amounts;
  readonly max: Amounts;
  readonly ratio: Amounts;
  readonly defaults: Readonly<Record<Side, Amounts>>;
}

export function limitItemsIn(objects: Group): (member: Member) => readonly LimitItem[] {
  const items = new Map<string, LimitItem[]>();
  for (const [home, ranges] of byHome(objects.facts(limitRanges))) {
    items.set(
      home,
      ranges.flatMap(({ member, fact }) => fact.map((item, index) => itemOf(member, item, index))),
    );
  }
  return (member) => items.get(homeOf(member)) ?? [];
}

function itemOf(range: Member, item: Json, index: number): LimitItem {
  const read = (key: string): Amounts => amountsOf(child(item, key), ["spec", "limits", index, key]);
  const [min, max] = [read("min"), read("max")];
  const limits = new Map([...max, ...read("default")]);
  const requests = new Map([...min, ...limits, ...read("defaultRequest")]);
  const isVague = ["default", "defaultRequest", "min", "max"].some((key) => isUnknown(child(item, key)));
  const type = isVague ? undefined : stringAt(item, "type");
  return { range, type, min, max, ratio: read("maxLimitRequestRatio"), defaults: { limits, requests } };
}

export function boundAt({ range }: LimitItem, { path }: Amount): Location {
  return range.at(...path);
}

/** The pod once each container has the defaults that it lacks. */
export function withDefaults(pod: PodResources, items: readonly LimitItem[]): PodResources {
  const own = items.filter(({ type }) => type === "Container");
  if (own.length === 0) return pod;
  const defaults = { requests: defaultsOf(own, "requests"), limits: defaultsOf(own, "limits") };
  const containers = pod.containers.map((container) => {
    const filled = (side: Side): Amounts => {
      const given = [...defaults[side]].map(
        ([name, one]) => [name, { ...one, path: [...container.path, "name"] }] as const,
      );
      return new Map([...given, ...container[side]]);
    };
    return { ...container, requests: filled("requests"), limits: filled("limits") };
  });
  return { ...pod, containers };
}

/** The server takes the first LimitRange that it happens to list, so a default on which two disagree is not known. */
function defaultsOf(items: readonly LimitItem[], side: Side): Amounts {
  const defaults = new Map<string, Amount>();
  for (const item of items) {
    for (const [name, amount] of item.defaults[side]) {
      const other = defaults.get(name);
      const isAgreed = !other || other.nanos === amount.nanos;
      const known = isAgreed ? amount : { ...amount, nanos: undefined, text: unknownValue() };
      defaults.set(name, { ...known, defaultAt: boundAt(item, amount) });
    }
  }
  return defaults;
}
