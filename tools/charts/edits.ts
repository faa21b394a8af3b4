import { child, isList, isObject, type Json, type JsonObject, type Path } from "../../src/base/json.ts";
import type { Random } from "../differential/random.ts";

/** The path of every key, at any depth. */
export function keysIn(value: Json, path: Path = []): Path[] {
  if (isList(value)) return value.flatMap((item, index) => keysIn(item, [...path, index]));
  return isObject(value)
    ? Object.entries(value).flatMap(([key, inner]) => [[...path, key], ...keysIn(inner, [...path, key])])
    : [];
}

/** With no new name, the key is taken out. */
export function renamed(values: JsonObject, path: Path, name?: string): JsonObject {
  const edit = (holder: Json, [step, ...rest]: Path): Json => {
    if (isList(holder)) return holder.map((item, index) => (index === step ? edit(item, rest) : item));
    if (!isObject(holder) || step === undefined || child(holder, step) === undefined) return holder;
    const { [step]: inner = null, ...others } = holder;
    if (rest.length > 0) return { ...others, [step]: edit(inner, rest) };
    return name === undefined ? others : { ...others, [name]: inner };
  };
  return edit(values, path) as JsonObject;
}

/** A letter is lost, doubled, swapped with the next or put in the other case, or the word changes its number. */
export function misspelled(key: string, random: Random): string {
  const at = 1 + random.below(Math.max(key.length - 2, 1));
  const [before, letter, next, after] = [key.slice(0, at), key.charAt(at), key.charAt(at + 1), key.slice(at + 2)];
  const slips = [
    before + next + after,
    before + letter + letter + next + after,
    before + next + letter + after,
    key.replace(/[A-Z]/, (capital) => capital.toLowerCase()),
    key.endsWith("s") ? key.slice(0, -1) : `${key}s`,
  ];
  return random.pick(slips.filter((slip) => slip !== key)) ?? `${key}x`;
}

/** Another value of the same type. Nothing for a map or a list. */
export function changed(value: Json | undefined): Json | undefined {
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") return value + 1;
  return typeof value === "string"
    ? value.replace(/\d+|$/, (digits) => (digits ? String(Number(digits) + 1) : "x"))
    : undefined;
}
