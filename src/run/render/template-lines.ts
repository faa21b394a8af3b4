import type { Path } from "../../base/json.ts";
import type { Span } from "../../model/finding.ts";

const KEY_LINE = /^( *)((?:- +)*)(?:["']?([\w./-]+)["']? *:(?=\s|$))?\s*(.*?)\s*$/;
const ACTION = /\{\{.*?\}\}/g;
const LONGEST_LINE = 1000;
/** The step for any item of a list. */
const ITEM = "-";

/** A line of a template that writes a key or a list item in plain text. */
interface KeyLine {
  readonly line: number;
  readonly steps: readonly string[];
  readonly keyAt: readonly [number, number];
  readonly valueAt: readonly [number, number];
  /** What follows the key, actions and all. */
  readonly value: string;
  /** The same for the lines of one document. */
  readonly document: number;
  readonly parent?: KeyLine;
}

/** What the output holds at a path, when that is a scalar. */
type Rendered = (path: Path) => string | undefined;

/** Reads a template as the outline that its indentation draws. Actions are not run, so all branches are in it. */
export function outlineOf(template: string): KeyLine[] {
  const outline: KeyLine[] = [];
  let open: { indent: number; entry: KeyLine }[] = [];
  let document = 0;
  const uncommented = template.replace(/\{\{-? *\/\*[\s\S]*?\*\/ *-?\}\}/g, (comment) =>
    comment.replace(/[^\n]/g, " "),
  );
  for (const [index, text] of uncommented.split(/\r?\n/).entries()) {
    if (text.startsWith("---")) [open, document] = [[], document + 1];
    const [, space = "", dashes = "", key, value = ""] = KEY_LINE.exec(text.slice(0, LONGEST_LINE)) ?? [];
    const end = text.trimEnd().length;
    const add = (step: string, indent: number, keyAt: readonly [number, number], written: string): void => {
      while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
      const parent = open.at(-1)?.entry;
      const steps = [...(parent?.steps ?? []), step];
      const valueAt = written ? ([end - written.length, end] as const) : keyAt;
      const entry = { line: index + 1, steps, keyAt, valueAt, value: written, document, parent };
      open.push({ indent, entry });
      outline.push(entry);
    };
    // A dash may stand right under its key, so it counts as a little deeper than it is.
    if (dashes) add(ITEM, space.length + 0.5, [space.length, end], key ? "" : value);
    const start = space.length + dashes.length;
    if (key) add(key, start, [text.indexOf(key, start), text.indexOf(key, start) + key.length], value);
  }
  return outline;
}

/**
 * The one line that can have written a path or, failing that, the nearest thing above it that has one.
 * `settings` are the paths in `.Values` that the line names.
 */
export function lineOf(
  outline: readonly KeyLine[],
  path: Path,
  part: "key" | "value" | undefined,
  rendered: Rendered,
): { span: Span; exact: boolean; literal: boolean; settings: Path[] } | undefined {
  const documents = documentsOfKind(outline, rendered(["kind"]));
  const lines = outline.filter(({ document }) => documents.has(document));
  const tries = [...path.map((_step, index) => path.slice(0, path.length - index)), ["kind"]];
  for (const [index, tried] of tries.entries()) {
    const [found, second] = candidatesFor(lines, tried, rendered);
    if (!found || (second && index < path.length)) continue;
    const exact = index === 0 && path.length > 0;
    const isScalar = rendered(tried) !== undefined;
    const [start, end] = exact && part !== "key" && isScalar ? found.valueAt : found.keyAt;
    const span = { line: found.line, column: start + 1, endLine: found.line, endColumn: end + 1 };
    const literal = exact && (part === "key" || (isScalar && !found.value.includes("{{")));
    const settings = Array.from(found.value.matchAll(/\.Values\.([\w.]+)/g), ([, keys = ""]) => keys.split("."));
    return { span, exact, literal, settings: exact ? settings : [] };
  }
  return undefined;
}

function documentsOfKind(outline: readonly KeyLine[], kind: string | undefined): Set<number> {
  const kinds = outline.filter(({ steps }) => steps.join() === "kind");
  const fitting = kinds.filter(({ value }) => mayYield(value, kind));
  return new Set((fitting.length > 0 ? fitting : outline).map(({ document }) => document));
}

function candidatesFor(lines: readonly KeyLine[], path: Path, rendered: Rendered): KeyLine[] {
  const steps = path.map((step) => (typeof step === "number" ? ITEM : step));
  const isAt = (line: KeyLine): boolean =>
    line.steps.length === steps.length && line.steps.every((step, index) => step === steps[index]);
  return lines.filter(
    (line) => isAt(line) && mayYield(line.value, rendered(path)) && isInRightItem(line, lines, path, rendered),
  );
}

/** Items of a list, and documents of one kind, are told apart by their names. */
function isInRightItem(line: KeyLine, lines: readonly KeyLine[], path: Path, rendered: Rendered): boolean {
  const allows = (names: readonly KeyLine[], at: Path): boolean =>
    names.length === 0 || names.some(({ value }) => mayYield(value, rendered(at)));
  for (let holder: KeyLine | undefined = line; holder; holder = holder.parent) {
    if (holder.steps.at(-1) !== ITEM) continue;
    const names = lines.filter(({ parent, steps }) => parent === holder && steps.at(-1) === "name");
    if (!allows(names, [...path.slice(0, holder.steps.length), "name"])) return false;
  }
  const names = lines.filter(({ document, steps }) => document === line.document && steps.join() === "metadata,name");
  return allows(names, ["metadata", "name"]);
}

/** Whether a template's text for a value fits the scalar that came out. An action may come out as anything. */
function mayYield(written: string, scalar: string | undefined): boolean {
  if (scalar === undefined || written === "" || /^[|>&*![]/.test(written)) return true;
  const bare = written.replace(ACTION, "\0").replace(/\s+#.*/, "");
  const [first = "", ...rest] = bare
    .replace(/^(["'])(.*)\1$/, "$2")
    .split("\0")
    .map((piece) => piece.trim());
  // An action that goes on in the next line, an escape, or a scalar that YAML respells, such as `yes` or `0644`.
  if (
    /\{\{|\\/.test(bare) ||
    (rest.length === 0 && !/^["']/.test(bare) && /^(?:true|false|null|[-\d.e+]+)$/.test(scalar))
  ) {
    return true;
  }
  if (rest.length === 0) return first === scalar.trim();
  // Between two actions, text may belong to a branch that was not taken.
  return scalar.startsWith(first) && scalar.endsWith(rest.at(-1) ?? "");
}
