import { isList, isObject, type Json, type Path } from "../../base/json.ts";
import { applyEdits, editsFor } from "../../yaml/edit.ts";
import { readPiece } from "../../yaml/piece.ts";
import { editPath, type PathEdit } from "./field-paths.ts";
import { goJson } from "./go-json.ts";

/**
 * Changes a field of the JSON or YAML in a string. kustomize writes YAML anew, with its comments and quotes, so ours
 * differs from it in layout where the text was not laid out as kustomize does.
 */
export function editEmbedded(text: string, steps: readonly string[], edit: PathEdit): string | undefined {
  const { value } = readPiece(text, { start: 0, end: text.length, json: false }, "kustomize");
  if (!isObject(value) && !isList(value)) return undefined;
  const changes: { path: Path; value: Json; isNew: boolean }[] = [];
  const result = editPath(value, steps, {
    ...edit,
    apply(field, path) {
      const next = edit.apply(field, path);
      changes.push({ path, value: next, isNew: field === undefined });
      return next;
    },
  });
  if (result === undefined) return undefined;
  if (/^\s*[[{]/.test(text)) return goJson(result, text.includes("\n") && text.includes("  ") ? "  " : "");
  const object = { file: "", document: 0 };
  const patches = changes.map((one) => ({ at: { object, path: one.path }, op: "set", value: one.value }) as const);
  const edits = changes.some(({ isNew }) => isNew) ? undefined : editsFor(text, patches);
  if (edits) return applyEdits(text, edits).trim();
  const { dump } = require("js-yaml") as typeof import("js-yaml");
  return dump(result, { lineWidth: -1, seqNoIndent: true }).trim();
}
