import type { UpdateContext } from "../api/update-rule.ts";
import { formatPath, isObject, type JsonObject, sharedSteps, valueAt } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { decodeObject } from "../decode/object.ts";
import { Field } from "../model/field.ts";
import { type Finding, type Reported, reported } from "../model/finding.ts";
import { headerOf, type ObjectId } from "../model/object.ts";
import type { KindSchema } from "../model/schema.ts";
import { isUnknown } from "../model/unknown.ts";
import { judgeCustomUpdate } from "../updates/custom-resource.ts";
import { defaulted } from "../updates/defaulted.ts";
import { type Difference, differencesAt } from "../updates/differences.ts";
import { type Method, merged } from "../updates/merge.ts";
import { unkeyedItem } from "../updates/merge-keys.ts";
import { withoutAllocations } from "../updates/service.ts";
import { asCreated, asUpdated } from "../updates/stored.ts";
import { pathInWords, valueInWords } from "../updates/wording.ts";
import { internalError } from "./failure.ts";
import { reportedBy } from "./object.ts";
import type { Setup } from "./results.ts";

/** One object as it was sent before and is sent now, each with what it is checked by. */
export interface Update {
  readonly id: ObjectId;
  readonly before: JsonObject;
  readonly after: JsonObject;
  readonly earlier: Setup;
  readonly setup: Setup;
  /** What the ordinary rules find in an object. */
  readonly check: (object: JsonObject) => readonly Reported[];
}

/** What the server has against an update that is sent in one way. Paths are those of the new object. */
export function judgeUpdate(update: Update, method: Method): Reported[] {
  const { id, before, after, earlier, setup } = update;
  const [was, now] = [decode(before, id, earlier), decode(after, id, setup)];
  const kind = now.schema;
  if (!was.value || !now.value || !kind || kind.jsonSchema) return [];
  if (!kind.builtin) {
    return judgeCustomUpdate({ stored: was.value, before, after }, { id, kind, method, minor: setup.release.minor });
  }
  const { groupKind } = headerOf(after);
  const old = asCreated(defaulted(was.value, kind.schema), groupKind);
  const unkeyed = method === "client-side" ? unkeyedItem(old, after, kind.schema) : undefined;
  if (unkeyed) {
    const message = `${pathInWords(unkeyed.path)} has no ${quoted(unkeyed.key)}, so client-side apply cannot work out its patch`;
    const help = `give it a ${quoted(unkeyed.key)}, or remove the item`;
    return [reported("merge-key-missing", "rejected", { at: { object: id, path: unkeyed.path }, message, help })];
  }
  const sent = decode(merged({ stored: old, before, after }, kind, method), id, setup).value;
  if (!sent) return [];
  const forms = {
    old,
    fresh: asCreated(defaulted(now.value, kind.schema), groupKind),
    next: asUpdated(defaulted(sent, kind.schema), old, groupKind),
  };
  const findings = runUpdateRules(update, forms, kind, method);
  return findings.some(({ outcome, severity }) => outcome === "rejected" && severity === "error")
    ? findings
    : [...findings, ...leftBehind(update, forms, kind, method)];
}

type Forms = Readonly<Record<"old" | "fresh" | "next", JsonObject>>;

function decode(object: JsonObject, id: ObjectId, setup: Setup): ReturnType<typeof decodeObject> {
  const { schemas, release, bundled } = setup;
  return decodeObject(object, { id, schemas, release, bundled, partial: false, requireSchemas: false });
}

function runUpdateRules({ id, setup, earlier }: Update, forms: Forms, kind: KindSchema, method: Method): Reported[] {
  const header = headerOf(forms.next);
  const findings: Reported[] = [];
  const root = (value: JsonObject): Field<unknown> => Field.root(value, id);
  const old = root(forms.old);
  const context: Omit<UpdateContext, "report"> = {
    header,
    minor: setup.release.minor,
    method,
    old,
    fresh: root(forms.fresh),
    lookUp: setup.lookUp,
    lookUpEarlier: earlier.lookUp,
    differences: ({ path }, from = old) => differencesAt(path, from.raw ?? null, forms.next, kind.schema),
  };
  for (const rule of setup.rulebook.forKind(header.groupKind).updateRules) {
    try {
      rule.checkUpdate(root(forms.next), { ...context, report: (found) => findings.push(reportedBy(rule, found)) });
    } catch (error) {
      findings.push(internalError(`the rule ${rule.id}`, old.location, error));
    }
  }
  return findings;
}

/** What is wrong with the merged object, and neither with the manifest nor with the stored one. */
function leftBehind(
  { id, after, check }: Update,
  { old, fresh, next }: Forms,
  kind: KindSchema,
  method: Method,
): Reported[] {
  const leftovers = differencesAt([], fresh, next, kind.schema).filter((left) => !isUnknown(left.after));
  if (leftovers.length === 0) return [];
  const refusalsOf = (object: JsonObject): Reported[] => check(object).filter(({ outcome }) => outcome === "rejected");
  const keyOf = ({ rule, at, message }: Reported): string => `${rule} ${formatPath(at.path)} ${message}`;
  const refusals = refusalsOf(isObject(next.spec) ? { ...next, spec: withoutAllocations(next.spec) } : next);
  const known = new Set(refusals.length > 0 ? [after, old].flatMap(refusalsOf).map(keyOf) : []);
  const refusal = refusals.find((one) => !known.has(keyOf(one)));
  if (!refusal) return [];
  const [cause] = leftovers.toSorted(
    (a, b) => sharedSteps(b.path, refusal.at.path) - sharedSteps(a.path, refusal.at.path),
  );
  if (!cause) return [];
  const at = { object: id, path: valueAt(after, refusal.at.path) === undefined ? cause.path : refusal.at.path };
  return [reported("left-behind", "rejected", { at, ...leftoverInWords(cause, refusal.message, method) })];
}

function leftoverInWords({ path, before, after }: Difference, refusal: string, method: Method): Omit<Finding, "at"> {
  const field = pathInWords(path);
  if (after === undefined || (before !== undefined && typeof path.at(-1) === "number")) {
    const help = "apply this change server-side, or with `kubectl replace`";
    return { message: `${method} apply also deletes ${field}, and then ${refusal}`, help };
  }
  const stays = path[0] === "data" ? field : `${field} as ${valueInWords(after)}`;
  return {
    message: `${method} apply leaves ${stays}, and then ${refusal}`,
    effect: "rejected: an apply removes only what the last one wrote, and the server filled this in",
    help:
      method === "client-side"
        ? `write \`${path.at(-1)}: null\`, or the value that it should have`
        : "write the old value out and apply that first, so that this change removes it; or patch it in the cluster",
  };
}
