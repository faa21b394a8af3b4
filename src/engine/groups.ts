import type { BatchContext, BatchRule, Collected, Collector, Group, Member } from "../api/batch-rule.ts";
import { grouped } from "../base/indexing.ts";
import type { Path } from "../base/json.ts";
import type { Batch } from "../model/batch.ts";
import { firstFew, type Location, type Reported } from "../model/finding.ts";
import { changedAt } from "../model/patch-marks.ts";
import { internalError } from "./failure.ts";
import { reportedBy } from "./object.ts";
import type { ObjectRecord } from "./results.ts";

export type Scope = BatchRule["scope"] | "both";

class BatchMember implements Member {
  readonly id: Member["id"];
  readonly header: Member["header"];
  readonly namespaced: Member["namespaced"];
  readonly origin: Member["origin"];
  readonly implied: Member["implied"];

  constructor(
    readonly record: ObjectRecord,
    readonly batch: Batch,
    readonly position: number,
  ) {
    this.id = record.id;
    this.header = record.header;
    this.namespaced = record.namespaced;
    this.origin = record.origin;
    this.implied = record.implied;
  }

  at(...path: Path): Location {
    const at = { object: this.id, path: this.implied?.at ?? path };
    return this.record.marks ? { ...at, ...changedAt(this.record.marks, at.path) } : at;
  }
}

class MemberGroup implements Group {
  private byKind?: Map<string, Member[]>;
  private byCollector?: Map<Collector, readonly Collected<unknown>[]>;

  constructor(readonly members: readonly BatchMember[]) {}

  ofKind(groupKind: string): readonly Member[] {
    // Most groups are one file with one object.
    if (this.members.length === 1) return this.members[0]?.header.groupKind === groupKind ? this.members : [];
    this.byKind ??= grouped(this.members, ({ header }) => header.groupKind);
    return this.byKind.get(groupKind) ?? [];
  }

  facts<F>(collector: Collector<F>): readonly Collected<F>[] {
    this.byCollector ??= new Map();
    const known = this.byCollector.get(collector);
    if (known) return known as readonly Collected<F>[];
    const collected: Collected<F>[] = [];
    for (const member of this.members) {
      const fact = this.factOf(member, collector);
      if (fact !== undefined) collected.push({ member, fact });
    }
    this.byCollector.set(collector, collected);
    return collected;
  }

  factOf<F>(member: Member, collector: Collector<F>): F | undefined {
    return member instanceof BatchMember ? (member.record.facts[collector.id] as F | undefined) : undefined;
  }
}

/** The objects of some batches, in reading order. */
export function groupOf(batches: readonly Batch[], recordsOf: (file: string) => readonly ObjectRecord[]): Group {
  const members: BatchMember[] = [];
  for (const batch of batches) {
    const first = members.length;
    for (const { file, use } of batch.entries) {
      for (const record of recordsOf(file)) {
        if (record.use === use) members.push(new BatchMember(record, batch, members.length - first));
      }
    }
  }
  return new MemberGroup(members);
}

/** For one rule in one group. Hundreds of thousands would fill the heap once they are located. */
const MOST_FINDINGS = 20_000;

/** Runs the rules of one scope on a group, and adds what they find to `findings`. */
export function checkGroup(
  group: Group,
  rules: readonly BatchRule[],
  scope: Scope,
  { batch, freshCluster, installed, input, objectsOf, everywhere }: Omit<BatchContext, "report">,
  findings: Reported[],
): void {
  const [first] = group.members;
  if (!first) return;
  let running: BatchRule | undefined;
  const report: BatchContext["report"] = (finding) => {
    if (running) findings.push(reportedBy(running, finding));
  };
  const context = { batch, freshCluster, installed, input, objectsOf, everywhere, report };
  for (const rule of rules) {
    if (scope !== "both" && rule.scope !== scope) continue;
    if (rule.kinds !== "*" && !rule.kinds.some((kind) => group.ofKind(kind).length > 0)) continue;
    running = rule;
    const before = findings.length;
    try {
      rule.check(group, context);
    } catch (error) {
      findings.push(internalError(`the rule ${rule.id}`, first.at(), error));
    }
    if (findings.length - before <= MOST_FINDINGS) continue;
    for (const finding of firstFew(findings.splice(before), MOST_FINDINGS)) findings.push(finding);
  }
}
