import { addTo, memoised, nearest, once, words } from "../../src/api/index.ts";
import { APPLIER_KEYS } from "./applier-keys.ts";
import { type Family, type ValueCheck } from "./family.ts";
import { INGRESS_KEYS } from "./ingress-keys.ts";
import { KUBERNETES_KEYS } from "./kubernetes-keys.ts";
import { OPERATOR_KEYS } from "./operator-keys.ts";

export interface KnownKey {
  readonly reader: string;
  /** Absent when it may be either. */
  readonly place?: "labels" | "annotations";
  readonly isOnPods: boolean;
  readonly check?: ValueCheck;
}

const families = once(() => [...KUBERNETES_KEYS, ...APPLIER_KEYS, ...INGRESS_KEYS, ...OPERATOR_KEYS]);
const byDomain = once(() => new Map(families().flatMap((family) => family.domains.map((domain) => [domain, family]))));
const namesOf = memoised(({ annotations, labels, either }: Family) => [annotations, labels, either].flatMap(words));

const domainsByName = once(() => {
  const index = new Map<string, string[]>();
  for (const [domain, family] of byDomain()) for (const name of namesOf(family)) addTo(index, name, domain);
  return index;
});

function split(key: string): { domain: string; name: string; family?: Family } {
  const slash = key.indexOf("/");
  const [domain, name] = [key.slice(0, Math.max(slash, 0)), key.slice(slash + 1)];
  const family = byDomain().get(domain);
  return { domain, name: family?.ignoresCase ? name.toLowerCase() : name, family };
}

export const knownKey = memoised((key: string): KnownKey | undefined => {
  const { name, family } = split(key);
  if (!family || !namesOf(family).includes(name)) return undefined;
  const holds = (list: string | undefined): boolean => words(list).includes(name);
  return {
    reader: family.reader,
    place: holds(family.labels) ? "labels" : holds(family.annotations) ? "annotations" : undefined,
    isOnPods: holds(family.onPods),
    check: Object.entries(family.values ?? {}).find(([names]) => holds(names))?.[1],
  };
});

/** The well-known key that this one is a slip for: in its name or in its domain, but not in both. */
export const keyMeantBy = memoised((key: string): string | undefined => {
  const { domain, name, family } = split(key);
  if (!domain) return undefined;
  if (family) {
    // `port_2` is numbered on purpose, for a reader that is set up to look for it.
    const isKnown = [name, name.replace(/[-_.]\d+$/, "")].some((one) => namesOf(family).includes(one));
    const meant = family.isOpen || isKnown ? undefined : nearest(name, namesOf(family));
    return meant && `${domain}/${meant}`;
  }
  const candidates = domainsByName().get(name) ?? [];
  const meant = nearest(domain, candidates) ?? candidates.find((candidate) => isGarbled(domain, candidate));
  return meant && `${meant}/${name}`;
});

/** Its parts are in another order, some are left out, or it has `k8s` for `kubernetes`. */
function isGarbled(domain: string, candidate: string): boolean {
  // Anyone may have an `app`, and a label that is only a convention works under any name.
  if (/^(?:app|node|service|topology|resource|config|backup|kubernetes|secret|autoscaling)\./.test(candidate))
    return false;
  const [written = [], real = []] = [domain, candidate].map((text) => text.replace("k8s", "kubernetes").split("."));
  return written.length > 1 && written.includes(real[0] ?? "") && written.every((part) => real.includes(part));
}
