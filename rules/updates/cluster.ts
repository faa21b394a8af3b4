import type { ConfigMap, CustomResourceDefinition, Node, ResourceQuota, ServiceCIDR } from "../../schemas/types.d.ts";
import { type Field, listAt } from "../../src/api/index.ts";
import type { Changes } from "./changes.ts";

/** For a ConfigMap or a Secret. */
export function checkData(changes: Changes<ConfigMap>): void {
  if (changes.old.at("immutable").value !== true) return;
  changes.frozen(changes.object.at("immutable"), "once it is `true`");
  for (const key of ["data", "binaryData"]) changes.frozen(changes.object.get(key), "under `immutable: true`");
}

export function checkQuota(changes: Changes<ResourceQuota>): void {
  const setOf = ({ raw }: Field<ResourceQuota>): string =>
    [...new Set(listAt(raw, "spec", "scopes").map(String))].sort().join();
  if (setOf(changes.object) !== setOf(changes.old)) changes.frozen(changes.object.at("spec").at("scopes"));
}

export function checkNode(changes: Changes<Node>): void {
  const [spec, old] = [changes.object.at("spec"), changes.old.at("spec")];
  changes.frozen(spec.at("externalID"));
  for (const key of ["providerID", "podCIDRs"] as const) {
    if (!old.at(key).absent) changes.frozen(spec.at(key), "once it is set");
  }
}

export function checkServiceCidr(changes: Changes<ServiceCIDR>): void {
  const isSecondFamily = ({ path, before }: { path: readonly unknown[]; before: unknown }): boolean =>
    path[2] === 1 && before === undefined;
  changes.frozen(changes.object.at("spec").at("cidrs"), "but by a second family", isSecondFamily);
}

export function checkCrd(changes: Changes<CustomResourceDefinition>): void {
  const spec = changes.object.at("spec");
  changes.frozen(spec.at("scope"));
  changes.frozen(spec.at("names").at("kind"));
}
