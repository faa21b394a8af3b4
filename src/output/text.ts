import { quoted } from "../base/text.ts";
import type { Outcome } from "../model/finding.ts";
import { describeObject } from "../model/object.ts";
import type { Diagnostic } from "../model/report.ts";

// Control characters, line separators, and the marks that reverse the direction of text.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** Text from a manifest on one line, with nothing that a terminal or a log reader would act on. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The same for a source line, one character for one, so that columns still line up. */
export function printableInPlace(line: string): string {
  return line.replace(UNPRINTABLE, (character) => (character === "\t" ? " " : "\ufffd"));
}

export function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.trim().split(/\s+/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

const EFFECTS: Readonly<Partial<Record<Outcome, string>>> = {
  rejected: "the object is rejected",
  dropped: "what is written here never reaches the cluster",
  "out-of-order": "the first apply fails",
  breaks: "the cluster accepts it, and then it does not work",
  deprecated: "it works now, and a later version removes it",
};

export function effectOf({ effect, outcome }: Diagnostic): string | undefined {
  return effect ?? EFFECTS[outcome];
}

export function hintOf({ suggestion }: Diagnostic): string | undefined {
  return suggestion === undefined ? undefined : `did you mean ${quoted(suggestion)}?`;
}

export function cureOf({ help, fix }: Diagnostic): string | undefined {
  return fix?.safety === "safe" ? `${fix.title} (kubevet --fix)` : (help ?? fix?.title);
}

/** The message with its hint, for formats that have one line for a finding. */
export function headline(finding: Diagnostic): string {
  const hint = hintOf(finding);
  return printable(hint ? `${finding.message}; ${hint}` : finding.message);
}

/** The headline, then the effect and the cure, for formats that have a few lines. */
export function paragraph(finding: Diagnostic): string {
  const effect = effectOf(finding);
  const cure = cureOf(finding);
  const details = [effect && `effect: ${effect}`, cure && `fix: ${cure}`].flatMap((line) =>
    line ? printable(line) : [],
  );
  return [headline(finding), ...details].join("\n");
}

/** The paragraph, then the object and the related places, for formats that have no fields for them. */
export function account(finding: Diagnostic): string {
  const { resource, related = [] } = finding;
  const places = [
    ...(resource ? [`in: ${describeObject(resource)}`] : []),
    ...related.map(({ file, line, label }) => `see: ${file}:${line}: ${label}`),
  ];
  return [paragraph(finding), ...places.map(printable)].join("\n");
}

/** Only says that something went unchecked: formats for people fold these into the summary. */
export function isFolded({ outcome, severity }: Diagnostic): boolean {
  return outcome === "unchecked" && severity === "info";
}
