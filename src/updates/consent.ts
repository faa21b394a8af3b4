import { globPattern } from "../base/glob.ts";
import type { Header } from "../model/object.ts";
import { asWritten } from "../model/unknown.ts";

function nameOf({ kind, namespace, name }: Header): string {
  return asWritten([kind, namespace, name].filter(Boolean).join("/"));
}

/** Whether the user has said that an object may be deleted: as `Kind/namespace/name`, in which `*` stands for anything. */
export function isConsented(header: Header, allowed: readonly string[]): boolean {
  const name = nameOf(header).toLowerCase();
  return allowed.some((entry) => entry.toLowerCase() === name || globPattern(entry.toLowerCase(), ".*").test(name));
}

export function consentTo(header: Header): string {
  return `if you mean it, add \`${nameOf(header)}\` to \`allowDeletion\` in .kubevet.yaml, or give it to --allow-deletion`;
}
