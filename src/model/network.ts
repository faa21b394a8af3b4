import type { Format } from "./names.ts";

export interface Address {
  readonly family: 4 | 6;
  /** The 32 or 128 bits, as one number. */
  readonly bits: bigint;
}

export interface Network {
  /** As written: the bits after the prefix need not be 0. */
  readonly address: Address;
  readonly prefix: number;
}

/**
 * `loose` is how built-in kinds read their older fields: leading zeros pass, and `::ffff:192.0.2.1` is an IPv4
 * address. `strict` refuses both, as newer fields and CEL do. Neither takes a zone (`fe80::1%eth0`).
 */
type Strictness = "loose" | "strict";

const MAPPED_IPV4 = 0xffffn;

export function parseIp(text: string, strictness: Strictness): Address | undefined {
  const address = parseAsWritten(text, strictness);
  if (!address || !isMapped(address)) return address;
  return strictness === "loose" ? unmapped(address) : undefined;
}

export function parseCidr(text: string, strictness: Strictness): Network | undefined {
  const slash = text.indexOf("/");
  const address = slash < 0 ? undefined : parseAsWritten(text.slice(0, slash), strictness);
  const prefix = address && parseDecimal(text.slice(slash + 1), widthOf(address), strictness);
  if (!address || prefix === undefined) return undefined;
  if (!isMapped(address)) return { address, prefix };
  if (strictness === "strict") return undefined;
  return prefix >= 96 ? { address: unmapped(address), prefix: prefix - 96 } : { address, prefix };
}

/** The network with the bits after its prefix cleared. */
export function masked({ address, prefix }: Network): Network {
  const rest = BigInt(widthOf(address) - prefix);
  return { address: { family: address.family, bits: (address.bits >> rest) << rest }, prefix };
}

export function containsAddress({ address, prefix }: Network, other: Address): boolean {
  const rest = BigInt(widthOf(address) - prefix);
  return address.family === other.family && address.bits >> rest === other.bits >> rest;
}

/** The canonical spelling: for IPv6 that of RFC 5952. */
export function formatIp({ family, bits }: Address): string {
  if (family === 4) return [24n, 16n, 8n, 0n].map((shift) => (bits >> shift) & 0xffn).join(".");
  const groups = Array.from({ length: 8 }, (_, i) => ((bits >> BigInt(112 - 16 * i)) & 0xffffn).toString(16));
  const text = `:${groups.join(":")}:`;
  const longest = (text.match(/(?::0){2,}:/g) ?? []).reduce((a, b) => (b.length > a.length ? b : a), "");
  return (longest ? text.replace(longest, "::") : text).replace(/^:(?!:)|(?<!:):$/g, "");
}

/** What an address is reserved for, as Go's `netip` tells them apart. */
export type AddressScope = "unspecified" | "loopback" | "link-local" | "link-local-multicast" | "multicast" | "global";

export function scopeOf({ family, bits }: Address): AddressScope {
  if (bits === 0n) return "unspecified";
  if (family === 4) {
    if (bits >> 24n === 127n) return "loopback";
    if (bits >> 16n === 0xa9fen) return "link-local";
    if (bits >> 8n === 0xe00000n) return "link-local-multicast";
    return bits >> 28n === 0xen ? "multicast" : "global";
  }
  if (bits === 1n) return "loopback";
  if (bits >> 118n === 0x3fan) return "link-local";
  if (((bits >> 112n) & 0xff0fn) === 0xff02n) return "link-local-multicast";
  return bits >> 120n === 0xffn ? "multicast" : "global";
}

const STRICT_SINCE = 36;
const AMBIGUOUS = "must have no leading zeros, and be no IPv4 address in IPv6 form, since Kubernetes 1.36";

/** An address in one of the older fields, which were read loosely before 1.36. */
export const ipAddress: Format = (text, minor = 0) => {
  if (!parseIp(text, "loose")) return "must be an IP address, such as `192.0.2.1` or `2001:db8::1`";
  return minor >= STRICT_SINCE && !parseIp(text, "strict") ? AMBIGUOUS : undefined;
};

/** A range in one of those fields. */
export const cidr: Format = (text, minor = 0) => {
  if (!parseCidr(text, "loose")) return "must be an address and a prefix length, such as `192.0.2.0/24`";
  const network = parseCidr(text, "strict");
  if (minor < STRICT_SINCE || !network) return minor < STRICT_SINCE ? undefined : AMBIGUOUS;
  const { address, prefix } = masked(network);
  if (address.bits === network.address.bits) return undefined;
  return `must have no bits set after its prefix since Kubernetes 1.36, as in \`${formatIp(address)}/${prefix}\``;
};

function widthOf({ family }: Address): number {
  return family === 4 ? 32 : 128;
}

function isMapped({ family, bits }: Address): boolean {
  return family === 6 && bits >> 32n === MAPPED_IPV4;
}

function unmapped({ bits }: Address): Address {
  return { family: 4, bits: bits & 0xffffffffn };
}

function parseAsWritten(text: string, strictness: Strictness): Address | undefined {
  const family = text.includes(":") ? 6 : 4;
  const bits = family === 6 ? parseIpv6(text, strictness) : parseIpv4(text, strictness);
  return bits === undefined ? undefined : { family, bits };
}

function parseDecimal(text: string, most: number, strictness: Strictness): number | undefined {
  const form = strictness === "loose" ? /^\d+$/ : /^(?:0|[1-9]\d*)$/;
  return form.test(text) && Number(text) <= most ? Number(text) : undefined;
}

function parseIpv4(text: string, strictness: Strictness): bigint | undefined {
  const parts = text.split(".");
  if (parts.length !== 4) return undefined;
  let bits = 0;
  for (const part of parts) {
    const byte = parseDecimal(part, 255, strictness);
    if (byte === undefined) return undefined;
    bits = bits * 256 + byte;
  }
  return BigInt(bits);
}

function parseIpv6(text: string, strictness: Strictness): bigint | undefined {
  const halves = withoutDottedEnd(text, strictness)?.split("::");
  if (!halves || halves.length > 2) return undefined;
  const [before = [], after = []] = halves.map((half) => (half === "" ? [] : half.split(":")));
  const missing = 8 - before.length - after.length;
  if (halves.length === 2 ? missing < 1 : missing !== 0) return undefined;
  const form = strictness === "loose" ? /^0*[\da-f]{1,4}$/i : /^[\da-f]{1,4}$/i;
  const groups = [...before, ...Array<string>(missing).fill("0"), ...after];
  if (!groups.every((group) => form.test(group))) return undefined;
  return groups.reduce((bits, group) => (bits << 16n) | BigInt(`0x${group}`), 0n);
}

/** Rewrites the IPv4 address that may end an IPv6 one as two groups. */
function withoutDottedEnd(text: string, strictness: Strictness): string | undefined {
  const last = text.lastIndexOf(":") + 1;
  if (!text.includes(".", last)) return text;
  const bits = parseIpv4(text.slice(last), strictness);
  if (bits === undefined) return undefined;
  return `${text.slice(0, last)}${(bits >> 16n).toString(16)}:${(bits & 0xffffn).toString(16)}`;
}
