import type { Ingress } from "../../schemas/types.d.ts";
import {
  APPLICATION,
  defineRule,
  finalText,
  HELM_RELEASE,
  quoted,
  stringify,
  suggesting,
} from "../../src/api/index.ts";

const PLAIN_PATH = /^\/[\w./-]*$/;
const INSTALLERS = ["ConfigMap", HELM_RELEASE, APPLICATION];

export default defineRule<Ingress>({
  id: "nginx-path-type",
  outcome: "rejected",
  // The controller's version and settings are out of view.
  severity: "warning",
  summary: "An Ingress for ingress-nginx has a regular expression in a `Prefix` or `Exact` path.",
  why: "Since 1.12 its webhook takes only letters, digits, `.`, `_`, `-` and `/` in such a path, unless `strict-validate-path-type` is turned off.",
  cure: "Use `pathType: ImplementationSpecific`.",
  source: "https://github.com/kubernetes/ingress-nginx/blob/main/internal/ingress/inspector/inspector.go",
  kinds: ["Ingress.networking.k8s.io"],
  check(ingress, { literal, lookUp, report }) {
    const annotations = ingress.at("metadata").at("annotations").value ?? {};
    const className = ingress.at("spec").at("ingressClassName").value ?? annotations["kubernetes.io/ingress.class"];
    const hasOwnKeys = Object.keys(annotations).some((key) => key.startsWith("nginx.ingress.kubernetes.io/"));
    // F5's controller has that class's name too, and others read these annotations.
    const isOthers = /traefik|haproxy|alb|gce|kong|cilium|istio|openshift|contour/.test(className ?? "");
    const isF5 = Object.keys(annotations).some((key) => /^nginx\.(?:org|com)\//.test(key));
    if (isOthers || isF5 || (!hasOwnKeys && !className?.includes("nginx"))) return;
    const isTurnedOff = (): boolean =>
      INSTALLERS.some((kind) => lookUp(kind).some((one) => /strict-validate-path-type\W+false/.test(stringify(one))));
    for (const rule of ingress.at("spec").at("rules").items()) {
      for (const entry of rule.at("http").at("paths").items()) {
        const [path, type] = [finalText(entry.at("path")), entry.at("pathType")];
        if (!path?.startsWith("/") || PLAIN_PATH.test(path) || !/^(?:Prefix|Exact)$/.test(type.value ?? "")) continue;
        if (isTurnedOff()) return;
        report({
          at: type.location,
          message: `ingress-nginx does not take ${quoted(path)} as a path of type ${quoted(type.value ?? "")}`,
          effect: "its webhook refuses the Ingress",
          // The server by itself stores it.
          ...(literal && { outcome: "breaks", severity: "warning" }),
          ...suggesting(type, "ImplementationSpecific"),
        });
      }
    }
  },
});
