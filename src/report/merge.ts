import type { Unit } from "../model/unit.ts";
import { placeKey, type Traced } from "./trace.ts";

const MOST_RELATED = 10;
const RANKS = { error: 2, warning: 1, info: 0 };

/** What the rules found in one unit, or across a cluster. */
export interface Found {
  readonly findings: readonly Traced[];
  readonly unit?: Pick<Unit, "id" | "label">;
}

interface Fault {
  finding: Traced;
  related: Map<string, NonNullable<Traced["related"]>[number]> | undefined;
  readonly unit: Found["unit"];
  count: number;
}

/**
 * Says each fault once: a base is built as often as it has overlays. One that only some of a file's units have names
 * the first of them.
 */
export function mergeFindings(all: Iterable<Found>, countUnitsOf: (file: string) => number): Traced[] {
  const faults = new Map<string, Fault>();
  for (const { findings, unit } of all) {
    for (const finding of findings) {
      const key = identityOf(finding, unit === undefined);
      const known = faults.get(key);
      if (known) join(known, finding);
      else faults.set(key, { finding, related: undefined, unit, count: 1 });
    }
  }
  return Array.from(faults.values(), ({ finding, related, unit, count }) => {
    const whole = related ? { ...finding, related: [...related.values()] } : finding;
    return unit && finding.isOfOverlay && count < countUnitsOf(finding.at.object.file) ? asBuiltBy(whole, unit) : whole;
  });
}

/** Overlays rename objects, and so reword what is said of two of them. The places say whether it is the same fault. */
function identityOf({ rule, at, related, message }: Traced, isAcross: boolean): string {
  const other = isAcross ? related?.[0]?.at : undefined;
  return `${rule} ${placeKey(at)} ${other ? placeKey(other) : message}`;
}

function join(fault: Fault, finding: Traced): void {
  fault.count++;
  fault.related ??= finding.related && new Map(fault.finding.related?.map((other) => [placeKey(other.at), other]));
  for (const other of finding.related ?? []) {
    const key = placeKey(other.at);
    if (fault.related && fault.related.size < MOST_RELATED && !fault.related.has(key)) fault.related.set(key, other);
  }
  const worst = RANKS[finding.severity] > RANKS[fault.finding.severity] ? finding : fault.finding;
  const isUnfixable = worst.fix && !(finding.fix && fault.finding.fix);
  fault.finding = isUnfixable ? { ...worst, fix: undefined } : worst;
}

function asBuiltBy(finding: Traced, { label }: NonNullable<Found["unit"]>): Traced {
  return { ...finding, message: `${finding.message} (as built by ${label})` };
}
