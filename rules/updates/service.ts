import type { Service, ServiceSpec } from "../../schemas/types.d.ts";
import {
  ALLOCATED,
  type Difference,
  FIRST_FAMILY,
  type Field,
  hasClusterIp,
  hasHealthCheck,
  isBalanced,
  isObject,
  isUnknown,
} from "../../src/api/index.ts";
import { type Changes, unlessItIs } from "./changes.ts";

export function checkService(changes: Changes<Service>): void {
  const [spec, old] = [changes.object.at("spec"), changes.old.at("spec")];
  const [now, then] = [spec.raw, old.raw];
  if (!isObject(now) || !isObject(then) || isUnknown(now.type) || isUnknown(then.type)) return;
  if (isBalanced(now) && isBalanced(then)) changes.frozen(spec.at("loadBalancerClass"));
  if (hasHealthCheck(now) && hasHealthCheck(then)) keepsAllocated(changes, spec.at("healthCheckNodePort"), "port");
  if (!hasClusterIp(now) || !hasClusterIp(then)) return;
  if (keepsAllocated(changes, spec.at("clusterIP"), "address")) checkFamilies(changes, spec, old);
}

/** True when the field stays as it is. */
function keepsAllocated(changes: Changes<Service>, field: Field<unknown>, what: string): boolean {
  const found = changes.context.differences(field);
  const [{ before, after } = { before: undefined, after: undefined }] = found;
  const rule = `the ${what} cannot change`;
  if (before !== ALLOCATED || isUnknown(after)) changes.refuse(found, rule);
  else if (after === "None") changes.refuse([{ path: field.path, before, after }], rule);
  else changes.refuse(found, rule, unlessItIs(`the ${what} that the Service already has`));
  return found.length === 0;
}

function checkFamilies(changes: Changes<Service>, spec: Field<ServiceSpec>, old: Field<ServiceSpec>): void {
  const isHeadless = spec.at("clusterIP").value === "None";
  for (const key of ["clusterIPs", "ipFamilies"] as const) {
    const [now, then] = [spec.at(key).items(), old.at(key).items()];
    const policy = spec.at("ipFamilyPolicy");
    if (now.length === 1 && then.length === 2 && policy.value !== "SingleStack" && !policy.unknown) {
      const whole = { path: spec.at(key).path, before: old.at(key).raw, after: spec.at(key).raw };
      changes.refuse([whole], "the second family can only go together with `ipFamilyPolicy: SingleStack`");
      return;
    }
  }
  if (isHeadless) return;
  const [second, earlier] = [spec, old].map((one) => one.at("clusterIPs").items()[1]);
  if (second && earlier) keepsAllocated(changes, second, "address");
  const [family] = spec.at("ipFamilies").items();
  const found: Difference[] = family ? changes.context.differences(family) : [];
  const rule = "the first IP family cannot change";
  if (found[0]?.before !== FIRST_FAMILY) changes.refuse(found, rule);
  // Nearly every cluster has IPv4 first.
  else if (family?.value === "IPv6") changes.refuse(found, rule, unlessItIs("the cluster's first family"));
}
