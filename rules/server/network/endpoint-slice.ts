import type { Endpoint, EndpointSlice } from "../../../schemas/types.d.ts";
import {
  Checks,
  defineRule,
  dnsLabel,
  dnsSubdomain,
  type Field,
  type Format,
  formatIp,
  labelValue,
  parseIp,
  qualifiedName,
  quoted,
} from "../../../src/api/index.ts";
import { PROTOCOLS, reachableIp } from "./addresses.ts";

export default defineRule<EndpointSlice>({
  id: "invalid-endpoint-slice",
  outcome: "rejected",
  summary: "An EndpointSlice fails the API server's validation.",
  why: "Every address must be of the slice's `addressType` and reachable, and no two ports may share a name.",
  source: "https://kubernetes.io/docs/concepts/services-networking/endpoint-slices/",
  kinds: ["EndpointSlice.discovery.k8s.io"],
  check(slice, context) {
    const check = new Checks(context);
    const type = slice.at("addressType");
    check.requiredOneOf(type, ["IPv4", "IPv6", "FQDN"]);
    check.maxItems(slice.at("endpoints"), 1000);
    const format = addressFormat(type.value, check);
    for (const endpoint of slice.at("endpoints").items()) checkEndpoint(endpoint, format, check);

    const ports = slice.at("ports").items();
    check.maxItems(slice.at("ports"), 20000);
    for (const port of ports) {
      check.formatIfSet(port.at("name"), dnsLabel);
      check.oneOf(port.at("protocol"), PROTOCOLS);
      check.format(port.at("appProtocol"), qualifiedName);
    }
    check.unique(ports.map((port) => port.at("name").or("")));
  },
});

function checkEndpoint(endpoint: Field<Endpoint>, format: Format, check: Checks): void {
  check.required(endpoint.at("addresses"));
  check.maxItems(endpoint.at("addresses"), 100);
  for (const address of endpoint.at("addresses").items()) check.format(address, format);
  check.format(endpoint.at("hostname"), dnsLabel);
  check.format(endpoint.at("nodeName"), dnsSubdomain);
  const hints = endpoint.at("hints");
  checkHints(hints.at("forZones"), labelValue, check);
  checkHints(hints.at("forNodes"), dnsSubdomain, check);
}

function checkHints(hints: Field<readonly { readonly name?: string }[]>, format: Format, check: Checks): void {
  const names = hints.items().map((hint) => hint.at("name").or(""));
  check.maxItems(hints, 8);
  for (const name of names) check.format(name, format);
  check.unique(names);
}

function addressFormat(type: string | undefined, check: Checks): Format {
  if (type === "FQDN") return domainName;
  if (type !== "IPv4" && type !== "IPv6") return () => undefined;
  return (text) => {
    const address = parseIp(text, "loose");
    if (!address || `IPv${address.family}` !== type) return `must be an ${type} address, as \`addressType\` says`;
    const canonical = type === "IPv6" && check.since("1.33") ? formatIp(address) : text;
    return canonical === text ? reachableIp(text, check.context.minor) : `must be spelled ${quoted(canonical)}`;
  };
}

const domainName: Format = (text) => {
  const name = text.replace(/\.$/, "");
  const labels = name.split(".");
  if (labels.some((label) => label.length > 63)) return "may have at most 63 characters between two dots";
  return dnsSubdomain(name) ?? (labels.length < 2 ? "must be a full domain name, with a dot in it" : undefined);
};
