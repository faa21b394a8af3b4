import type {
  HTTPIngressPath,
  Ingress,
  IngressBackend,
  IngressRule,
  TypedLocalObjectReference,
} from "../../../schemas/types.d.ts";
import {
  Checks,
  defineRule,
  dnsSubdomain,
  type Field,
  type Format,
  parseIp,
  pathSegment,
  portName,
  quoted,
  serviceName,
} from "../../../src/api/index.ts";

export default defineRule<Ingress>({
  id: "invalid-ingress",
  outcome: "rejected",
  summary: "An Ingress fails the API server's validation.",
  why: "Hosts must be DNS names, and each path needs a `pathType` and a backend with one port.",
  source: "https://kubernetes.io/docs/concepts/services-networking/ingress/",
  kinds: ["Ingress.networking.k8s.io"],
  check(ingress, context) {
    const check = new Checks(context);
    const spec = ingress.at("spec");
    if (spec.at("defaultBackend").absent) check.required(spec.at("rules"), "unless there is a `defaultBackend`");
    else checkBackend(spec.at("defaultBackend"), check);
    for (const rule of spec.at("rules").items()) checkRule(rule, check);
    for (const tls of spec.at("tls").items()) {
      for (const host of tls.at("hosts").items()) check.format(host, hostPattern);
      check.formatIfSet(tls.at("secretName"), dnsSubdomain);
    }
    checkClassName(ingress, check);
  },
});

const hostPattern: Format = (text) => {
  if (!text.includes("*")) return dnsSubdomain(text);
  if (text.lastIndexOf("*") > 0 || !text.startsWith("*."))
    return "may have `*` only as its first part, as in `*.example.com`";
  return dnsSubdomain(`a${text.slice(1)}`);
};

const ruleHost: Format = (text) => {
  if (text === "*") return "is not allowed: a rule without `host` matches every host";
  return parseIp(text, "loose") ? "must be a DNS name: an IP address is not allowed" : hostPattern(text);
};

const absolutePath: Format = (text) => (text.startsWith("/") ? undefined : "must start with `/`");

const plainPath: Format = (text) => {
  const [part] = /\/\/|%2f|\/\.\.?(?:\/|$)/i.exec(text) ?? [];
  return part ? `must not hold ${quoted(part)} unless \`pathType\` is \`ImplementationSpecific\`` : absolutePath(text);
};

function checkClassName(ingress: Field<Ingress>, check: Checks): void {
  const name = ingress.at("spec").at("ingressClassName");
  const annotation = ingress.at("metadata").at("annotations").get<string>("kubernetes.io/ingress.class");
  check.format(name, dnsSubdomain);
  if (!name.present || !annotation.present || name.value === annotation.value) return;
  const related = [{ at: name.location, label: "differs from this" }];
  check.invalid(annotation, "`kubernetes.io/ingress.class` must equal `ingressClassName`, or be removed", { related });
}

function checkRule(rule: Field<IngressRule>, check: Checks): void {
  check.formatIfSet(rule.at("host"), ruleHost);
  if (!rule.at("http").present) return;
  const paths = rule.at("http").at("paths");
  check.required(paths);
  for (const path of paths.items()) checkPath(path, check);
}

function checkPath(path: Field<HTTPIngressPath>, check: Checks): void {
  const type = path.at("pathType");
  check.requiredOneOf(type, ["Exact", "Prefix", "ImplementationSpecific"]);
  if (type.value === "Exact" || type.value === "Prefix") check.requiredFormat(path.at("path"), plainPath);
  else check.formatIfSet(path.at("path"), absolutePath);
  check.given(path.at("backend"));
  checkBackend(path.at("backend"), check);
}

function checkBackend(backend: Field<IngressBackend>, check: Checks): void {
  if (!backend.present) return;
  const service = backend.at("service");
  if (backend.at("resource").absent) check.given(service, "unless the backend is a `resource`");
  check.atMostOne(backend, ["service", "resource"]);
  checkTypedReference(backend.at("resource"), check);
  if (!service.present) return;
  const port = service.at("port");
  check.requiredFormat(service.at("name"), serviceName);
  if (port.at("name").empty) check.required(port.at("number"), "unless the port has a `name`");
  if (port.at("number").filled) check.unset(port.at("name"), "together with `number`");
  if (port.at("number").empty) check.formatIfSet(port.at("name"), portName);
  if (port.at("number").filled) check.range(port.at("number"), 1, 65535);
}

export function checkTypedReference(reference: Field<TypedLocalObjectReference>, check: Checks): void {
  if (!reference.present) return;
  check.format(reference.at("apiGroup"), dnsSubdomain);
  check.requiredFormat(reference.at("kind"), pathSegment);
  check.requiredFormat(reference.at("name"), pathSegment);
}
