import { addTo, grouped } from "../../base/indexing.ts";
import { isUnknown } from "../../model/unknown.ts";
import type { Reach, Reached } from "./reach.ts";
import type { Sent } from "./side.ts";

/** One object of a cluster, before and after. */
export interface Pair {
  readonly before: Sent;
  readonly after: Sent;
  readonly causes: readonly string[];
}

/** An object that has left its unit. */
export interface Departure {
  readonly before: Sent;
  readonly from: Reached;
  /** Where it is now, when another unit has taken it over. */
  readonly successor?: Sent;
}

/** Pairs the objects of the units that a change reaches by cluster and identity, whatever file or unit they are in. */
export function pairObjects({ before, after, units }: Reach): { pairs: Pair[]; departures: Departure[] } {
  const pairs: Pair[] = [];
  const left: Departure[] = [];
  const arrivals = new Map<string, { sent: Sent; causes: readonly string[] }[]>();
  for (const reached of units) {
    if ((reached.before && before.isBroken(reached.before)) || (reached.after && after.isBroken(reached.after)))
      continue;
    const { causes } = reached;
    const then =
      reached.before && !before.isAside(reached.before) ? before.sentBy(reached.before) : new Map<string, Sent>();
    const now = reached.after ? after.sentBy(reached.after) : new Map<string, Sent>();
    const isSameCluster = reached.before?.cluster === reached.after?.cluster;
    for (const [identity, sent] of now) {
      const earlier = isSameCluster ? then.get(identity) : undefined;
      if (earlier) pairs.push({ before: earlier, after: sent, causes });
      else addTo(arrivals, identity, { sent, causes });
    }
    for (const [identity, sent] of then) {
      if (!isSameCluster || !now.has(identity)) left.push({ before: sent, from: reached });
    }
  }

  const rivals = grouped(left, (departure) => departure.before.identity);
  const departures = left.map((departure): Departure => {
    const { unit, identity, header } = departure.before;
    const all = [header.name, header.namespace].some(isUnknown) ? [] : (arrivals.get(identity) ?? []);
    const inCluster = all.filter(({ sent }) => sent.unit.cluster === unit.cluster);
    // With no root, a cluster is named for a folder, and so moves with its files.
    const hasMoved = (sent: Sent): boolean =>
      !departure.from.after &&
      !sent.unit.id.includes(" > ") &&
      !unit.id.includes(" > ") &&
      rivals.get(identity)?.length === 1;
    const [arrival, other] = inCluster.length > 0 ? inCluster : all.filter(({ sent }) => hasMoved(sent));
    if (arrival && !other) {
      pairs.push({
        before: departure.before,
        after: arrival.sent,
        causes: [...departure.from.causes, ...arrival.causes],
      });
    }
    return { ...departure, successor: arrival?.sent };
  });
  return { pairs, departures };
}
