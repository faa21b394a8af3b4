import {
  defineBatchRule,
  describeObject,
  type Finding,
  type Group,
  isDefinite,
  isInReach,
  type Link,
  meets,
  namespaceLabels,
  namespacesIn,
  perObject,
  quoted,
  referencesIn,
} from "../../src/api/index.ts";
import { hostsMeet, type Listener, listenerFacts, ROUTES, routeHosts } from "./gateways.ts";

const knownNamespaces = perObject(namespacesIn);

type Refusal = Pick<Finding, "message" | "help" | "severity"> & { readonly field: string };

export default defineBatchRule({
  id: "route-not-allowed",
  outcome: "breaks",
  summary: "No listener of a route's Gateway takes it: not from its namespace, of its kind, or for its hosts.",
  why: "A listener takes routes only from the Gateway's own namespace unless `allowedRoutes` says otherwise, and only for hosts that fit its own. Any other route is stored, and serves nothing.",
  cure: "Widen the listener's `allowedRoutes`, label the namespace, or name another listener.",
  source: "https://gateway-api.sigs.k8s.io/reference/spec/#allowedroutes",
  scope: "cluster",
  kinds: ROUTES,
  collectors: [listenerFacts, routeHosts, namespaceLabels],
  check(objects, { report }) {
    const references = referencesIn(objects);
    for (const link of references.linksBy("gateway-api/parent-not-found")) {
      const targets = link.isGuess ? [] : references.targetsOf(link);
      const [gateway, another] = targets;
      if (!gateway || another || gateway.isMade || !isInReach(link, gateway)) continue;
      const listeners = [...(objects.factOf(gateway.member, listenerFacts) ?? []).entries()].filter(([, listener]) =>
        (link.needs ?? []).every(({ part, value }) => value === (part === "port" ? listener.port : listener.name)),
      );
      const refusals = listeners.map(([, listener]) => refusalOf(listener, link, gateway.namespace, objects));
      const [first] = refusals;
      if (!first || refusals.includes(undefined)) continue;
      const { field, message, help } = first;
      report({
        at: link.from.at(...link.path),
        message: `${describeObject(gateway.member.header)} ${message}`,
        effect: "the route attaches to nothing, and gets no traffic",
        help,
        severity: refusals.some((refusal) => refusal?.severity) ? "warning" : "error",
        related: [{ at: gateway.member.at("spec", "listeners", listeners[0]?.[0] ?? 0, field), label: "the listener" }],
      });
    }
  },
});

function refusalOf(listener: Listener, { from }: Link, home: string | undefined, objects: Group): Refusal | undefined {
  const { namespaces, kinds, hostname } = listener;
  const { namespace, kind } = from.header;
  const field = "allowedRoutes";
  if (kinds && !kinds.includes(kind))
    return { field, message: `takes no ${kind}`, help: "add the kind to `allowedRoutes`" };
  if (namespaces === "same" && isDefinite(namespace) && isDefinite(home) && namespace !== home) {
    const help = "set the listener's `allowedRoutes.namespaces.from` to `All` or `Selector`";
    return { field, message: `takes routes from its own namespace only, and this is in ${quoted(namespace)}`, help };
  }
  const labels = knownNamespaces(objects)(namespace)?.labels;
  const unmet = labels && namespaces !== "same" && namespaces?.find((wanted) => meets(labels, wanted) === false);
  if (unmet) {
    const message = `selects namespaces by the label ${quoted(unmet.key)}, and ${quoted(namespace ?? "")} does not fit`;
    // People and policies label namespaces too.
    return { field, message, help: "label the Namespace", severity: "warning" };
  }
  const hosts = objects.factOf(from, routeHosts);
  if (!hostname || !hosts || hosts.some((host) => hostsMeet(host, hostname))) return undefined;
  const message = `listens for ${quoted(hostname)}, which none of this route's hostnames fits`;
  return { field: "hostname", message, help: "correct the hostname, or name another listener" };
}
