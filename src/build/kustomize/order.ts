import { once } from "../../base/lazy.ts";
import { nearest } from "../../base/spelling.ts";
import { compareText } from "../../base/text.ts";
import { valueFix } from "../../model/finding.ts";
import type { Gvk, Identity } from "./identity.ts";
import type { Resource } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

type Ranks = ReadonlyMap<string, number>;

const ORDERS = ["fifo", "legacy"];

function ranksOf(first: readonly string[], last: readonly string[]): Ranks {
  return new Map([
    ...first.map((kind, index) => [kind, index - first.length] as const),
    ...last.map((kind, index) => [kind, index + 1] as const),
  ]);
}

const legacyRanks = once(() => {
  const first = `Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy Role
    ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass
    PersistentVolume PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget`;
  return ranksOf(first.split(/\s+/), ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"]);
});

/** A missing part sorts last. */
function typeText({ group, version, kind }: Gvk): string {
  return `${group || "~G"}_${version || "~V"}_${kind || "~K"}`;
}

function nameText({ namespace, name }: Identity): string {
  return `${namespace || "~X"}|${name || "~N"}`;
}

export function compareKinds(a: Gvk, b: Gvk, ranks = legacyRanks()): number {
  if (a.kind === b.kind && a.group === b.group && a.version === b.version) return 0;
  return (ranks.get(a.kind) ?? 0) - (ranks.get(b.kind) ?? 0) || compareText(typeText(a), typeText(b));
}

export function keepsOrder(sortOptions: Setting): boolean {
  return sortOptions.at("order").text === "fifo";
}

/** Only the `sortOptions` of the kustomization that is built count, and not its bases'. */
export function sorted(resources: readonly Resource[], sortOptions: Setting, site: Site): readonly Resource[] {
  const [order, custom] = [sortOptions.at("order"), sortOptions.at("legacySortOptions")];
  if (sortOptions.isSet && !ORDERS.includes(order.text)) {
    const at = order.where();
    const suggestion = nearest(order.text, ORDERS);
    const fix = valueFix(at, suggestion);
    site.fail({ at, message: "`sortOptions.order` must be `fifo` or `legacy`", suggestion, fix });
  }
  if (keepsOrder(sortOptions)) {
    if (custom.isSet) site.fail({ at: custom.where("key"), message: "`legacySortOptions` needs `order: legacy`" });
    return resources;
  }
  const kinds = (key: string): string[] =>
    custom
      .at(key)
      .items()
      .map(({ text }) => text);
  const ranks = custom.isSet ? ranksOf(kinds("orderFirst"), kinds("orderLast")) : legacyRanks();
  return resources.toSorted(({ id: a }, { id: b }) => {
    // Kubernetes' own Namespace goes before a custom resource of that name.
    const isReversed = a.kind === "Namespace" && b.kind === "Namespace" && (!a.group || !b.group);
    return (
      (isReversed ? compareKinds(b, a, ranks) : compareKinds(a, b, ranks)) || compareText(nameText(a), nameText(b))
    );
  });
}
