import { isList, isObject, type Json, stringify } from "../base/json.ts";
import { ALWAYS } from "../base/memo.ts";
import { folderOf } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import type { Declaration } from "../model/unit.ts";
import { objectsIn } from "../yaml/objects.ts";
import { kustomizationFiles } from "./graph.ts";
import { readLinks } from "./links.ts";

const SECRET_PATCH = /kind["']?: *["']?Secret["']?\s*(?:$|[,}])|stringData|\/data\b|\bdata["']?:/m;
/** A chart or a template may put these anywhere, so only their keys can tell. */
const VALUE_KEYS: ReadonlySet<string> = new Set(["substitute", "values", "valuesObject", "parameters", "elements"]);
const CREDENTIAL =
  /(?:pass(?:word|wd|phrase)?|(?<!existing|"kind":")secret|token|credentials?|\wkey|dsn)\\?["']?\s*[:,\\]/i;

/** Whether a declaration may go to the disk. It can carry a Secret's value in a patch, a chart's values or a variable. */
export function mayBeKept(tree: Tree, { object }: Declaration): boolean {
  const carries = (value: Json | undefined): boolean => {
    if (isList(value)) return value.some(carries);
    if (!isObject(value)) return false;
    const { patch, substitute } = value;
    if (typeof patch === "string" && (SECRET_PATCH.test(patch) || patchGivesSecret(patch))) return true;
    if (isObject(substitute) && Object.keys(substitute).some((name) => isTakenBySecret(tree, name))) return true;
    return Object.entries(value).some(([key, held]) =>
      VALUE_KEYS.has(key) ? CREDENTIAL.test(stringify(held)) : carries(held),
    );
  };
  const patchGivesSecret = (patch: string): boolean =>
    /\bsubstitute\b/.test(patch) &&
    (patch.match(/\b[A-Za-z_]\w*/g) ?? []).some((word) => variablesOfSecrets(tree).has(word));
  return !carries(object);
}

function isTakenBySecret(tree: Tree, name: string): boolean {
  return tree.memo.get("variable-of-secret", name, () => variablesOfSecrets(tree).has(name), ALWAYS);
}

/** It is never kept itself: what looks like a variable there may be part of a password. */
function variablesOfSecrets(tree: Tree): ReadonlySet<string> {
  return tree.memo.get("variables-of-secrets", "", () => {
    const written = tree
      .mentioning("Secret")
      .flatMap((file) => (tree.text(file)?.includes("${") ? objectsIn(tree, file) : []))
      .flatMap(({ value }) => (value.kind === "Secret" ? stringify([value.data, value.stringData]) : []));
    const generated = kustomizationFiles(tree)
      .filter((file) => tree.text(file)?.includes("secretGenerator"))
      .flatMap((file) => [
        file,
        ...readLinks(tree, folderOf(file)).flatMap(({ path, purpose }) => (purpose === "generator-input" ? path : [])),
      ])
      .map((file) => tree.text(file) ?? "");
    return new Set(Array.from([...written, ...generated].join().matchAll(/\$\{(\w+)/g), ([, name = ""]) => name));
  });
}
