import {
  type Collected,
  defineBatchRule,
  describeObject,
  type Finding,
  type Group,
  isDefinite,
  type Location,
  type Member,
  meets,
  perObject,
  quoted,
  unseenIn,
} from "../../src/api/index.ts";
import { indexBy } from "./indexes.ts";
import { LabelIndex, type Labelled } from "./label-index.ts";
import { type Monitor, monitorFacts, POD_MONITOR, SERVICE_MONITOR } from "./monitors.ts";
import { placeKey } from "./namespaces.ts";
import { labelsAt, podFacts, podsOf } from "./pods.ts";
import { serviceFacts } from "./services.ts";

interface Scraped extends Labelled {
  readonly member: Member;
  readonly at: Location;
}

interface Indexes {
  readonly byLabel: LabelIndex<Scraped>;
  readonly byName: ReadonlyMap<string, readonly Scraped[]>;
}

function indexesOf(items: readonly Scraped[]): Indexes {
  const byName = indexBy(items, ({ namespace, member }) => placeKey(namespace, member.header.name));
  return { byLabel: new LabelIndex(items), byName };
}

const scrapedIn = perObject((objects: Group) => ({
  Service: indexesOf(
    objects
      .facts(serviceFacts)
      .filter(({ member }) => !member.implied)
      .map(({ member, fact: { labels } }) => {
        return { member, labels, namespace: member.header.namespace, at: member.at("metadata", "labels") };
      }),
  ),
  Pod: indexesOf(podsOf(objects).map((pods) => ({ ...pods, at: labelsAt(pods) }))),
}));

export default defineBatchRule({
  id: "monitor-selects-nothing",
  outcome: "breaks",
  severity: "warning",
  summary: "A ServiceMonitor or a PodMonitor selects nothing, although what it is meant for is in view.",
  why: "A monitor looks in its own namespace unless `namespaceSelector` says otherwise, and a ServiceMonitor goes by the Service's own labels, not by its selector. Prometheus then has no target, and reports no error.",
  cure: "Add a `namespaceSelector`, or give the Service the labels that the monitor selects.",
  source: "https://prometheus-operator.dev/docs/platform/troubleshooting/#troubleshooting-servicemonitor-changes",
  scope: "cluster",
  kinds: [SERVICE_MONITOR, POD_MONITOR],
  collectors: [monitorFacts, serviceFacts, podFacts],
  check(objects, context) {
    const idle: [Collected<Monitor>, "Service" | "Pod"][] = [];
    const scraped = new Set<readonly Scraped[]>();
    for (const monitor of objects.facts(monitorFacts)) {
      const kind = monitor.member.header.groupKind === POD_MONITOR ? "Pod" : "Service";
      const { byLabel } = scrapedIn(objects)[kind];
      const selected = placesOf(monitor).flatMap((place) => byLabel.possible(place, monitor.fact.selector));
      for (const some of selected) scraped.add(some);
      if (selected.every((some) => some.length === 0)) idle.push([monitor, kind]);
    }
    const taken = new Set([...scraped].flat());
    for (const [monitor, kind] of idle) {
      const finding = whyIdle(monitor, scrapedIn(objects)[kind], taken);
      if (!finding) continue;
      // What a chart or an operator makes is labelled with its own name.
      const names = [monitor.member.header.name ?? "", ...monitor.fact.selector.flatMap(({ values = [] }) => values)];
      const mayBeMade = (namespace: string | undefined): boolean =>
        names.some((name) => unseenIn(objects, context).mayMake({ from: monitor.member, kind, name, namespace }));
      if (!placesOf(monitor).some(mayBeMade))
        context.report({ ...finding, effect: "Prometheus scrapes nothing for it" });
    }
  },
});

function placesOf({ member, fact: { namespaces } }: Collected<Monitor>): readonly (string | undefined)[] {
  return namespaces === "any" ? [undefined] : namespaces.length > 0 ? namespaces : [member.header.namespace];
}

function whyIdle(
  monitor: Collected<Monitor>,
  { byLabel, byName }: Indexes,
  taken: ReadonlySet<Scraped>,
): Finding | undefined {
  const { member, fact } = monitor;
  const places = placesOf(monitor);
  const [namesake] = places.flatMap((place) => byName.get(placeKey(place, member.header.name) ?? "") ?? []);
  const unmet = namesake && fact.selector.find((wanted) => meets(namesake.labels, wanted) === false);
  if (namesake && unmet && !taken.has(namesake)) {
    const wanted = quoted(unmet.values ? `${unmet.key}: ${unmet.values.join()}` : unmet.key);
    const { header } = namesake.member;
    return {
      at: member.at("spec", "selector"),
      message: `the selector wants ${wanted}, which ${header.kind === "Service" ? "" : "the pods of "}${describeObject(header)} ${header.kind === "Service" ? "lacks" : "lack"}`,
      help: "select labels that it has, or add these",
      related: [{ at: namesake.at, label: "its labels" }],
    };
  }
  const elsewhere = byLabel.certainAnywhere(fact.selector);
  const [other] = elsewhere;
  if (!other || !isDefinite(other.namespace) || !places.every(isDefinite)) return undefined;
  if (elsewhere.some((one) => one.namespace !== other.namespace || taken.has(one))) return undefined;
  return {
    at: member.at("spec", fact.namespaces.length > 0 ? "namespaceSelector" : "selector"),
    message: `the monitor does not look in ${quoted(other.namespace)}, where ${describeObject(other.member.header)} is`,
    help: `list ${quoted(other.namespace)} in \`namespaceSelector.matchNames\``,
    related: [{ at: other.at, label: "the selector fits these" }],
  };
}
