import { isEmpty, isObject, stringAt, valueAt } from "../../base/json.ts";
import { quoted } from "../../base/text.ts";
import { type Built, withGaps } from "../../model/built.ts";
import { type Finding, type Reported, reported } from "../../model/finding.ts";
import type { Encoding, Tree } from "../../model/tree.ts";
import { Lines } from "../../yaml/lines.ts";
import type { Entry } from "../../yaml/read.ts";
import { ANNOTATIONS } from "./annotations.ts";
import { identify } from "./identity.ts";
import { entriesOf, type Reading, readObjects, type Written } from "./resources-objects.ts";
import { fileText, inlineText, type Text } from "./resources-text.ts";
import type { Setting } from "./setting.ts";

export interface Resources {
  readonly objects: readonly Built[];
  /** One that is `rejected` fails the build. */
  readonly findings: readonly Reported[];
  /** False when a document could not be read. */
  readonly isComplete: boolean;
}

const LARGE_FILE = 16_000;
const SAVE = "save the file as UTF-8";

/** The objects of a file that a kustomization lists. */
export function readResources(tree: Tree, file: string): Resources {
  return tree.memo.get("kustomize-resources", file, () => {
    const { source, entries, faults } = readFile(tree, file);
    const { objects, findings, isComplete } = readObjects(source, "resource", entries ?? []);
    return {
      objects: objects.map(asResource),
      findings: [...faults, ...findings, ...objects.flatMap(emptiedAnnotations)],
      isComplete: isComplete && entries !== undefined,
    };
  });
}

/** The objects of an entry of `transformers` or `generators`. Nothing when it holds none, and so is a path. */
export function readInlineResources(setting: Setting): readonly Built[] | undefined {
  const reading = readObjects(inlineText(setting), "resource");
  return isRefused(reading) ? undefined : reading.objects.map(asResource);
}

function isRefused({ findings, isComplete }: Reading): boolean {
  return !isComplete || findings.some(({ outcome }) => outcome === "rejected");
}

/** The documents that kustomize finds in a file. It cuts the bytes at `---` first, and so only in UTF-8. */
export function readFile(tree: Tree, file: string): { source: Text; entries?: Entry[]; faults: Reported[] } {
  const source = fileText(tree, file);
  const content = tree.read(file);
  const at = (line: number): Finding["at"] => {
    const span = { line, column: 1, endLine: line, endColumn: 2 };
    return { object: { file, document: 0 }, path: [], span };
  };
  if ("problem" in content) {
    const outcome = content.rule === "invalid-yaml" ? "rejected" : "unchecked";
    const finding = { at: at(1), message: content.problem, severity: "error" } as const;
    return { source, faults: [reported(content.rule, outcome, finding)] };
  }
  const isLarge = content.text.length > LARGE_FILE;
  const read = (): Entry[] => entriesOf(fileText(tree, file));
  const entries = isLarge ? tree.memo.get("kustomize-entries", file, read, mayBeKept) : read();
  if (content.encoding === "damaged") {
    const line = Lines.of(content.text).lineAt(Math.max(content.text.indexOf("\uFFFD"), 0));
    const message = "this line holds bytes that are not UTF-8, so kustomize refuses the file";
    return { source, entries, faults: [reported("invalid-yaml", "rejected", { at: at(line), message, help: SAVE })] };
  }
  const cut = isWide(content.encoding) ? entries.findIndex(({ document }) => document !== entries[0]?.document) : -1;
  if (cut < 0) return { source, entries, faults: [] };
  const message = "the file is UTF-16, so kustomize reads its first document only, and leaves out the rest";
  const fault = reported("silent-loss", "dropped", { at: at(entries[cut]?.line ?? 1), message, help: SAVE });
  return { source, entries: entries.slice(0, cut), faults: [fault] };
}

/** JSON is read several times faster than YAML. It must give the values back, and none may be a Secret's. */
function mayBeKept(entries: readonly Entry[]): boolean {
  return entries.every(
    ({ value, problems }) => problems.length === 0 && stringAt(value, "kind") === "CustomResourceDefinition",
  );
}

function isWide(encoding: Encoding | undefined): boolean {
  return encoding === "utf-16le" || encoding === "utf-16be";
}

function asResource({ value, built }: Written): Built {
  const { kind, name } = identify(value);
  if (name || kind.endsWith("List")) return built;
  return withGaps(built, [{ path: [], reason: "patch", message: "it has no name" }]);
}

function emptiedAnnotations({ value, writer }: Written): Reported[] {
  const annotations = valueAt(value, ANNOTATIONS);
  return Object.entries(isObject(annotations) ? annotations : {}).flatMap(([key, held]) => {
    const at = typeof held === "object" && !isEmpty(held) && writer([...ANNOTATIONS, key]);
    const message = `the annotation ${quoted(key)} is not a string, and kustomize writes an empty one in its place`;
    return at ? [reported("silent-loss", "dropped", { at, message, help: "put the value in quotes" })] : [];
  });
}
