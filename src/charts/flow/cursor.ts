import type { Path } from "../../base/json.ts";
import type { Condition, Target } from "../analysis-types.ts";
import type { Value } from "./terms.ts";

/** Stands in a line for what a template prints there. */
export const HOLE = "\uFDD3";

export interface Hole {
  readonly value: Value;
  readonly isSerialized: boolean;
  readonly guards: readonly Condition[];
}

/** A key or a list item that is still open. `step` is absent when the key is not known. */
interface Level {
  readonly indent: number;
  readonly step?: string | number;
}

/** Where the output stands in a YAML document, as far as its indentation tells. */
export interface Cursor {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly levels: readonly Level[];
  /** Lines that are indented deeper than this belong to a block scalar. */
  readonly block?: number;
  readonly line: string;
  readonly holes: readonly Hole[];
}

export interface Spot {
  readonly form: "plain" | "quoted" | "text" | "alone";
  /** None when the field is not known. */
  readonly targets: readonly Target[];
}

export const START: Cursor = { levels: [], line: "", holes: [] };
export const IN_TEXT: Cursor = { ...START, block: -1 };
const WHOLE_OBJECT: Target = { apiVersion: "", kind: "", path: [] };
const AS_TEXT: Spot = { form: "text", targets: [] };

/** For a part of a document that goes into this field. */
export function cursorAt({ apiVersion, kind, path }: Target): Cursor {
  return { ...START, apiVersion, kind, levels: path.map((step) => ({ indent: -1, step })) };
}

function targetsOf({ apiVersion, kind }: Cursor, levels: readonly Level[], shape?: Target["shape"]): Target[] {
  const path: Path = levels.flatMap(({ step }) => step ?? []);
  if (path.length < levels.length) return [];
  if (path.length === 0) return kind === undefined && apiVersion === undefined ? [WHOLE_OBJECT] : [];
  if (kind) return [{ apiVersion: apiVersion ?? "", kind, path, shape }];
  // Charts often let a value choose the kind of a workload. All have the same pod template.
  return path[0] === "spec" && path[1] === "template"
    ? [{ apiVersion: "apps/v1", kind: "Deployment", path, shape }]
    : [];
}

const ENTRY = /^("[^"]*"|'[^']*'|[^\s"'[{#][^#]*?)\s*:(?:\s+(.*))?$/s;
const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/, "$2");

function spotOf(cursor: Cursor, levels: readonly Level[], scalar: string): Spot {
  if (unquoted(scalar) !== HOLE) return AS_TEXT;
  return { form: scalar === HOLE ? "plain" : "quoted", targets: targetsOf(cursor, levels) };
}

/** `toYaml` on a line of its own. At the very indentation of a key, a list is that key's value and a map is beside it. */
function spotAlone(cursor: Cursor, indent: number): Spot {
  const above = cursor.levels.filter((level) => level.indent < indent);
  const beside = cursor.levels.find((level) => level.indent === indent && level.step !== 0);
  if (!beside) return { form: "alone", targets: targetsOf(cursor, above) };
  return {
    form: "alone",
    targets: [...targetsOf(cursor, [...above, beside], "list"), ...targetsOf(cursor, above, "map")],
  };
}

/** Ends the cursor's line. Says where the line's holes are, unless they are in a comment. */
export function endLine(cursor: Cursor): { next: Cursor; spot?: Spot } {
  const { line, block } = cursor;
  let indent = line.search(/\S/);
  const blank = { ...cursor, line: "", holes: [] };
  if (indent < 0 || (block !== undefined && indent > block)) return { next: blank, spot: AS_TEXT };
  if (line.startsWith("---")) return { next: START };
  let content = line
    .slice(indent)
    .replace(/(?:^|\s)#.*/s, "")
    .trimEnd();
  const next = { ...blank, block: undefined };
  if (content === "") return { next };
  if (content === HOLE) return { next, spot: spotAlone(cursor, indent) };
  const isItem = /^-(?: |$)/.test(content);
  const levels = cursor.levels.filter(
    (level) => level.indent < indent || (isItem && level.indent === indent && level.step !== 0),
  );
  for (let dash = /^-(?: +|$)/.exec(content); dash; dash = /^-(?: +|$)/.exec(content)) {
    levels.push({ indent, step: 0 });
    indent += dash[0].length;
    content = content.slice(dash[0].length);
  }
  const [, written, scalar = ""] = ENTRY.exec(content) ?? [undefined, undefined, content];
  const step = written === undefined || written.includes(HOLE) ? undefined : unquoted(written);
  const here = written === undefined ? levels : [...levels, { indent, step }];
  if (/^[|>][-+\d]*$/.test(scalar)) return { next: { ...next, levels, block: here.at(-1)?.indent ?? indent } };
  if (scalar === "") return { next: { ...next, levels: here } };
  const isHeader = levels.length === 0 && (step === "kind" || step === "apiVersion");
  const header = isHeader ? { [step]: scalar.includes(HOLE) ? undefined : unquoted(scalar) } : {};
  return { next: { ...next, levels, ...header }, spot: spotOf(cursor, here, scalar) };
}

/** What two ways through a template agree on, both being at the start of a line. */
export function meet(a: Cursor, b: Cursor): Cursor {
  const agreed = (one?: string, other?: string): string | undefined =>
    one === undefined ? other : (other ?? one) === one ? one : "";
  const [longer, shorter] = a.levels.length >= b.levels.length ? [a, b] : [b, a];
  const levels = longer.levels.map((level, index) => {
    const other = shorter.levels[index] ?? level;
    return other.indent !== level.indent || other.step === level.step ? level : { indent: level.indent };
  });
  return {
    ...longer,
    levels,
    block: a.block ?? b.block,
    apiVersion: agreed(a.apiVersion, b.apiVersion),
    kind: agreed(a.kind, b.kind),
  };
}
