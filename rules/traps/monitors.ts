import {
  child,
  defineCollector,
  holdsUnknown,
  type Json,
  labelSelector,
  listAt,
  type Selector,
  stringAt,
} from "../../src/api/index.ts";

export const SERVICE_MONITOR = "ServiceMonitor.monitoring.coreos.com";
export const POD_MONITOR = "PodMonitor.monitoring.coreos.com";

export interface Monitor {
  readonly selector: Selector;
  /** None: its own. */
  readonly namespaces: readonly string[] | "any";
  /** Each endpoint's port name, or "". */
  readonly ports: readonly string[];
}

export const monitorFacts = defineCollector<Monitor, Json>({
  id: "monitors",
  kinds: [SERVICE_MONITOR, POD_MONITOR],
  collect(monitor) {
    const spec = monitor.get("spec").raw;
    const selector = labelSelector(child(spec, "selector"));
    const scope = child(spec, "namespaceSelector");
    // A monitor that selects everything is not about the objects that happen to be beside it.
    if (!selector?.some(({ negated }) => !negated) || holdsUnknown(scope)) return undefined;
    return {
      selector,
      namespaces: child(scope, "any") === true ? "any" : listAt(scope, "matchNames").map(String),
      ports: listAt(spec, "endpoints").map((endpoint) => stringAt(endpoint, "port") ?? ""),
    };
  },
});
