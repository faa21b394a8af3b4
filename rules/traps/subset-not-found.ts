import {
  defineBatchRule,
  defineCollector,
  fieldsAt,
  grouped,
  holdsUnknown,
  isDefinite,
  type Json,
  listed,
  type Member,
  nearest,
  type Path,
  quoted,
} from "../../src/api/index.ts";

const VIRTUAL_SERVICE = "VirtualService.networking.istio.io";
const DESTINATIONS = ["http", "tcp", "tls"].map((sort) => `spec.${sort}[*].route[*].destination`);

const routedSubsets = defineCollector<{ host: string; subset: string; path: Path }[], Json>({
  id: "routed-subsets",
  kinds: [VIRTUAL_SERVICE],
  collect: (service) =>
    [...DESTINATIONS, "spec.http[*].mirror"]
      .flatMap((path) => fieldsAt(path, service))
      .flatMap((destination) => {
        const [host, subset] = [destination.get("host").value, destination.get("subset")];
        const name = subset.value;
        return typeof host === "string" && typeof name === "string" ? [{ host, subset: name, path: subset.path }] : [];
      }),
});

/** With no `host`, it may be for any. */
const definedSubsets = defineCollector<{ host?: string; subsets: string[] }, Json>({
  id: "defined-subsets",
  kinds: ["DestinationRule.networking.istio.io"],
  collect(rule) {
    const host = rule.get("spec").get("host").value;
    const subsets = fieldsAt("spec.subsets[*].name", rule).map(({ raw }) => String(raw));
    return {
      host: typeof host !== "string" || host.includes("*") || holdsUnknown(subsets) ? undefined : host,
      subsets,
    };
  },
});

/** A short name is of the object's own namespace. */
function fullHost(host: string, { header: { namespace } }: Member): string {
  return host.includes(".") ? host : `${host}.${isDefinite(namespace) ? namespace : ""}.svc.cluster.local`;
}

export default defineBatchRule({
  id: "subset-not-found",
  outcome: "breaks",
  severity: "warning",
  summary: "A VirtualService routes to a subset that the DestinationRules of its host do not define.",
  why: "Istio has no upstream for such a subset, and answers its requests with 503.",
  cure: "Use the `name` of one of the DestinationRule's `subsets`, or add the subset.",
  source: "https://istio.io/latest/docs/reference/config/analysis/ist0101/",
  scope: "cluster",
  kinds: [VIRTUAL_SERVICE],
  collectors: [routedSubsets, definedSubsets],
  check(objects, { report }) {
    // By the Service's name alone, so that a rule whose namespace is not known still excuses.
    const byService = grouped(objects.facts(definedSubsets), ({ fact }) => fact.host?.split(".")[0]);
    const wide = byService.get(undefined) ?? [];
    if (wide.some(({ fact }) => holdsUnknown(fact.subsets))) return;
    for (const { member, fact } of objects.facts(routedSubsets)) {
      for (const { host, subset, path } of member.batch.incomplete ? [] : fact) {
        const rules = byService.get(host.split(".")[0]) ?? [];
        const rule = rules.find((one) => fullHost(one.fact.host ?? "", one.member) === fullHost(host, member));
        if (!rule || [...rules, ...wide].some((one) => one.fact.subsets.includes(subset))) continue;
        const { subsets } = rule.fact;
        const has = subsets.length > 0 ? `, only ${listed(subsets.slice(0, 5).map(quoted), "and")}` : "";
        report({
          at: member.at(...path),
          message: `${quoted(host)} has no subset ${quoted(subset)}${has}`,
          effect: "requests for it get a 503",
          suggestion: nearest(subset, subsets),
          related: [{ at: rule.member.at("spec", "subsets"), label: "its DestinationRule" }],
        });
      }
    }
  },
});
