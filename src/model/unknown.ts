import { isList, isObject, type Json } from "../base/json.ts";
import { withStrings } from "../base/json-edit.ts";

/**
 * A value that is there but cannot be judged: a `${VAR}`, a SOPS secret, something that a patch may change, or a
 * wrongly typed value that was already reported. It stands in for a value of any type, or for a map key.
 * It is a marked string, so that it stays plain data, and two uses of one variable still compare equal.
 */
const MARK = "\uFDD0";

export function unknownValue(written = ""): string {
  return MARK + written;
}

export function isUnknown(value: unknown): boolean {
  return typeof value === "string" && value.charCodeAt(0) === 0xfdd0;
}

/** Whether the value, or any key or value beneath it, is unknown. */
export function holdsUnknown(value: Json | undefined): boolean {
  if (isList(value)) return value.some(holdsUnknown);
  if (isObject(value)) return Object.keys(value).some((key) => isUnknown(key) || holdsUnknown(value[key]));
  return isUnknown(value);
}

/** Text that may hold unknown values, as its author wrote it. */
export function asWritten(text: string): string {
  return text.replaceAll(MARK, "");
}

/** A value with every unknown one in it as its author wrote it. */
export function unmasked(value: Json): Json {
  return withStrings(value, asWritten);
}
