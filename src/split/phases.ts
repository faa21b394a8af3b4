import { UsageError } from "../base/errors.ts";
import { CRD, describeObject } from "../model/object.ts";
import type { Part } from "./bundle.ts";
import type { Needs } from "./needs.ts";

interface Phase {
  readonly role: "definitions" | "resources";
  /** In the order in which they were written. */
  readonly parts: readonly Part[];
  /** The Deployments that must be available before it is sent. */
  readonly admitters: readonly Part[];
}

/** CRDs and Namespaces come first. Every other object comes as early as it can, since an installer may need it. */
export function phasesOf(parts: readonly Part[], needsOf: (part: Part) => Needs): Phase[] {
  const definitions = parts.filter(({ header }) => header.groupKind === CRD || header.groupKind === "Namespace");
  const phases: Phase[] = definitions.length > 0 ? [{ role: "definitions", parts: definitions, admitters: [] }] : [];
  const sent = new Set(definitions);
  const available = new Set<Part>();
  const isReady = (part: Part): boolean => {
    const { earlier, admitters } = needsOf(part);
    return earlier.every((other) => sent.has(other)) && admitters.every((other) => available.has(other));
  };
  for (let left = parts.filter((part) => !sent.has(part)); left[0]; left = left.filter((part) => !sent.has(part))) {
    const admitters: Part[] = [];
    // One webhook at a time, as written: a later operator often starts only with a Certificate that an earlier one admits.
    const wanted = new Set(left.flatMap((part) => needsOf(part).admitters));
    const waiting = parts.filter((part) => wanted.has(part) && sent.has(part) && !available.has(part));
    let ready = left.filter(isReady);
    for (const deployment of waiting) {
      if (ready.length > 0) break;
      admitters.push(deployment);
      available.add(deployment);
      ready = left.filter(isReady);
    }
    if (ready.length === 0) {
      const { where, header } = left[0];
      throw new UsageError(`${where}: ${describeObject(header)} waits for objects that install each other's CRDs`);
    }
    phases.push({ role: "resources", parts: ready, admitters });
    for (const part of ready) sent.add(part);
  }
  return phases;
}
