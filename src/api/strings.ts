import type { Field } from "../model/field.ts";
import type { Location } from "../model/finding.ts";
import { CRD, type Header } from "../model/object.ts";
import { asWritten } from "../model/unknown.ts";
import { Lines, type Range } from "../yaml/lines.ts";

export { type EmbeddedYaml, placesInEmbedded, readEmbeddedYaml } from "../yaml/embedded.ts";
export { Lines, type Range } from "../yaml/lines.ts";

const MARKS = /\$[{(]|\$[A-Z_]{2}|\{\{|\{%|<<|<[A-Za-z][^<>]*>|__[A-Z][A-Z\d_]*__|([%@])[A-Z][A-Z\d_]+\1|^ENC\[/;

/** Whether some tool may yet replace a part of the text: a variable, a template's action, or a placeholder. */
export function mayBeFilledIn(text: string): boolean {
  return MARKS.test(text);
}

/** The string in a field, when its reader gets that very string. */
export function finalText({ value }: Field<unknown>): string | undefined {
  return typeof value === "string" && !mayBeFilledIn(value) ? value : undefined;
}

/** The string in a field, with any variables as they are written. */
export function writtenText({ raw }: Field<unknown>): string | undefined {
  const text = typeof raw === "string" ? asWritten(raw) : undefined;
  return text?.startsWith("ENC[") ? undefined : text;
}

/** A part of the string in a field. */
export function within(field: Field<unknown>, { start, end }: Range): Location {
  const text = writtenText(field) ?? "";
  const first = Math.min(start, Math.max(text.trimEnd().length - 1, 0));
  const last = Math.min(Math.max(end, first + 1), text.length);
  return { ...field.location, inside: Lines.of(text).spanOf({ start: first, end: last }) };
}

const DESCRIBES_OTHERS = /\.(?:kyverno\.io|gatekeeper\.sh|apiextensions\.crossplane\.io|kro\.run)$/;

/** Schemas and policies have the keys of other objects, with descriptions and patterns for values. */
export function describesOtherObjects({ groupKind }: Header): boolean {
  return groupKind === CRD || DESCRIBES_OTHERS.test(groupKind);
}
