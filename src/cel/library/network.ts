import { quoted } from "../../base/text.ts";
import {
  type Address,
  containsAddress,
  formatIp,
  masked,
  type Network,
  parseCidr,
  parseIp,
  scopeOf,
} from "../../model/network.ts";
import { fail } from "../failure.ts";
import { Tagged } from "../values.ts";
import { textOf } from "./conversions.ts";
import type { Definition } from "./overload.ts";

type Ip = Tagged<Address>;
type Cidr = Tagged<Network>;

const BROADCAST = "255.255.255.255";

export function networkFunctions(): Definition[] {
  const containsIp = (outer: Cidr, inner: Ip): boolean => containsAddress(outer.data, inner.data);
  return [
    ["isIP(string): bool", (text: string) => parseIp(text, "strict") !== undefined],
    ["ip(string): IP", readIp],
    ["ip.isCanonical(string): bool", (text: string) => readIp(text).identity === text],
    ["string(IP): string", textOf],
    ["IP.family(): int", ({ data }: Ip) => BigInt(data.family)],
    ["IP.isUnspecified(): bool", ({ data }: Ip) => scopeOf(data) === "unspecified"],
    ["IP.isLoopback(): bool", ({ data }: Ip) => scopeOf(data) === "loopback"],
    ["IP.isLinkLocalMulticast(): bool", ({ data }: Ip) => scopeOf(data) === "link-local-multicast"],
    ["IP.isLinkLocalUnicast(): bool", ({ data }: Ip) => scopeOf(data) === "link-local"],
    ["IP.isGlobalUnicast(): bool", ({ data, identity }: Ip) => scopeOf(data) === "global" && identity !== BROADCAST],
    ["isCIDR(string): bool", (text: string) => parseCidr(text, "strict") !== undefined],
    ["cidr(string): CIDR", readCidr],
    ["string(CIDR): string", textOf],
    ["CIDR.containsIP(IP): bool", containsIp],
    ["CIDR.containsIP(string): bool", (outer: Cidr, text: string) => containsIp(outer, readIp(text))],
    // Before 1.33 a range contains only those that start where it does.
    ...containsCidr((outer, inner) => formatIp(masked(outer).address) === formatIp(inner.address)),
    ["CIDR.ip(): IP", ({ data }: Cidr) => ip(data.address)],
    ["CIDR.masked(): CIDR", ({ data }: Cidr) => cidr(masked(data))],
    ["CIDR.prefixLength(): int", ({ data }: Cidr) => BigInt(data.prefix)],
  ];
}

export function mendedNetworkFunctions(): Definition[] {
  return containsCidr((outer, inner) => containsAddress(outer, inner.address));
}

function containsCidr(overlap: (outer: Network, inner: Network) => boolean): Definition[] {
  const contains = ({ data: outer }: Cidr, { data: inner }: Cidr): boolean =>
    outer.prefix <= inner.prefix && overlap(outer, inner);
  return [
    ["CIDR.containsCIDR(CIDR): bool", contains],
    ["CIDR.containsCIDR(string): bool", (outer: Cidr, text: string) => contains(outer, readCidr(text))],
  ];
}

function ip(address: Address): Ip {
  return new Tagged("IP", address, formatIp(address));
}

function cidr(network: Network): Cidr {
  return new Tagged("CIDR", network, `${formatIp(network.address)}/${network.prefix}`);
}

function readIp(text: string): Ip {
  return ip(parseIp(text, "strict") ?? fail(`${quoted(text)} is no IP address`));
}

function readCidr(text: string): Cidr {
  return cidr(parseCidr(text, "strict") ?? fail(`${quoted(text)} is no CIDR`));
}
