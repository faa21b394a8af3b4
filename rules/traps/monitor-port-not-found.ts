import {
  defineBatchRule,
  describeObject,
  dnsLabel,
  type Finding,
  isUnknown,
  type Member,
  nearest,
  perObject,
  quoted,
} from "../../src/api/index.ts";
import { LabelIndex, type Labelled } from "./label-index.ts";
import { type Monitor, monitorFacts, SERVICE_MONITOR } from "./monitors.ts";
import { describePorts } from "./port-names.ts";
import { type ServiceFact, serviceFacts } from "./services.ts";

interface Service extends ServiceFact, Labelled {
  readonly member: Member;
}

/** Undefined when some are unknown. */
const portNamesOf = perObject((services: readonly Service[]): ReadonlySet<string | undefined> | undefined => {
  if (services.some(({ ports }) => !ports || ports.some(({ name }) => isUnknown(name)))) return undefined;
  return new Set(services.flatMap(({ ports = [] }) => ports.map(({ name }) => name)));
});

export default defineBatchRule({
  id: "monitor-port-not-found",
  outcome: "breaks",
  summary: "A ServiceMonitor's `port` is a name that none of the Services that it selects has.",
  why: "`port` is the name of a Service's port: not a number, and not the name of a container's port. With any other, Prometheus finds no target and reports no error.",
  cure: "Use the `name` of one of the Service's `ports`.",
  scope: "related",
  kinds: [SERVICE_MONITOR],
  collectors: [monitorFacts, serviceFacts],
  check(objects, { report }) {
    const written = objects.facts(serviceFacts).filter(({ member }) => !member.implied);
    const services = written.map(({ member, fact }) => ({ ...fact, member, namespace: member.header.namespace }));
    const index = new LabelIndex(services);
    for (const { member, fact } of objects.facts(monitorFacts)) {
      const { first, possible, isLocal } = selectedBy(member, fact, index);
      for (const [position, port] of fact.ports.entries()) {
        // The operator uses the name as a pattern, so `http|https` works.
        if (!first || dnsLabel(port) || possible.some((some) => portNamesOf(some)?.has(port) ?? true)) continue;
        report({ ...findingFor(member, position, port, first), severity: isLocal ? "error" : "warning" });
      }
    }
  },
});

function selectedBy(
  { header }: Member,
  { selector, namespaces }: Monitor,
  index: LabelIndex<Service>,
): { first?: Service; possible: readonly (readonly Service[])[]; isLocal: boolean } {
  if (namespaces === "any") {
    return { first: index.certainAnywhere(selector)[0], possible: index.possible(undefined, selector), isLocal: false };
  }
  const places = namespaces.length > 0 ? namespaces : [header.namespace];
  return {
    first: places.flatMap((place) => index.certain(place, selector)[0] ?? [])[0],
    possible: places.flatMap((place) => index.possible(place, selector)),
    isLocal: places.length === 1,
  };
}

function findingFor(monitor: Member, position: number, port: string, { member, ports = [] }: Service): Finding {
  const names = ports.flatMap(({ name }) => name || []);
  const has = describePorts(names);
  return {
    at: monitor.at("spec", "endpoints", position, "port"),
    message: `no selected Service has a port named ${quoted(port)}: ${describeObject(member.header)} has ${has}`,
    effect: "Prometheus scrapes nothing for this endpoint",
    help: "use the `name` of one of the Service's `ports`",
    suggestion: ports.find(({ target }) => String(target) === port)?.name ?? nearest(port, names),
    related: [{ at: member.at("spec", "ports"), label: `this Service has ${has}` }],
  };
}
