import { type Json, type Path, valueAt } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import type { Reported } from "../model/finding.ts";

// Loose on purpose: it must also catch a Secret that is misspelled, broken, or embedded in another object.
const MAY_HOLD_SECRETS =
  /\bkind["']?\s*:\s*["']?(?:secret|[secrt]{5,7}\b)|stringData|secret\w*gen|\bliterals?\b|\bOpaque\b|type["']?: *["']?kubernetes\.io\//i;
const SECRET_KIND = /^(?:secret(?!store|provider)|[secrt]{5,7}$)/i;
const SECRET_FIELDS = /\bdata\b|stringData|secret\w*gen|literal|patch|last-applied/i;
const HARMLESS_LINE = /^\s*(?:apiVersion|kind|type|name|generateName|namespace|immutable):\s[^{[]*$/;
const LEADING_KEY = /^\s*(?:- )?["']?[\w./-]+["']?:(?=\s|$)/;
const HIDDEN = "(hidden)";
const PUBLIC_FIELDS: ReadonlySet<string | number> = new Set(["apiVersion", "kind", "type", "immutable", "metadata"]);

export function mayHoldSecrets(text: string): boolean {
  return MAY_HOLD_SECRETS.test(text);
}

function isSecretKind(kind: string | undefined): boolean {
  return !kind || SECRET_KIND.test(kind);
}

function isPublic(path: Path): boolean {
  return PUBLIC_FIELDS.has(path[0] ?? "") && path[1] !== "annotations";
}

/** A line of a file that may hold Secrets, with anything that may be a Secret's value starred out. Columns stay. */
export function maskLine(line: string, kind: string | undefined, path: Path | undefined): string {
  const isSecret = isSecretKind(kind);
  if (
    path &&
    (isSecret ? isPublic(path) && HARMLESS_LINE.test(line) : !SECRET_FIELDS.test(`${path.join(" ")} ${line}`))
  ) {
    return line;
  }
  const key = LEADING_KEY.exec(line)?.[0] ?? "";
  return key + line.slice(key.length).replace(/\S.*/s, (value) => "*".repeat(value.length));
}

/** `{password:hunter2}` lacks a space, so that the value is read as part of the key. */
export function withoutValuesInKeys(message: string, path: Path, kind: string | undefined): [string, Path] {
  if (kind !== "Secret" || isPublic(path)) return [message, path];
  const safe = path.map((step) => (typeof step === "string" ? step.replace(/([:=]).+/s, `$1${HIDDEN}`) : step));
  return [
    path.reduce<string>((text, step, i) => text.replaceAll(quoted(step), () => quoted(safe[i] ?? "")), message),
    safe,
  ];
}

/** The last line of defence: no rule, a user's included, may quote the value of a Secret that it faults. */
export function withoutSecretValue(finding: Reported, object: Json, kind: string): Reported {
  if (kind !== "Secret" || isPublic(finding.at.path)) return finding;
  const value = valueAt(object, finding.at.path);
  if (value === undefined || typeof value === "object" || value === "") return finding;
  const hide = (text: string): string => {
    const unquoted = text.replaceAll(quoted(value), HIDDEN);
    return String(value).length < 6 ? unquoted : unquoted.replaceAll(String(value), HIDDEN);
  };
  const { message, help, effect, suggestion, fix } = finding;
  return {
    ...finding,
    message: hide(message),
    help: help && hide(help),
    effect: effect && hide(effect),
    suggestion: suggestion?.includes(String(value)) ? undefined : suggestion,
    fix: fix?.patches.some(({ op }) => op === "set") ? undefined : fix && { ...fix, title: hide(fix.title) },
  };
}
