import { isList, isObject, type Json, type JsonObject, type Path, setKey } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { type Reported, reported } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import { isUnknown, unknownValue } from "../model/unknown.ts";

/** `${NAME}`, `${NAME:=default}`, `${var.name}`. Flux and Terraform take `$${NAME}` as an escape. */
const VARIABLE = /(?<!\$)\$\{[{\s#!]*([\w.-]+)[^}]{0,500}\}/;
/** The marks of other tools, which are also ordinary text in scripts, alerts and prose. */
const PLACEHOLDER =
  /\{\{.*?\}\}|\$\([\w.-]+\)|\$[A-Z_][A-Z\d_]+\b|<[A-Za-z][^<>]*>|(?<![A-Z\d])__[A-Z][A-Z\d_]*__(?![A-Z\d])|%[A-Z][A-Z\d_]+%|@[A-Z][A-Z\d_]+@|#\{[^{}]+\}#?|(?<!\/)\{[A-Za-z_]\w*\}|\(\([\w.-]+\)\)|(?:REPLACE|CHANGE)_?(?:ME|THIS|WITH)[A-Z\d_]*|PLACEHOLDER[A-Z\d_]*|YOUR_[A-Z\d_]+|^ref\+\w+:\/\/.*/g;
const ANY_MARK =
  /\$[{(A-Z_]|\{\{|<[A-Za-z]|[_%@]_?[A-Z][A-Z\d_]+[_%@]|#\{|\{[A-Za-z_]\w*\}|\(\(|ref\+|ENC\[|REPLACE|CHANGE|PLACEHOLDER|YOUR_/;
const LONGEST_PLACEHOLDER = 300;
/** Every item of a List has the whole List as its source, so a long one is not worth searching. */
const LONGEST_SEARCH = 20_000;

interface Masking {
  readonly path: (string | number)[];
  readonly secret: boolean;
  readonly note: (path: Path, message: string, part?: "key") => void;
}

/** Replaces variables, placeholders and SOPS ciphertext by unknown values, and says where. */
export function maskUnknowns(
  object: JsonObject,
  source: string,
  id: ObjectId,
): { value: JsonObject; findings: Reported[] } {
  const findings: Reported[] = [];
  const encrypted = isObject(object.sops) && (object.sops.mac !== undefined || object.sops.version !== undefined);
  if (!encrypted && source.length < LONGEST_SEARCH && !ANY_MARK.test(source)) return { value: object, findings };
  const note: Masking["note"] = (path, message, part) => {
    findings.push(reported("unknown-value", "unchecked", { at: { object: id, path: [...path], part }, message }));
  };
  return { value: mask(encrypted ? withoutSops(object) : object, note), findings };
}

/** The same, for a patch or a setting whose own findings are reported elsewhere. */
export function withUnknowns(object: JsonObject): JsonObject {
  return mask(withoutSops(object), () => {});
}

function withoutSops(object: JsonObject): JsonObject {
  const { sops, ...rest } = object;
  return sops === undefined ? object : rest;
}

function mask(object: JsonObject, note: Masking["note"]): JsonObject {
  return maskObject(object, { path: [], secret: object.kind === "Secret", note });
}

function maskObject(object: JsonObject, masking: Masking): JsonObject {
  let copy: Record<string, Json> | undefined;
  const keys = Object.keys(object);
  for (const [index, key] of keys.entries()) {
    const value = object[key] ?? null;
    masking.path.push(key);
    const maskedKey = maskText(key, masking, "key");
    const masked = maskValue(value, masking);
    masking.path.pop();
    if (!copy && (maskedKey !== key || masked !== value)) {
      copy = {};
      for (const earlier of keys.slice(0, index)) setKey(copy, earlier, object[earlier] ?? null);
    }
    if (copy) setKey(copy, maskedKey, masked);
  }
  return copy ?? object;
}

function maskValue(value: Json, masking: Masking): Json {
  if (typeof value === "string") return maskText(value, masking);
  if (isObject(value)) return maskObject(value, masking);
  if (!isList(value)) return value;
  const items = value.map((item, index) => {
    masking.path.push(index);
    const masked = maskValue(item, masking);
    masking.path.pop();
    return masked;
  });
  return items.every((item, index) => item === value[index]) ? value : items;
}

function maskText(text: string, masking: Masking, part?: "key"): string {
  if (!ANY_MARK.test(text) || isUnknown(text)) return text;
  const cause = causeOf(text, masking, part);
  if (!cause) return text;
  masking.note(masking.path, `this ${part ?? "value"} ${cause}, so it was not checked`, part);
  return unknownValue(text);
}

function causeOf(text: string, { path, secret }: Masking, part?: "key"): string | undefined {
  if (text.startsWith("ENC[")) return "is encrypted";
  const variable = VARIABLE.exec(text)?.[1];
  if (variable) return secret && path[0] !== "metadata" ? "holds a variable" : `holds ${quoted(`\${${variable}}`)}`;
  if (text.length > LONGEST_PLACEHOLDER || (!part && isFreeText(path, secret))) return undefined;
  const rest = text.trimEnd().replace(PLACEHOLDER, "");
  return rest !== text.trimEnd() && !/\s/.test(rest) ? "looks like a placeholder" : undefined;
}

/** Places that take any string, where a placeholder does no harm and `$(NAME)` is Kubernetes' own. */
function isFreeText(path: Path, secret: boolean): boolean {
  const [last, parent, grandparent] = [path.at(-1), path.at(-2), path.at(-3)];
  if (path.length === 2 && (parent === "stringData" || (parent === "data" && !secret))) return true;
  // The server reads some of Kubernetes' own annotations.
  if (parent === "annotations") return !/\.(?:alpha|beta)\.kubernetes\.io\//.test(String(last));
  if (parent === "args" || parent === "command") return true;
  return last === "subPathExpr" || last === "description" || (last === "value" && grandparent === "env");
}
