import {
  type AddressScope,
  type Checks,
  type Field,
  type Format,
  ipAddress,
  nameOf,
  parseIp,
  scopeOf,
} from "../../../src/api/index.ts";

export const PROTOCOLS = ["TCP", "UDP", "SCTP"];

const UNREACHABLE: Partial<Record<AddressScope, string>> = {
  unspecified: "names no host",
  loopback: "is a loopback address",
  "link-local": "is a link-local address",
  "link-local-multicast": "is a link-local multicast address",
};

/** An address that traffic can be sent to from any node. */
export const reachableIp: Format = (text, minor) => {
  const address = parseIp(text, "loose");
  const malformed = ipAddress(text, minor);
  if (!address || malformed) return malformed;
  const problem = UNREACHABLE[scopeOf(address)];
  return problem && `${problem}, and must be one that other machines can reach`;
};

/** A list may hold one address or range of each IP family. `familyOf` is undefined for text that is neither. */
export function checkOnePerFamily(
  list: Field<readonly string[]>,
  familyOf: (text: string) => number | undefined,
  check: Checks,
): void {
  const seen = new Set<number>();
  for (const item of list.items()) {
    const family = familyOf(item.value ?? "");
    if (family === undefined) continue;
    if (seen.has(family)) check.invalid(item, `${nameOf(list)} may have only one IPv${family} item`);
    seen.add(family);
  }
}
