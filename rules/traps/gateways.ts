import {
  child,
  defineCollector,
  holdsUnknown,
  isUnknown,
  type Json,
  labelSelector,
  listAt,
  type Selector,
  stringAt,
  stringsAt,
  valueAt,
} from "../../src/api/index.ts";

export const GATEWAY_GROUP = "gateway.networking.k8s.io";
export const GATEWAY = `Gateway.${GATEWAY_GROUP}`;
export const ROUTES = ["HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"].map(
  (kind) => `${kind}.${GATEWAY_GROUP}`,
);

export interface Listener {
  readonly name?: string;
  readonly port?: string;
  /** Absent when it takes any, or that is not known. */
  readonly hostname?: string;
  readonly kinds?: readonly string[];
  readonly namespaces?: "same" | Selector;
}

export const listenerFacts = defineCollector<Listener[], Json>({
  id: "listeners",
  kinds: [GATEWAY],
  collect({ raw }) {
    const listeners = listAt(raw, "spec", "listeners");
    const isOpen = listeners.some((one) => isUnknown(one) || holdsUnknown([child(one, "name") ?? null]));
    return isOpen ? undefined : listeners.map(listenerOf);
  },
});

function listenerOf(listener: Json): Listener {
  const allowed = child(listener, "allowedRoutes");
  const hostname = stringAt(listener, "hostname");
  const known = {
    name: stringAt(listener, "name"),
    port: String(child(listener, "port")),
    hostname: isUnknown(hostname) ? undefined : hostname,
  };
  if (holdsUnknown(allowed)) return known;
  const kinds = listAt(allowed, "kinds").map((one) => stringAt(one, "kind") ?? "");
  const from = stringAt(allowed, "namespaces", "from") ?? "Same";
  const selector = from === "Selector" ? labelSelector(valueAt(allowed, ["namespaces", "selector"])) : undefined;
  return { ...known, kinds: kinds.length > 0 ? kinds : undefined, namespaces: from === "Same" ? "same" : selector };
}

/** None when a route takes every host, or one is not known. */
export const routeHosts = defineCollector<string[], Json>({
  id: "route-hosts",
  kinds: ROUTES,
  collect({ raw }) {
    const hosts = stringsAt(child(raw, "spec"), "hostnames");
    return hosts.length === 0 || hosts.some(isUnknown) ? undefined : hosts;
  },
});

/** Either may start with `*.`, which stands for one label or more. */
export function hostsMeet(a: string, b: string): boolean {
  const covers = (wide: string, host: string): boolean => wide.startsWith("*.") && host.endsWith(wide.slice(1));
  return a === b || covers(a, b) || covers(b, a);
}
