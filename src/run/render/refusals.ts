import { isList, isObject, type Json } from "../../base/json.ts";
import { literalPattern } from "../../base/regex.ts";
import type { Tree } from "../../model/tree.ts";
import { scrubbed } from "../../system/url.ts";

const LONGEST_CAUSE = 500;
const SHORTEST_SECRET = 3;
const NOISE = /^(?:#? ?Warning\b|level=(?:WARN|INFO)|Use --debug|[EWI]\d{4} |walk\.go|coalesce\.go)/i;
/** Where the programs quote their input whole: objects, literals, lines of a file, and scalars of the wrong type. */
const QUOTATIONS =
  /(?<=in object |object: |literal sources? |invalid utf8 bytes|trouble configuring builtin \w+ with config).*|map\[(?!string\]).*\]|\{"\w+":.*\}|(?<=!!\w+ )`[^`]*`/g;
/** kustomize prints a transformer's whole config, and then the reason, which may quote it again. */
const CONFIG_THEN_REASON = /(?<=trouble configuring builtin \w+) with config: `\n.*?\n`(: [^[{"`\n]*).*/s;
const SECRET_KEY = /pass|secret|token|credential|key$|^(?:string)?data$|^literals$/i;

/** What a program said, on one line, with paths from the repository's top and nothing that may be a Secret's value. */
export function causeIn(refusal: string, tree: Tree, secrets: readonly string[]): string {
  const hidden = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .toSorted((a, b) => b.length - a.length)
    .reduce(
      (text, secret) => hide(text, secret),
      refusal.replace(CONFIG_THEN_REASON, (_all, reason: string) => reason.replace(/ from $/, "")),
    );
  const lines = hidden.split("\n").filter((line) => !NOISE.test(line));
  const line = (lines.length > 0 ? lines.join(" ") : hidden).replace(/\s+/g, " ").replace(/^error: /i, "");
  // kustomize first tells of each folder on the way down that it is not a file.
  const last = line.replace(/^.*recursed accumulation of path (?=')/, "in ").replaceAll(`${tree.root}/`, "");
  const cause = scrubbed(last.slice(0, LONGEST_CAUSE * 20).replace(QUOTATIONS, "(hidden)")).trim();
  return cause.length > LONGEST_CAUSE ? `${cause.slice(0, LONGEST_CAUSE)}...` : cause;
}

/** A short value is hidden only as a word of its own, or it would eat into the paths and words around it. */
function hide(text: string, secret: string): string {
  if (secret.length > 16) return text.replaceAll(secret, "(hidden)");
  return text.replace(new RegExp(`(?<![\\w/.-])${literalPattern(secret)}(?![\\w/-]|\\.\\w)`, "g"), "(hidden)");
}

/** The scalars that lie beneath a key such as `password` or `stringData`. */
export function secretsIn(value: Json | undefined, isSecret = false): string[] {
  if (isList(value)) return value.flatMap((item) => secretsIn(item, isSecret));
  if (isObject(value)) {
    return Object.entries(value).flatMap(([key, item]) => secretsIn(item, isSecret || SECRET_KEY.test(key)));
  }
  if (!isSecret || value === undefined || value === null || typeof value === "boolean") return [];
  const text = String(value).trim();
  return [text, text.slice(text.indexOf("=") + 1)];
}
