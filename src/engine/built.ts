import { formatPath, type JsonObject, stringAt, valueAt } from "../base/json.ts";
import { withValue } from "../base/json-edit.ts";
import type { ApplierName } from "../model/applier.ts";
import { type Built, formsOf, type Gap, wholeGap } from "../model/built.ts";
import { type Reported, reported } from "../model/finding.ts";
import type { Coverage } from "../model/report.ts";
import type { Unit } from "../model/unit.ts";
import { internalError } from "./failure.ts";
import { checkObject, checkPart, type Subject } from "./object.ts";
import type { ObjectResult, Setup } from "./results.ts";

const DISABLE_ANNOTATION = "kubevet.dev/disable";

/** Checks all about one built object that depends on no other. */
export function checkBuilt(built: Built, applier: ApplierName | undefined, setup: Setup): ObjectResult {
  try {
    const disabled = disabledOn(built.value);
    const subject = { built, applier, disabled };
    const whole = wholeGap(built);
    const result = whole ? checkPart(subject, setup) : withoutExpected(checkObject(subject, setup), subject, setup);
    if (result.findings.length === 0 && !built.gaps) return result;
    const isMoot = (finding: Reported): boolean =>
      !!disabled?.includes(finding.rule) ||
      (whole?.reason === "patch" && isAboutVersion(finding)) ||
      (!applier && !setup.literal && isNullTimestamp(finding, built.value));
    const gaps = built.gaps?.map((gap) => gapFinding(built, gap)) ?? [];
    const own = applier === "flux" ? result.findings.map((finding) => asSubstituted(finding, built)) : result.findings;
    return { ...result, findings: [...gaps, ...own].filter((finding) => !isMoot(finding)) };
  } catch (error) {
    const findings = [internalError("decoding", { object: built.id, path: [] }, error)];
    return { findings, records: [], hasSchema: false };
  }
}

/** A field that is only expected may excuse a fault, and never be one: it may be of another version, or exclude another. */
function withoutExpected(result: ObjectResult, subject: Subject, setup: Setup): ObjectResult {
  const { built } = subject;
  const expected = built.gaps?.filter(({ reason }) => reason === "expected") ?? [];
  if (expected.length === 0 || result.findings.length === 0) return result;
  const value = expected.reduce((whole, { path }) => withValue(whole, path, undefined), built.value);
  const keyOf = ({ rule, at }: Reported): string => `${rule} ${formatPath(at.path)}`;
  const asWritten = new Set(checkObject({ ...subject, built: { ...built, value } }, setup).findings.map(keyOf));
  return { ...result, findings: result.findings.filter((finding) => asWritten.has(keyOf(finding))) };
}

/** The rules that an object's annotation turns off. */
export function disabledOn(object: JsonObject): string[] | undefined {
  return stringAt(object, "metadata", "annotations", DISABLE_ANNOTATION)?.split(/[\s,]+/);
}

/** Told to, Argo CD runs kubectl's server-side apply. */
export function senderOf(sent: JsonObject, { applier, syncOptions = [] }: Unit): ApplierName | undefined {
  if (applier !== "argocd") return applier;
  const options = stringAt(sent, "metadata", "annotations", "argocd.argoproj.io/sync-options") ?? "";
  const own = /\bServerSideApply=(true|false)\b/.exec(options)?.[1];
  const byDefault = syncOptions.includes("ServerSideApply=true") && !syncOptions.includes("Replace=true");
  return (own ? own === "true" : byDefault) && !options.includes("Replace=true") ? "kubectl-server-side" : applier;
}

export function coverageOf({ findings, hasSchema }: ObjectResult): Coverage {
  // An unknown or removed kind has no schema either, and yet its fate is certain.
  if (!hasSchema) return findings.some(({ outcome }) => outcome === "rejected") ? "checked" : "unchecked";
  return findings.some(({ outcome }) => outcome === "unchecked") ? "partlyChecked" : "checked";
}

function gapFinding({ id }: Built, { path, part, message, reason }: Gap): Reported {
  const at = { object: id, path, part };
  if (path.length > 0) return reported("unknown-value", "unchecked", { at, message });
  const help =
    reason === "patch"
      ? "run with --literal to check this as a whole object"
      : "run with --render to check what the real program makes of it";
  return reported("partial-object", "unchecked", { at, message, help });
}

/** To quote a variable is no cure for its type, since Flux substitutes in YAML that has lost its quotes. */
function asSubstituted(finding: Reported, built: Built): Reported {
  const { rule, at } = finding;
  if (rule !== "wrong-type" || typeof valueAt(built.value, at.path) === "string") return finding;
  if (![...formsOf(built)].some(({ value }) => stringAt(value, ...at.path)?.includes("${"))) return finding;
  const help = "Flux drops the quotes around a variable: for a string, put them in its value, as in `PORT: '\"80\"'`";
  return { ...finding, help, fix: undefined };
}

/** Beside a `target`, a patch's own apiVersion counts for nothing. */
function isAboutVersion({ at, outcome }: Reported): boolean {
  return at.path[0] === "apiVersion" && outcome !== "unchecked";
}

/** Go programs write `creationTimestamp: null` into templates. Nothing is lost, and `kubectl apply` leaves it out. */
function isNullTimestamp({ rule, at: { path } }: Reported, sent: JsonObject): boolean {
  return rule === "unknown-field" && path.at(-1) === "creationTimestamp" && valueAt(sent, path) === null;
}
