import { type JsonObject, valueAt } from "../base/json.ts";
import { verdictsOnUpdate } from "../cel/validations.ts";
import type { Verdict } from "../cel/verdict.ts";
import { checkConstraints } from "../decode/constraints.ts";
import { pruneResource } from "../decode/prune.ts";
import { type Fault, startWalk } from "../decode/walk.ts";
import { correlate, schemaAt } from "../model/correlation.ts";
import { type Reported, reported } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import type { KindSchema } from "../model/schema.ts";
import { differencesAt } from "./differences.ts";
import { type Forms, type Method, merged } from "./merge.ts";
import { changeInWords, pathInWords } from "./wording.ts";

/** The rules whose findings on a new custom resource `judgeCustomUpdate` gives anew, as they are for an update. */
export const REJUDGED: readonly string[] = [
  "invalid-value",
  "missing-field",
  "wrong-type",
  "duplicate-item",
  "cel-rule",
];
const RATCHETS_SINCE = 30;
const LAST_SEEN_TO_NULL = 34;

interface Setting {
  readonly id: ObjectId;
  readonly kind: KindSchema;
  readonly method: Method;
  readonly minor: number;
}

/**
 * What the server has against the update of a custom resource. `stored` is the object as its earlier schema left it.
 * The server forgives a fault in a value that stays as it was, so that a tightened CRD does not lock its resources.
 */
export function judgeCustomUpdate(forms: Forms<JsonObject>, { id, kind, method, minor }: Setting): Reported[] {
  const read = (object: JsonObject): JsonObject => {
    const { status, ...rest } = pruneResource(object, kind.schema, startWalk(id), false);
    return status === undefined || kind.statusSubresource ? rest : { ...rest, status };
  };
  const old = read(forms.stored);
  const whole = merged({ ...forms, stored: old }, kind, method);
  const nulls = method === "server-side" ? nullsIn(whole, forms.after, { id, kind, method, minor }) : [];
  if (nulls.length > 0) return nulls;
  const sent = read(whole);
  const earlier = correlate(old, sent, kind.schema);
  const ratchets = minor >= RATCHETS_SINCE;

  const walk = startWalk(id);
  const value = pruneResource(sent, kind.schema, walk);
  checkConstraints(value, kind.schema, walk);
  const hadRepeats = (): boolean => {
    const before = startWalk(id);
    checkConstraints(old, kind.schema, before);
    return before.faults.some(({ finding }) => finding.rule === "duplicate-item");
  };
  const isForgiven = ({ finding: { rule }, site = [] }: Fault): boolean => {
    // Server-side apply reads the types itself, before any validation.
    if (!ratchets || (rule === "wrong-type" && method === "server-side")) return false;
    return rule === "duplicate-item" ? hadRepeats() : earlier(site).isUnchanged;
  };
  const faults = walk.faults.filter((fault) => fault.finding.outcome === "rejected" && !isForgiven(fault));
  const verdicts = faults.some(({ blocksCel }) => blocksCel)
    ? []
    : verdictsOnUpdate(value, kind.schema, { minor, earlier, ratchets });
  return [...faults.map(({ finding }) => finding), ...verdicts.map((verdict) => findingOf(verdict, id, kind, sent))];
}

/** The nulls that server-side apply hands to validation: those that are written, and the maps that it has emptied. */
function nullsIn(whole: JsonObject, after: JsonObject, { id, kind, minor }: Setting): Reported[] {
  const walk = startWalk(id, false, "the applier");
  pruneResource(whole, kind.schema, walk);
  return walk.faults.flatMap(({ finding }) => {
    const { at } = finding;
    if (valueAt(whole, at.path) !== null || (at.path[0] === "status" && kind.statusSubresource)) return [];
    if (valueAt(after, at.path) === null) return finding;
    const message = `server-side apply makes ${pathInWords(at.path)} null when it takes out the last entry, and its schema allows no null`;
    const help = "remove the field, in place of writing `{}`";
    return minor <= LAST_SEEN_TO_NULL ? reported("left-behind", "rejected", { at, message, help }) : [];
  });
}

function findingOf(verdict: Verdict, id: ObjectId, kind: KindSchema, object: JsonObject): Reported {
  const { outcome, path, message, help, transition } = verdict;
  const at = { object: id, path };
  if (outcome === "unchecked") return reported("cel-unchecked", outcome, { at, message });
  if (transition?.before === undefined) return reported("cel-rule", outcome, { at, message, help });
  const { site, before, after } = transition;
  const changes = differencesAt([], before, after, site.reduce(schemaAt, kind.schema));
  const named = changes.map((change) => ({ ...change, path: [...site, ...change.path] }));
  // A rule on a whole struct is about one of its fields, which its text names.
  const isNamed = (key: unknown): boolean => typeof key === "string" && `${message} ${help}`.includes(key);
  const change = named.find((one) => isNamed(one.path[site.length])) ?? named[0];
  if (!change) return reported("cel-transition-rule", outcome, { at, message, help });
  const place = valueAt(object, change.path) === undefined ? at : { object: id, path: change.path };
  return reported("cel-transition-rule", outcome, { at: place, message: `${message}: ${changeInWords(change)}`, help });
}
