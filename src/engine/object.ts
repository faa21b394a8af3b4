import type { Implied, ObjectContext } from "../api/rule.ts";
import { type JsonObject, valueAt } from "../base/json.ts";
import { decodeObject } from "../decode/object.ts";
import type { ApplierName } from "../model/applier.ts";
import { type Built, formerNames } from "../model/built.ts";
import { Field } from "../model/field.ts";
import { type Reported, type RuleInfo, reported } from "../model/finding.ts";
import { describeObject, type Header, headerOf, splitApiVersion } from "../model/object.ts";
import type { KindSchema } from "../model/schema.ts";
import { internalError } from "./failure.ts";
import { mergeMisspellings } from "./misspellings.ts";
import type { ObjectRecord, ObjectResult, Setup } from "./results.ts";

export interface Subject {
  readonly built: Built;
  readonly applier?: ApplierName;
  readonly disabled?: readonly string[];
}

export function schemaOf({ apiVersion, kind }: Header, setup: Setup): KindSchema | undefined {
  const { group, version } = splitApiVersion(apiVersion);
  return setup.schemas.find({ group, version, kind });
}

/** Finds wrong types and unknown fields in what may lack anything. */
export function checkPart(subject: Subject, setup: Setup): ObjectResult {
  const { schema, findings } = decode(subject, setup, true);
  return { findings, records: [], hasSchema: schema !== undefined };
}

export function checkObject(subject: Subject, setup: Setup): ObjectResult {
  const { value, schema, findings } = decode(subject, setup, false);
  const hasSchema = schema !== undefined;
  if (!value) return { findings, records: [], hasSchema };
  const own = runRules(subject, value, schema, setup);
  const records = [own.record];
  for (const implied of own.implies) {
    const made = checkImplied(subject, implied, own.record.header, setup);
    own.findings.push(...made.findings);
    records.push(made.record);
  }
  return {
    findings: mergeMisspellings(own.findings.length > 0 ? findings.concat(own.findings) : findings),
    records,
    hasSchema,
  };
}

function decode(
  { built: { id, value: sent }, applier }: Subject,
  setup: Setup,
  partial: boolean,
): ReturnType<typeof decodeObject> {
  const { schemas, release, bundled, requireSchemas } = setup;
  return decodeObject(sent, { id, schemas, release, bundled, partial, applier, requireSchemas });
}

interface RuleRun {
  readonly findings: Reported[];
  readonly record: ObjectRecord;
  readonly implies: readonly Implied[];
}

function runRules(
  { built, applier, disabled }: Subject,
  value: JsonObject,
  schema: KindSchema | undefined,
  setup: Setup,
  implied?: ObjectRecord["implied"],
): RuleRun {
  const { id } = built;
  const header = headerOf(value);
  const root = Field.root<unknown>(value, id);
  const { rules, collectors } = setup.rulebook.forKind(header.groupKind);
  const findings: Reported[] = [];
  const implies: Implied[] = [];
  const facts: Record<string, unknown> = {};
  let running: RuleInfo | undefined;
  const context: ObjectContext = {
    header,
    minor: setup.release.minor,
    applier,
    schema,
    sent: implied ? value : built.value,
    built,
    literal: setup.literal,
    implied: implied !== undefined,
    lookUp: setup.lookUp,
    imply: (object) => implies.push(object),
    report(finding) {
      if (running) findings.push(reportedBy(running, finding));
    },
  };
  for (const rule of rules) {
    running = rule;
    try {
      rule.check(root, context);
    } catch (error) {
      findings.push(internalError(`the rule ${rule.id}`, root.location, error));
    }
  }
  running = undefined;
  for (const collector of collectors) {
    try {
      const fact = collector.collect(root, context);
      const { id: own, pool } = collector;
      if (fact !== undefined) facts[pool ?? own] = pool ? [facts[pool] ?? [], fact].flat() : fact;
    } catch (error) {
      findings.push(internalError(`the collector ${collector.id}`, root.location, error));
    }
  }
  const formerly = implied ? undefined : formerNames(built);
  const record = {
    id,
    header,
    formerly,
    namespaced: schema?.namespaced,
    origin: schema?.origin,
    implied,
    facts,
    disabled,
  };
  return { findings, record, implies };
}

/** A finding with its rule's outcome and severity, unless it has its own. */
export function reportedBy(rule: RuleInfo, finding: Parameters<ObjectContext["report"]>[0]): Reported {
  const severity = finding.severity ?? (finding.outcome ? undefined : rule.severity);
  return reported(rule.id, rule.outcome, { ...finding, severity });
}

/** For an object that is known to follow from this one by other means than a rule. */
export function impliedRecord(subject: Subject, implied: Implied, setup: Setup): ObjectRecord {
  return checkImplied(subject, implied, headerOf(subject.built.value), setup).record;
}

function checkImplied(subject: Subject, implied: Implied, owner: Header, setup: Setup): RuleRun {
  const { object, at: path, by, installer, help, existing, unsure } = implied;
  const header = headerOf(object);
  const how = { at: path, by, installer, help, existing, unsure, owner };
  const run = runRules(subject, object, schemaOf(header, setup), setup, how);
  if (run.findings.length === 0) return run;
  const isAboutGiven = ({ at, outcome }: Reported): boolean =>
    outcome !== "unchecked" && typeof (valueAt(object, at.path) ?? null) !== "object";
  const findings = run.findings.filter(isAboutGiven).map(
    (finding): Reported => ({
      rule: finding.rule,
      // The owner itself is stored. It is the operator that then fails.
      outcome: finding.outcome === "rejected" ? "breaks" : finding.outcome,
      severity: how.unsure && finding.severity === "error" ? "warning" : finding.severity,
      at: { object: subject.built.id, path: how.at },
      message: `${how.by} creates ${describeObject(header)} for this ${owner.kind}: ${finding.message}`,
      effect: finding.effect,
      help: how.help ?? finding.help,
    }),
  );
  return { ...run, findings };
}
