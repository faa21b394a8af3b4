import { formatPath } from "../base/json.ts";
import type { Patch } from "../model/finding.ts";
import type { Diagnostic } from "../model/report.ts";
import { applyEdits, editsFor, type TextEdit } from "../yaml/edit.ts";
import { countUpTo, Lines, type Range } from "../yaml/lines.ts";
import { Places } from "../yaml/places.ts";

/** One fix can bring the next to light. More rounds than this mean that two rules undo each other. */
const MAX_ROUNDS = 10;
const SOPS = /^sops:|"sops"\s*:\s*\{|ENC\[AES256_GCM,/m;

export interface Fixed {
  readonly text: string;
  readonly applied: readonly Diagnostic[];
}

/** Work that yields each text that it wants checked, and is resumed with that text's findings. */
export type Checking<T> = Generator<string, T, readonly Diagnostic[]>;

interface State {
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}

interface Candidate {
  readonly diagnostic: Diagnostic;
  readonly edits: readonly TextEdit[];
  /** The text whose meaning the fix changes. */
  readonly reach: readonly Range[];
}

/** SOPS signs every value in a file, the plain ones too, so any edit would break it. */
export function isSigned(text: string): boolean {
  return SOPS.test(text);
}

/** Applies the safe fixes that `check` offers, and keeps those that cure their finding without causing an error. */
export function fixText(text: string, check: (text: string) => readonly Diagnostic[]): Fixed {
  const steps = fixSteps(text);
  let step = steps.next();
  while (!step.done) step = steps.next(check(step.value));
  return step.value;
}

/** `fixText` in steps, so that one check can serve the next step of many files. */
export function* fixSteps(text: string): Checking<Fixed> {
  if (isSigned(text)) return { text, applied: [] };
  let state: State = { text, diagnostics: yield text };
  let applied: readonly Diagnostic[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const next = yield* applyThoseThatHold(state, candidatesIn(state));
    if (!next) return { text: state.text, applied };
    state = next;
    applied = [...applied, ...next.applied];
  }
  return { text, applied: [] };
}

/** The possible safe fixes, less those that compete for one piece of text or one new key. */
function candidatesIn({ text, diagnostics }: State): Candidate[] {
  const places = new Places(text);
  const candidates: Candidate[] = [];
  const claims = new Map<string, Set<string>>();
  for (const diagnostic of diagnostics) {
    const patches = diagnostic.fix?.safety === "safe" ? diagnostic.fix.patches : [];
    const edits = editsFor(text, patches, places);
    if (!edits?.length) continue;
    candidates.push({ diagnostic, edits, reach: patches.map((patch) => reachOf(patch, places)) });
    for (const patch of patches) {
      claims.set(targetOf(patch), (claims.get(targetOf(patch)) ?? new Set<string>()).add(JSON.stringify(edits)));
    }
  }
  const uncontested = candidates.filter(({ diagnostic }) =>
    diagnostic.fix?.patches.every((patch) => claims.get(targetOf(patch))?.size === 1),
  );
  return withoutOverlaps(uncontested);
}

function targetOf(patch: Patch): string {
  const { object, path } = patch.at;
  return `${object.document} ${object.item} ${formatPath(patch.op === "rename" ? [...path.slice(0, -1), patch.key] : path)}`;
}

/** A fix that starts before another has ended waits for the next round. */
function withoutOverlaps(candidates: readonly Candidate[]): Candidate[] {
  const startOf = ({ edits }: Candidate): number => edits[0]?.start ?? 0;
  let end = -1;
  return candidates
    .toSorted((a, b) => startOf(a) - startOf(b))
    .filter((candidate) => {
      if (startOf(candidate) <= end) return false;
      end = candidate.edits.at(-1)?.end ?? end;
      return true;
    });
}

/** A new kind or version gives the whole object a new meaning; any other patch, its key and all beneath it. */
function reachOf(patch: Patch, places: Places): Range {
  const { object, path } = patch.at;
  const whole = path.length === 1 && (path[0] === "apiVersion" || path[0] === "kind");
  const place = places.find(object, whole ? [] : path);
  if (!place) return { start: 0, end: Number.POSITIVE_INFINITY };
  return { start: place.base + (place.key ?? place.node).start, end: place.base + place.node.end };
}

function* applyThoseThatHold(before: State, candidates: readonly Candidate[]): Checking<(State & Fixed) | undefined> {
  let trying = candidates;
  for (let attempt = 0; attempt < MAX_ROUNDS && trying.length > 0; attempt++) {
    const edits = trying.flatMap((candidate) => candidate.edits);
    const text = applyEdits(before.text, edits);
    const after = { text, diagnostics: yield text };
    const holding = thoseThatHold(trying, before, after, offsetMover(edits));
    if (holding.length === trying.length) return { ...after, applied: trying.map(({ diagnostic }) => diagnostic) };
    trying = holding;
  }
  return undefined;
}

function thoseThatHold(
  candidates: readonly Candidate[],
  before: State,
  after: State,
  moved: (offset: number) => number,
): Candidate[] {
  const oldLines = Lines.of(before.text);
  const newLines = Lines.of(after.text);
  const oldKey = (old: Diagnostic): string => `${old.rule} ${moved(oldLines.offsetOf(old))}`;
  const newKey = (now: Diagnostic): string => `${now.rule} ${newLines.offsetOf(now)}`;
  const fixed = new Set(candidates.map(({ diagnostic }) => diagnostic));
  const known = new Set(before.diagnostics.filter((old) => old.severity === "error" && !fixed.has(old)).map(oldKey));
  const remaining = new Set(after.diagnostics.map((now) => `${newKey(now)} ${now.path}`));
  const fresh = after.diagnostics.filter((now) => now.severity === "error" && !known.has(newKey(now)));
  if (fresh.some(({ rule }) => rule === "invalid-yaml")) return [];
  const offsets = fresh.map((now) => newLines.offsetOf(now)).sort((a, b) => a - b);
  const isClean = ({ start, end }: Range): boolean =>
    countUpTo(offsets, moved(start) - 1) === countUpTo(offsets, moved(end) - 1);
  return candidates.filter(
    ({ diagnostic, reach }) => !remaining.has(`${oldKey(diagnostic)} ${diagnostic.path}`) && reach.every(isClean),
  );
}

/** Where an offset is once the sorted edits are made. */
function offsetMover(edits: readonly TextEdit[]): (offset: number) => number {
  const ends = edits.map(({ end }) => end);
  const growth = [0];
  for (const { start, end, text } of edits) growth.push((growth.at(-1) ?? 0) + text.length - (end - start));
  return (offset) => offset + (growth[countUpTo(ends, offset)] ?? 0);
}
