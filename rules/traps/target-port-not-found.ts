import {
  defineBatchRule,
  describeObject,
  type Finding,
  type Member,
  nearest,
  perObject,
  quoted,
} from "../../src/api/index.ts";
import { isJob, type Pods, podFacts, podIndexOf } from "./pods.ts";
import { describePorts, isPortName } from "./port-names.ts";
import { serviceFacts } from "./services.ts";

// Service meshes add containers with these ports to whole namespaces, with no sign in the manifest.
const MESH_PORTS = new Set(["http-envoy-prom", "linkerd-admin", "linkerd-proxy"]);

const MOST_COMPARED = 200;

const namesOf = perObject(({ ports = [] }: Pods) => ports.flatMap(({ name }) => name ?? []));

/** As `http/TCP`. Undefined when some are unknown. */
const portsOf = perObject((selected: readonly Pods[]): ReadonlySet<string> | undefined => {
  if (selected.some((pods) => !pods.ports)) return undefined;
  return new Set(selected.flatMap((pods) => pods.ports ?? []).map(({ name, protocol }) => `${name}/${protocol}`));
});

/** Injected containers may bring the port, and a Service that selects only Jobs may be meant for pods elsewhere. */
const isCertain = perObject(
  (selected: readonly Pods[]) => !selected.some((pods) => pods.injected) && !selected.every(isJob),
);

export default defineBatchRule({
  id: "target-port-not-found",
  outcome: "breaks",
  summary: "A Service's `targetPort` is a name that none of the pods that it selects has.",
  why: "A named port is looked up in each pod, by name and protocol. A pod without it is no endpoint for that port, so every connection fails.",
  cure: "Use the name of a `containerPort`, or the port's number.",
  scope: "related",
  kinds: ["Service"],
  collectors: [serviceFacts, podFacts],
  check(objects, { report }) {
    for (const { member, fact } of objects.facts(serviceFacts)) {
      const { selector, ports = [] } = fact;
      const { namespace } = member.header;
      for (const [index, { target, protocol }] of ports.entries()) {
        if (!selector || !isPortName(target) || MESH_PORTS.has(target)) continue;
        const pods = podIndexOf(objects);
        const selected = pods.certain(namespace, selector);
        const mayHave = (some: readonly Pods[]): boolean => portsOf(some)?.has(`${target}/${protocol}`) ?? true;
        const [first] = selected;
        if (!first || mayHave(selected) || pods.possible(namespace, selector).some(mayHave)) continue;
        const severity = fact.linked && isCertain(selected) ? "error" : "warning";
        report({ ...findingFor(member, index, target, first), severity });
      }
    }
  },
});

function findingFor(service: Member, index: number, target: string, pods: Pods): Finding {
  const { member, path, ports = [] } = pods;
  const names = namesOf(pods);
  const namesake = ports.find(({ name }) => name === target);
  const has = namesake ? `it only for ${namesake.protocol}` : describePorts(names);
  return {
    at: service.at("spec", "ports", index, "targetPort"),
    message: `no selected pod has the port ${quoted(target)}: ${describeObject(member.header)} has ${has}`,
    effect: "the Service gets no endpoints for this port",
    help: namesake ? "give both ports the same `protocol`" : "use the name of a `containerPort`, or its number",
    suggestion: namesake || names.length > MOST_COMPARED ? undefined : nearest(target, names),
    related: [{ at: member.at(...path, "spec", "containers"), label: `these containers have ${has}` }],
  };
}
