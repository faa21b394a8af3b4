import { type Json, type Path, stringAt } from "../base/json.ts";
import { type Built, firstForm, formsOf, type Writing } from "../model/built.ts";
import type { Fix, Location, ObjectKey, Related, Reported, Span } from "../model/finding.ts";
import { type Header, headerOf, idText, type ObjectId } from "../model/object.ts";
import type { Resource } from "../model/report.ts";
import { type Trace, trace } from "../model/trace.ts";
import { withoutSecretValues, withoutValuesInKeys } from "./secrets.ts";
import { resourceOf, wordsFor } from "./words.ts";

/** A place in a file. */
export interface Written extends Omit<Location, "built"> {
  /** That of the object which gets the text there. It says whether the text may be a Secret's. */
  readonly kind?: string;
}

/** A finding that points at who wrote the field, and quotes no Secret's value. It may be cached. */
export interface Traced extends Omit<Reported, "at" | "related"> {
  readonly at: Written;
  readonly related?: readonly { readonly at: Written; readonly label: string }[];
  readonly path?: string;
  /** For a field that Helm rendered: the value that it came from, or what stands in for that. */
  readonly value?: Written;
  readonly resource?: Resource;
  /** The other names that the object has on its way. */
  readonly aliases?: readonly Resource[];
  /** Another overlay may send the object without this fault. */
  readonly isOfOverlay?: boolean;
}

export interface Objects {
  built(key: ObjectKey): Built | undefined;
  written(id: ObjectId): Json | undefined;
  /** `traceSetting`, remembered, so that the parent which hands a setting down need not be built again. */
  setting(at: Writing): TracedSetting;
}

export type TracedSetting = Pick<Trace, "at" | "isAltered">;

interface Followed extends Omit<Trace, "changes"> {
  /** To follow a change may be to build the unit that declares it. */
  changes(): readonly Writing[];
  readonly object?: Built;
}

/** Declarations can patch one another in a circle. */
const MOST_HOPS = 8;

/**
 * Follows a finding from the built object to the files. `subject` is the object that the finding's paths are in, for a
 * finding about one object. Any other finding names its objects by their keys, or is about what is written.
 */
export function traceFinding(finding: Reported, objects: Objects, subject?: Built): Traced {
  const follow = (at: Location): Followed => followed(at, objects, subject);
  const main = follow(finding.at);
  const value = main.object?.value ?? objects.written(finding.at.object);
  const forms = main.object ? headersOf(main.object) : [headerOf(value)];
  const header = subject ? forms.at(-1) : forms[0];
  const kind = forms[0]?.kind;
  const { template } = main.at;
  const told = template ? { ...finding, message: `${finding.message} (from ${template})` } : finding;
  const safe = withoutSecretValues(told, value);
  const isShort = finding.outcome === "unchecked";

  const related: NonNullable<Traced["related"]>[number][] = [];
  const relate = ({ at, label }: Related, of: string | undefined): void => {
    const place = writtenAt(at, of);
    const isPlace = (other: Written): boolean => placeKey(other) === placeKey(place);
    const isRepeat = label === CHANGED && (isPlace(writtenAt(main.at, kind)) || related.some(({ at }) => isPlace(at)));
    if (!isRepeat) related.push({ at: place, label });
  };
  const others = (safe.related ?? []).map(({ at, label }) => {
    const { at: place, changes, object } = follow(at);
    return { at: place, changes, label, kind: headerOf(object?.value ?? objects.written(at.object)).kind };
  });
  for (const other of others) relate(other, other.kind);
  for (const { changes, kind: of } of isShort ? [] : [{ changes: main.changes, kind }, ...others]) {
    for (const at of changes()) relate({ at, label: CHANGED }, of);
  }
  const source = main.at.from && objects.setting(main.at.from).at;
  if (source) relate({ at: source, label: "the value is set here" }, kind);
  if (!isShort && main.object && main.at.object.file !== main.object.id.file) {
    const origin = trace(firstForm(main.object), ["metadata", "name"]).at;
    if (origin.object.file !== main.at.object.file) relate({ at: origin, label: "in this object" }, kind);
  }

  const isOwn = main.at.isVerbatim && idText(main.at.object) === idText(finding.at.object);
  const path = isOwn ? main.at.path : finding.at.path;
  const words = wordsFor(safe, finding.at.span && path.length === 0 ? undefined : withoutValuesInKeys(path, kind));
  // Spelled out and sliced, since a spread object takes five times the memory, and a grown list has room to spare.
  return {
    rule: safe.rule,
    outcome: safe.outcome,
    severity: safe.severity,
    message: words.message,
    effect: words.effect,
    help: words.help,
    path: words.path,
    suggestion: safe.suggestion,
    schema: safe.schema,
    unless: safe.unless,
    at: writtenAt(main.at, kind),
    related: related.length > 0 ? related.slice() : undefined,
    value: source ? writtenAt(source, kind) : template ? writtenAt(main.at, kind) : undefined,
    resource: resourceOf(header),
    aliases: isShort || !main.object?.previous ? undefined : forms.flatMap((form) => resourceOf(form) ?? []),
    isOfOverlay: (subject?.previous && !isShort) || undefined,
    fix: safe.fix && tracedFix(safe.fix, main.at.object.file, follow),
  };
}

