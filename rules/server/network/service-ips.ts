import type { ServiceSpec } from "../../../schemas/types.d.ts";
import { type Checks, type Field, type Format, ipAddress, nameOf, parseIp, quoted } from "../../../src/api/index.ts";
import { checkOnePerFamily } from "./addresses.ts";

const FAMILIES = ["IPv4", "IPv6"];

const familyOf = (text: string): number | undefined => parseIp(text, "loose")?.family;

const clusterIp: Format = (text, minor) => {
  if (text === "None") return undefined;
  return familyOf(text) ? ipAddress(text, minor) : "must be an IP address or `None`";
};

/** Whether an address is free and in range, or a family is configured, depends on the cluster and is not judged. */
export function checkClusterIps(spec: Field<ServiceSpec>, type: string | undefined, check: Checks): void {
  const first = spec.at("clusterIP");
  if (type === "ExternalName") {
    const when = "when `type` is `ExternalName`";
    for (const key of ["clusterIP", "clusterIPs", "ipFamilies"] as const) check.unset(spec.at(key), when);
    check.forbidden(spec.at("ipFamilyPolicy"), when);
    return;
  }
  if (first.value?.toLowerCase() === "none") check.oneOf(first, ["None"], "for a headless Service");
  check.formatIfSet(first, clusterIp);
  if (first.value === "None" && (type === "NodePort" || type === "LoadBalancer")) {
    check.invalid(first, `\`clusterIP\` must not be \`None\` when \`type\` is ${quoted(type)}`);
  }
  if (spec.at("clusterIPs").filled) checkAddressList(spec, check);
  checkFamilies(spec, check);
  checkFamilyPolicy(spec, check);
}

function checkAddressList(spec: Field<ServiceSpec>, check: Checks): void {
  const first = spec.at("clusterIP");
  const [head, ...rest] = spec.at("clusterIPs").items();
  check.required(first, "when `clusterIPs` is set, and must equal its first item");
  if (head && first.filled && head.value !== first.value)
    check.invalid(head, `${nameOf(head)} must equal \`clusterIP\``);
  for (const address of rest) {
    if (head?.value === "None" || address.value === "None")
      check.invalid(address, "`None` must be the only item of `clusterIPs`");
    check.format(address, clusterIp);
  }
  checkOnePerFamily(spec.at("clusterIPs"), familyOf, check);
}

function checkFamilies(spec: Field<ServiceSpec>, check: Checks): void {
  const families = spec.at("ipFamilies").items();
  if (families.length === 0) return;
  const addresses = [spec.at("clusterIP"), ...spec.at("clusterIPs").items().slice(1)];
  check.unique(families);
  for (const [index, family] of families.entries()) {
    check.oneOf(family, FAMILIES);
    const address = addresses[index]?.value ?? "";
    const actual = familyOf(address);
    if (actual && family.value !== `IPv${actual}`) {
      check.invalid(
        family,
        `${nameOf(family)} must be \`IPv${actual}\`, the family of the cluster IP ${quoted(address)}`,
      );
    }
  }
}

function checkFamilyPolicy(spec: Field<ServiceSpec>, check: Checks): void {
  const policy = spec.at("ipFamilyPolicy");
  check.oneOf(policy, ["SingleStack", "PreferDualStack", "RequireDualStack"]);
  const twice = [spec.at("ipFamilies"), spec.at("clusterIPs")].find((list) => list.value?.length === 2);
  if (!twice) return;
  // Only a headless Service without a selector is dual-stack by default.
  const first = spec.at("clusterIP");
  const dualByDefault = (first.value === "None" || first.unknown) && !spec.at("selector").filled;
  if (policy.value === "SingleStack" || (policy.absent && !dualByDefault)) {
    check.invalid(
      policy,
      `\`ipFamilyPolicy\` must be \`PreferDualStack\` or \`RequireDualStack\` when ${nameOf(twice)} has two items`,
    );
  }
}
