import { dnsLabel, dnsSubdomain } from "../model/names.ts";
import type { KindName } from "../model/schema.ts";

/** Whether a CRD could define this kind. Only such names go into a path or a URL, so none can lead elsewhere. */
export function isCustomName({ group, version, kind }: KindName): boolean {
  return /^[A-Za-z][-A-Za-z0-9]{0,62}$/.test(kind) && !dnsLabel(version) && !dnsSubdomain(group);
}

/** `cert-manager.io/v1/Certificate`: how the lock and messages name one version of a kind. */
export function keyOf({ group, version, kind }: KindName): string {
  return `${group}/${version}/${kind}`;
}

export function nameOfKey(key: string): KindName {
  const [group = "", version = "", ...kind] = key.split("/");
  return { group, version, kind: kind.join("/") };
}

/** The file for a kind, relative to a folder of schemas. */
export function fileOfKey(key: string): string {
  const { group, version, kind } = nameOfKey(key);
  return `${group}/${kind}_${version}.json`;
}
