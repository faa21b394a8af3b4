import type { Severity } from "../model/finding.ts";
import { describeObject } from "../model/object.ts";
import type { Diagnostic, Place, Report } from "../model/report.ts";
import { coverageOf, lacksOf, uncheckedLines, verdictOf } from "./summary.ts";
import { cureOf, effectOf, hintOf, isFolded, printable, printableInPlace, wrapped } from "./text.ts";

type Paint = (text: string) => string;
type Palette = Readonly<Record<Severity | "frame" | "strong" | "good", Paint>>;

const HANGING = "      ";
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\p{Emoji_Presentation}]/gu;

function paletteOf(colour: boolean): Palette {
  if (!colour) return { error: String, warning: String, info: String, frame: String, strong: String, good: String };
  const { bold } = new (require("chalk") as typeof import("chalk")).Chalk({ level: 1 });
  return { error: bold.red, warning: bold.yellow, info: bold.cyan, frame: bold.blue, strong: bold, good: bold.green };
}

export interface PrettyOptions {
  readonly colour: boolean;
  /** The width of the terminal, if it is one. */
  readonly columns?: number;
  /** Nothing has been set up in this repository yet. */
  readonly isFirstRun?: boolean;
}

export function pretty(report: Report, { colour, columns, isFirstRun }: PrettyOptions): string {
  const paint = paletteOf(colour);
  const blocks = report.findings.filter((finding) => !isFolded(finding)).map((finding) => block(finding, paint));
  const unchecked = uncheckedLines(report);
  const { errors, warnings } = report.summary;
  const fixable = report.findings.filter(({ fix }) => fix?.safety === "safe").length;
  const verdict = paint[errors ? "error" : warnings ? "warning" : "good"](verdictOf(report));
  const isAbridged = report.findings.filter(isFolded).length > unchecked.length;
  const heading = `${paint.info("not checked:")}${isAbridged ? " (--format line lists each)" : ""}`;
  const fitted = (line: string): string =>
    columns ? wrapped(line, columns - HANGING.length).join(`\n${HANGING}`) : line;
  const lacks = isFirstRun && lacksOf(report);
  const summary = [
    ...report.notes.map((note) => `${paint.info("note")}: ${printable(note)}`),
    ...(unchecked.length ? [heading, ...unchecked.map((line) => `  ${fitted(line)}`)] : []),
    `${verdict}${fixable ? ` (${fixable} fixable with --fix)` : ""}; ${coverageOf(report)}`,
    ...(lacks ? ["", `${paint.info("next")}: ${fitted(nextStep(lacks))}`] : []),
  ];
  return `${[...blocks, summary.join("\n")].join("\n\n")}\n`;
}

function nextStep(lacks: string): string {
  return `\`kubevet schemas pull\` downloads ${lacks}. \`kubevet init\` offers that, a git hook and a CI step.`;
}

function block(finding: Diagnostic, paint: Palette): string {
  const { severity, rule, message, resource, path, schema, related = [] } = finding;
  const gutter = " ".repeat(Math.max(...[finding, ...related].map(({ line }) => String(line).length)));
  const object = resource && describeObject(resource);
  const notes = {
    in: object && path ? `${object}, ${path}` : (object ?? path),
    schema,
    effect: effectOf(finding),
    fix: cureOf(finding),
  };
  return [
    `${paint[severity](`${severity}[${printable(rule)}]`)}${paint.strong(`: ${printable(message)}`)}`,
    `${gutter}${paint.frame("-->")} ${position(finding)}`,
    ...excerpt(finding, gutter, paint, (width) => paint[severity](labelled("^".repeat(width), hintOf(finding)))),
    ...related.flatMap((other) => [
      `${gutter}${paint.frame(":::")} ${position(other)}${other.excerpt === undefined ? `: ${printable(other.label)}` : ""}`,
      ...excerpt(other, gutter, paint, (width) => paint.frame(labelled("-".repeat(width), other.label))),
    ]),
    ...Object.entries(notes).flatMap(([name, text]) =>
      text ? `${gutter} ${paint.frame("=")} ${paint.strong(name)}: ${printable(text)}` : [],
    ),
  ].join("\n");
}

function position({ file, line, column }: Place): string {
  return `${printable(file)}:${line}:${column}`;
}

function labelled(underline: string, label: string | undefined): string {
  return label ? `${underline} ${printable(label)}` : underline;
}

function excerpt(place: Place, gutter: string, paint: Palette, underline: (width: number) => string): string[] {
  if (place.excerpt === undefined) return [];
  const text = printableInPlace(place.excerpt).trimEnd();
  const end = place.endLine === place.line ? place.endColumn - 1 : text.length;
  const indent = " ".repeat(widthOf(text.slice(0, place.column - 1)));
  const bar = `${gutter} ${paint.frame("|")}`;
  return [
    bar,
    `${paint.frame(`${String(place.line).padStart(gutter.length)} |`)} ${text}`,
    `${bar} ${indent}${underline(Math.max(1, widthOf(text.slice(place.column - 1, end))))}`,
    bar,
  ];
}

/** Terminal cells: East Asian characters and emoji take two, and combining marks none. */
function widthOf(text: string): number {
  return text.replace(WIDE, "..").replace(/\p{M}/gu, "").replace(/./gu, ".").length;
}
