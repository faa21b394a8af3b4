import { isObject, type Json } from "../../base/json.ts";
import { type Reported, reported } from "../../model/finding.ts";
import { problemFinding, wholeLine } from "../../yaml/problems.ts";
import { readEntries } from "../../yaml/read.ts";
import type { Loader } from "./loader.ts";
import { Setting } from "./setting.ts";

export interface SettingsFile {
  /** Absent when the text is not YAML. */
  readonly root?: Setting;
  readonly findings: readonly Reported[];
}

/** kustomize reads its own files as YAML 1.1, as kubectl would, and only their first document. */
export function readSettings(file: string, text: string): SettingsFile {
  const [first, second] = readEntries(text);
  const id = { file, document: first?.document ?? 0 };
  const findings = first?.problems.map((problem) => problemFinding(problem, id)) ?? [];
  if (second && second.document !== id.document) {
    const message = "kustomize reads only the first document of this file";
    findings.push(
      reported("ignored-setting", "dropped", { at: wholeLine(file, second.line), message, severity: "warning" }),
    );
  }
  const value = first ? first.value : null;
  return { root: value === undefined ? undefined : rootOf(value, id), findings };
}

function rootOf(value: Json, id: { file: string; document: number }): Setting {
  return new Setting({ id, value: isObject(value) ? value : {} }, [], value);
}

/** The settings in the file that another setting names. */
export function loadSettings(path: Setting, loader: Loader): Setting | undefined {
  const content = loader.text(path);
  if (!content) return undefined;
  const { root, findings } = readSettings(content.file, content.text);
  loader.log.add(findings);
  loader.log.fails ||= !root;
  return root;
}
