import { editDistance, folded, isPluralOf, isTransposition, wordsOf } from "../base/spelling.ts";

// An operator has many kinds, and few of them may be at hand. So these tests are much stricter than `nearest`:
// TCPRoute and TLSRoute, VMAgent and VLAgent, Role and Rule, and ServiceImport and ServiceExport are all real.

const SHORT_FORMS = new Map([
  ["configuration", "config"],
  ["repository", "repo"],
  ["application", "app"],
  ["certificate", "cert"],
]);

/** The one known kind that the written one can only be a slip for. */
export function misspelledKind(written: string, known: readonly string[]): string | undefined {
  return only(known.filter((kind) => isKindSlip(written, kind)));
}

/** The same for an API group. `eks.aws.example.io` and `ecs.aws.example.io` are both real, and so is `x-k8s.io`. */
export function misspelledGroup(written: string, known: readonly string[]): string | undefined {
  return only(known.filter((group) => isGroupSlip(written, group)));
}

/** Whether a group, written for one of a built-in group's kinds, can only be meant as that group. */
export function standsForBuiltin(written: string, group: string): boolean {
  // A CRD's group has a dot, which `app` and `core` lack.
  if (!written.includes(".")) return true;
  // Only Kubernetes may define `apps.k8s.io` or `network.k8s.io`.
  const [, start] = /^([a-z]{4})[a-z]*\.(?:k8s|kubernetes)\.io$/.exec(written) ?? [];
  return start !== undefined && (group || "core").startsWith(start);
}

function only(names: readonly string[]): string | undefined {
  return new Set(names).size === 1 ? names[0] : undefined;
}

function isKindSlip(written: string, kind: string): boolean {
  const [a, b] = [folded(written), folded(kind)];
  if (a === b || isPluralOf(a, b) || shortened(written) === shortened(kind)) return true;
  if (b.length < 5 || Math.abs(a.length - b.length) > 1 || editDistance(a, b) > 1) return false;
  const [wrote, meant] = [differingWords(written, kind), differingWords(kind, written)];
  // Route and Router.
  if (wrote.length === 0 || wrote === `${meant}r` || meant === `${wrote}r` || /\d/.test(wrote + meant)) return false;
  if (initialsOf(written) !== initialsOf(kind) && !isTransposition(a, b)) return false;
  return meant.length > (a.length === b.length && !isTransposition(a, b) ? 4 : 3);
}

function shortened(kind: string): string {
  return wordsOf(kind)
    .map((word) => SHORT_FORMS.get(word) ?? word)
    .join("");
}

function differingWords(kind: string, other: string): string {
  const others = wordsOf(other);
  return wordsOf(kind)
    .filter((word) => !others.includes(word))
    .join("");
}

/** The capitals that stand for words of their own: `VM` in VMAgent, `X` in XNetwork. */
function initialsOf(kind: string): string {
  return kind.replace(/[A-Z]?[a-z]+/g, "");
}

function isGroupSlip(written: string, group: string): boolean {
  if (folded(written) === folded(group)) return true;
  const [wrote, meant] = [written.split("."), group.split(".")];
  const differing = meant.flatMap((label, index) => (label === wrote[index] ? [] : [[wrote[index] ?? "", label]]));
  const [a = "", b = ""] = differing[0] ?? [];
  if (wrote.length !== meant.length || differing.length !== 1) return false;
  if (b === "k8s") return ["k8", "ks8", "8ks", "k8ss", "ks"].includes(a);
  if (b.length < 6 || a.replace(/\D/g, "") !== b.replace(/\D/g, "")) return false;
  return Math.abs(a.length - b.length) < 2 && editDistance(a, b) === 1;
}
