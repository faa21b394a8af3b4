import type { BatchContext, BatchRule, Collected, Collector, Group, Member } from "../api/batch-rule.ts";
import { grouped } from "../base/indexing.ts";
import type { Path } from "../base/json.ts";
import type { Batch } from "../model/batch.ts";
import { firstFew, type Location, type Reported } from "../model/finding.ts";
import { idText } from "../model/object.ts";
import { internalError } from "./failure.ts";
import { reportedBy } from "./object.ts";
import type { ObjectRecord } from "./results.ts";

/** A batch, and what was kept of its objects. */
export interface Checked {
  readonly batch: Batch;
  readonly records: readonly ObjectRecord[];
}

class BatchMember implements Member {
  readonly id: Member["id"];
  readonly header: Member["header"];
  readonly formerly: Member["formerly"];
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
    this.formerly = record.formerly;
    this.namespaced = record.namespaced;
    this.origin = record.origin;
    this.implied = record.implied;
  }

  at(...path: Path): Location {
    const at = { object: this.id, path: this.implied?.at ?? path };
    const { index } = this.record;
    return index === undefined ? at : { ...at, built: { unit: this.batch.id, index } };
  }
}

class MemberGroup implements Group {
  private byKind?: Map<string, Member[]>;
  private byCollector?: Map<Collector, readonly Collected<unknown>[]>;
  private byName?: Map<string, Member[]>;

  constructor(
    readonly members: readonly BatchMember[],
    readonly batches: readonly Batch[],
  ) {}

  find(groupKind: string, name: string): readonly Member[] {
    this.byName ??= grouped(this.members, ({ header }) => `${header.groupKind}/${header.name ?? ""}`);
    return this.byName.get(`${groupKind}/${name}`) ?? [];
  }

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

/** The objects of some batches, in the order in which they are sent. */
export function groupOf(checked: readonly Checked[], isWanted?: (record: ObjectRecord) => boolean): MemberGroup {
  const members: BatchMember[] = [];
  for (const { batch, records } of checked) {
    for (const [position, record] of records.entries()) {
      if (!isWanted || isWanted(record)) members.push(new BatchMember(record, batch, position));
    }
  }
  return new MemberGroup(
    members,
    checked.map(({ batch }) => batch),
  );
}

/** For one rule in one group. Hundreds of thousands would fill the heap once they are located. */
const MOST_FINDINGS = 20_000;

/** Runs the rules of some scopes on the objects of some batches, and adds what they find to `findings`. */
export function checkGroup(
  checked: readonly Checked[],
  rules: readonly BatchRule[],
  scopes: readonly BatchRule["scope"][],
  world: Omit<BatchContext, "report">,
  findings: Reported[],
): void {
  const group = groupOf(checked);
  const [first] = group.members;
  if (!first) return;
  const disabled = new Map<string, readonly string[]>();
  for (const { record } of group.members) if (record.disabled) disabled.set(idText(record.id), record.disabled);
  let running: BatchRule | undefined;
  const report: BatchContext["report"] = (finding) => {
    if (!running || disabled.get(idText(finding.at.object))?.includes(running.id)) return;
    findings.push(reportedBy(running, finding));
  };
  const context = { ...world, report };
  for (const rule of rules) {
    if (!scopes.includes(rule.scope)) continue;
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
