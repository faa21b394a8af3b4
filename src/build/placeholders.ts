import { isObject, type JsonObject, type Path } from "../base/json.ts";
import { withStrings } from "../base/json-edit.ts";
import { perObject } from "../base/lazy.ts";
import { quoted } from "../base/text.ts";
import { type Built, type Gap, withGaps } from "../model/built.ts";
import { isUnknown, unknownValue } from "../model/unknown.ts";

/** `${NAME}`, `${NAME:=default}`, `${var.name}`. Flux and Terraform take `$${NAME}` as an escape. */
const VARIABLE = /(?<!\$)\$\{[{\s#!]*([\w.-]+)[^}]{0,500}\}/;
/** The marks of other tools, which are also ordinary text in scripts, alerts and prose. */
const PLACEHOLDER =
  /\{\{.*?\}\}|\$\([\w.-]+(?: [^()]*)?\)|\$[A-Z_][A-Z\d_]+\b|<[A-Za-z*][^<>]*>|^_[a-z]+_|^__replace[a-z]*__|(?<![A-Z\d])__[A-Z][A-Z\d_]*__(?![A-Z\d])|%[A-Z][A-Z\d_]+%|@[A-Z][A-Z\d_]+@|#\{[^{}]+\}#?|(?<!\/)\{[A-Za-z_]\w*\}|\(\([\w.-]+\)\)|(?:REPLACE|CHANGE)[-_]?(?:ME|THIS|WITH)[A-Z\d_]*|PLACEHOLDER[A-Z\d_]*|YOUR_[A-Z\d_]+|^ref\+\w+:\/\/.*|^\.\.\.$/g;
const ANY_MARK =
  /\$[{(A-Z_]|\{\{|<[A-Za-z*]|\b_[a-z]+_|__replace|[_%@]_?[A-Z][A-Z\d_]+[_%@]|#\{|\{[A-Za-z_]\w*\}|\(\(|ref\+|ENC\[|REPLACE|CHANGE|PLACEHOLDER|YOUR_|\.\.\./;
/** An annotation is free text, but some are read by operators, and this can be nothing but a placeholder. */
const PLEA = /^(?:(?:REPLACE|CHANGE)[-_]?(?:ME|THIS|WITH)|PLACEHOLDER|YOUR_)[A-Z\d_]*$/;
const LONGEST_PLACEHOLDER = 300;
const ENCRYPTED = { reason: "encrypted", cause: "is encrypted" } as const;

/** Says why a string cannot be judged. `cause` completes "this value ...", and never quotes a Secret's value. */
export type Doubt = (text: string, place: Place) => { reason: Gap["reason"]; cause: string } | undefined;

interface Place {
  readonly path: Path;
  readonly isSecret: boolean;
  readonly part?: "key";
}

/** False for text in which `maskPlaceholders` would find nothing. */
export function mayHoldPlaceholders(text: string): boolean {
  return ANY_MARK.test(text) || text.includes("sops");
}

/** For an object that some unseen tool may still fill in: variables, placeholders and SOPS ciphertext become gaps. */
export function maskPlaceholders(object: Built): Built {
  const value = withoutSops(object.value);
  const isClear = isObject(value.spec) && isClearSpec(value.spec) && isClearOfDoubt({ ...value, spec: null });
  return isClear && value === object.value ? object : mask(object, value, anyDoubt);
}

/** Overlays share the `spec` of most objects, and a CRD's is large. */
const isClearSpec = perObject((spec: JsonObject) => isClearOfDoubt({ spec }));

function isClearOfDoubt(value: JsonObject): boolean {
  const isSecret = value.kind === "Secret";
  let isClear = true;
  withStrings(value, (text, path, part) => {
    isClear &&= !ANY_MARK.test(text) || !anyDoubt(text, { path, isSecret, part });
    return text;
  });
  return isClear;
}

/** The object as it is after SOPS has decrypted it. */
export function maskCiphertext(object: Built): Built {
  const value = withoutSops(object.value);
  return value === object.value
    ? object
    : mask(object, value, (text) => (text.startsWith("ENC[") ? ENCRYPTED : undefined));
}

/** Makes a gap of each key and string that is in doubt. */
export function maskStrings(object: Built, doubt: Doubt): Built {
  return mask(object, object.value, doubt);
}

export function isEncrypted({ sops }: JsonObject): boolean {
  return isObject(sops) && (sops.mac !== undefined || sops.version !== undefined);
}

function withoutSops(object: JsonObject): JsonObject {
  if (!isEncrypted(object)) return object;
  const { sops: _, ...rest } = object;
  // An operator decrypts these in the cluster, so they are sent with the key.
  return String(object.kind).endsWith("SopsSecret") ? { ...object } : rest;
}

function mask(object: Built, value: JsonObject, doubt: Doubt): Built {
  const gaps: Gap[] = [];
  const isSecret = value.kind === "Secret";
  const masked = withStrings(value, (text, path, part) => {
    const found = isUnknown(text) ? undefined : doubt(text, { path, isSecret, part });
    if (!found) return text;
    const message = `this ${part ?? "value"} ${found.cause}, so it was not checked`;
    gaps.push({ path: [...path], part, reason: found.reason, message });
    return unknownValue(text);
  });
  return masked === object.value ? object : withGaps(object, gaps, masked);
}

function anyDoubt(text: string, { path, isSecret, part }: Place): ReturnType<Doubt> {
  if (!ANY_MARK.test(text)) return undefined;
  if (text.startsWith("ENC[")) return ENCRYPTED;
  const variable = VARIABLE.exec(text)?.[1];
  if (variable) {
    const shown = isSecret && path[0] !== "metadata" ? "a variable" : quoted(`\${${variable}}`);
    return { reason: "variable", cause: `holds ${shown}` };
  }
  const isPlea = path.at(-2) === "annotations" && PLEA.test(text);
  if (text.length > LONGEST_PLACEHOLDER || (!part && !isPlea && isFreeText(path, isSecret))) return undefined;
  if (isEveryLabel(text, path)) return undefined;
  const rest = text.trimEnd().replace(PLACEHOLDER, "");
  const isPlaceholder = rest !== text.trimEnd() && !/\s/.test(rest);
  return isPlaceholder ? { reason: "template", cause: "looks like a placeholder" } : undefined;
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

/** To Alertmanager and Grafana, `...` among the labels to group by stands for all of them. */
function isEveryLabel(text: string, path: Path): boolean {
  return text === "..." && /^group_?by$/i.test(String(path.at(-2)));
}
