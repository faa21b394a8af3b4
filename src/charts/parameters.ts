import { child, isList, isObject, type Json, type JsonObject, type Path } from "../base/json.ts";
import { isUnknown } from "../model/unknown.ts";

const HIGHEST_INDEX = 65_536;
const DEEPEST_PATH = 30;
const unescaped = (text: string): string => text.replace(/\\(.)/gs, "$1");

/** The name of a `--set`: `a.b[0].c`, with a backslash before a dot that is part of a key. Nothing when Helm refuses it. */
export function parameterPath(name: string): Path | undefined {
  const path: (string | number)[] = [];
  const step = /((?:\\.|[^.[\\=,])+)((?:\[\d+\])*)(?:\.(?!$)|$)/sy;
  while (step.lastIndex < name.length) {
    const [, key, indexes = ""] = step.exec(name) ?? [];
    if (key === undefined) return undefined;
    path.push(unescaped(key), ...(indexes.match(/\d+/g) ?? []).map(Number));
  }
  const isBounded = path.length <= DEEPEST_PATH && path.every((key) => typeof key === "string" || key <= HIGHEST_INDEX);
  return path.length > 0 && isBounded && !isUnknown(name) ? path : undefined;
}

function typed(text: string): Json {
  if (/^(?:true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase());
  if (!/^(?:0|[1-9]\d*|[-+]\d+)$/.test(text) || BigInt.asIntN(64, BigInt(text)) !== BigInt(text)) return text;
  return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
}

/** `--set` makes booleans, null and whole numbers of what looks like them, and a list of `{a,b}`. */
export function parameterValue(text: string, isString: boolean): Json {
  const scalar = (written: string): Json => (isString ? unescaped(written) : typed(unescaped(written)));
  if (isUnknown(text)) return text;
  return /^\{[^{]?.*\}$/s.test(text) && !text.startsWith("{{")
    ? text
        .slice(1, -1)
        .split(/(?<!\\),/)
        .map(scalar)
    : scalar(text);
}

function placed(holder: Json | undefined, [step, ...rest]: Path, value: Json): Json {
  if (step === undefined) return value;
  const inner = placed(child(holder, step), rest, value);
  if (typeof step === "string") return { ...(isObject(holder) ? holder : {}), [step]: inner };
  const items = isList(holder) ? holder : [];
  return Array.from({ length: Math.max(items.length, step + 1) }, (_, index) =>
    index === step ? inner : (items[index] ?? null),
  );
}

export function withValueAt(values: JsonObject, path: Path, value: Json): JsonObject {
  const result = placed(values, path, value);
  return isObject(result) ? result : values;
}