/** Where a field of a built object is written. */
export function traceLocation(at: Location, objects: Objects): Written {
  const found = followed(at, objects, undefined);
  return writtenAt(found.at, headerOf(found.object?.value ?? objects.written(at.object)).kind);
}

/** Where a field that changes other objects is written, such as a Flux Kustomization's patch. */
export function traceSetting(start: Writing, objects: Objects): TracedSetting {
  const { at, isAltered } = followed(start, objects, undefined, 1);
  return { at, isAltered };
}

/** Its path holds what may be a Secret's value, so it must not reach the disk. */
export function spellsValue({ path, from }: Writing): boolean {
  return withoutValuesInKeys(path, undefined) !== path || (from !== undefined && spellsValue(from));
}

const CHANGED = "changed by this";

/** A patch in a Flux Kustomization is itself a field of a built object, so a writer may have to be followed too. */
function followed(start: Location, objects: Objects, subject: Built | undefined, hops = 0): Followed {
  const isInSubject = !start.span && subject && idText(start.object) === idText(subject.id);
  const object = start.built ? objects.built(start.built) : isInSubject ? subject : undefined;
  if (!object || hops > MOST_HOPS)
    return { at: { isVerbatim: hops === 0, ...start }, changes: () => [], isAltered: false };
  const step = trace(object, start.path, start.part);
  const further = (at: Writing): Followed => followed(at, objects, undefined, hops + 1);
  const next = hops === 0 && step.at.built ? objects.setting(step.at) : further(step.at);
  const isAltered = step.isAltered || next.isAltered;
  const isVerbatim = step.at.isVerbatim && next.at.isVerbatim;
  // Once a string has been changed, a place within it says nothing about what is written.
  const inside =
    next.at.inside ?? (step.isAltered && hops === 0 && !keepsLines(object, start.path) ? undefined : start.inside);
  const { textOf: file, template } = step.at;
  return {
    at:
      file && inside
        ? { object: { file, document: -1 }, path: [], span: inside }
        : { ...next.at, isVerbatim, inside, template },
    changes: () => [...step.changes.map((at) => further(at).at), ...further(step.at).changes()],
    isAltered,
    object,
  };
}

function keepsLines(object: Built, path: Path): boolean {
  const linesOf = ({ value }: Built): number | undefined => stringAt(value, ...path)?.split("\n").length;
  return linesOf(object) === linesOf(firstForm(object));
}

/** A fix edits text, so each field that it touches must stand there as it is sent. */
function tracedFix(fix: Fix, file: string, follow: (at: Location) => Followed): Fix | undefined {
  const patches = fix.patches.flatMap((patch) => {
    const part = patch.op === "rename" ? "key" : patch.at.part;
    const { at, isAltered } = follow({ ...patch.at, part });
    const isPlain = at.isVerbatim && !isAltered && !at.inside && at.object.file === file;
    return isPlain ? { ...patch, at: { object: at.object, path: at.path, part: patch.at.part } } : [];
  });
  return patches.length === fix.patches.length ? { ...fix, patches } : undefined;
}

/** Each name that an object has had, the last one first. */
function headersOf(object: Built): Header[] {
  const headers = Array.from(formsOf(object), ({ value }) => headerOf(value));
  return headers.filter((header, index) => {
    const before = headers[index - 1];
    return before?.name !== header.name || before?.namespace !== header.namespace || before?.kind !== header.kind;
  });
}

function writtenAt({ object, path, part, inside, span }: Location, kind: string | undefined): Written {
  const safe = withoutValuesInKeys(path, kind);
  return { object, path: safe, part: safe === path ? part : undefined, inside, span, kind: kind || undefined };
}

export function placeKey({ object, path, inside, span }: Written): string {
  return `${idText(object)} ${JSON.stringify(path)} ${spanKey(inside)} ${spanKey(span)}`;
}

function spanKey(span: Span | undefined): string {
  return span ? `${span.line}:${span.column}-${span.endLine}:${span.endColumn}` : "";
}
