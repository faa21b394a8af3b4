import { child, formatPath, type Json, type JsonObject, type Path, stringAt, valueAt } from "../base/json.ts";
import type { ApplierName } from "../model/batch.ts";
import type { Location, Reported } from "../model/finding.ts";
import type { History } from "../model/history.ts";
import type { ObjectId } from "../model/object.ts";
import { changedAt, type Mark } from "../model/patch-marks.ts";
import { applyChanges } from "../repo/changes.ts";
import type { Use } from "../repo/context.ts";
import { checkObject, type ObjectResult, schemaOf } from "./object.ts";
import type { ObjectRecord, Setup } from "./results.ts";

/** Checks an object as each kustomization or applier will send it, and says each thing once. */
export function checkUses(
  written: JsonObject,
  { id, disabled }: { id: ObjectId; disabled?: readonly string[] },
  uses: readonly Use[],
  setup: Setup,
): ObjectResult {
  const results: (ObjectResult & { by?: string })[] = [];
  for (let use = 0; use < uses.length; use++) {
    const { changes, by } = uses[use] as Use;
    const history: History | undefined =
      changes.length > 0 ? { marks: [], moves: [], headers: [], guessed: false } : undefined;
    const sent = applyChanges(written, changes, (header) => schemaOf(header, setup), history);
    if (!sent) continue;
    const applier = senderOf(sent, uses[use] as Use);
    const checked = checkObject({ id, sent, use, applier, disabled, history }, setup);
    const result = applier || setup.literal ? checked : withoutNullTimestamps(checked, sent);
    if (sent === written && uses.length === 1) return result;
    const findings = result.findings.filter(({ at }) => isName(at.path) || isAsWritten(at.path, written, sent));
    results.push({
      findings,
      records: history?.marks.length ? marked(result, history.marks) : result.records,
      hasSchema: result.hasSchema,
      by,
    });
  }
  const records: ObjectRecord[] = results.flatMap((result) => result.records);
  return { findings: mergeFindings(results), records, hasSchema: results.some((result) => result.hasSchema) };
}

/** Told to, Argo CD runs kubectl's server-side apply. */
function senderOf(sent: JsonObject, { applier, serverSide }: Use): ApplierName | undefined {
  if (applier !== "argocd") return applier;
  const options = stringAt(sent, "metadata", "annotations", "argocd.argoproj.io/sync-options") ?? "";
  const own = /\bServerSideApply=(true|false)\b/.exec(options)?.[1];
  return (own ? own === "true" : serverSide) && !options.includes("Replace=true") ? "kubectl-server-side" : applier;
}

/** Go programs write `creationTimestamp: null` into templates. Nothing is lost, and `kubectl apply` leaves it out. */
function withoutNullTimestamps(result: ObjectResult, sent: JsonObject): ObjectResult {
  const isHarmless = ({ rule, at: { path } }: Reported): boolean =>
    rule === "unknown-field" && path.at(-1) === "creationTimestamp" && valueAt(sent, path) === null;
  if (!result.findings.some(isHarmless)) return result;
  return { ...result, findings: result.findings.filter((finding) => !isHarmless(finding)) };
}

function marked({ findings, records }: ObjectResult, marks: readonly Mark[]): ObjectRecord[] {
  const traced = <T extends { at: Location }>(item: T): T => ({
    ...item,
    at: { ...item.at, ...changedAt(marks, item.at.path, item.at.part) },
  });
  const isChanged = ({ at }: { at: Location }): boolean => !!(at.writtenAt ?? at.alteredAt);
  const patched = findings
    .filter(({ outcome }) => outcome !== "unchecked")
    .map((finding) => ({ ...traced(finding), related: finding.related?.map(traced) }))
    .filter((finding) => isChanged(finding) || finding.related?.some(isChanged));
  return records.map((record) => ({ ...record, marks, patched: record.implied ? undefined : patched }));
}

// A prefix can make a name too long, and the name is still the place to say so.
function isName(path: Path): boolean {
  return path.length === 2 && path[0] === "metadata" && path[1] === "name";
}

/** What a patch added or replaced is the patch's to answer for, not this file's. */
function isAsWritten(path: Path, written: JsonObject, sent: JsonObject): boolean {
  let before: Json | undefined = written;
  let after: Json | undefined = sent;
  for (const step of path) {
    before = child(before, step);
    after = child(after, step);
    if (after === undefined) return true;
    if (before === undefined) return false;
  }
  return typeof after === "object" || before === after;
}

/** A finding that only some of the uses have names the first of them. */
function mergeFindings(results: readonly { findings: readonly Reported[]; by?: string }[]): Reported[] {
  const seen = new Map<string, { finding: Reported; by?: string; count: number }>();
  for (const { findings, by } of results) {
    for (const finding of findings) {
      const key = `${finding.rule} ${formatPath(finding.at.path)} ${finding.message}`;
      const known = seen.get(key);
      if (known) known.count++;
      else seen.set(key, { finding, by, count: 1 });
    }
  }
  return [...seen.values()].map(({ finding, by, count }) =>
    by && count < results.length ? { ...finding, message: `${finding.message} (as built by ${by})` } : finding,
  );
}
