import type { RuleInfo } from "../model/finding.ts";
import type { Report } from "../model/report.ts";
import { github } from "./github.ts";
import { gitlab } from "./gitlab.ts";
import { json } from "./json.ts";
import { junit } from "./junit.ts";
import { line } from "./line.ts";
import { type PrettyOptions, pretty } from "./pretty.ts";
import { sarif } from "./sarif.ts";

interface OutputOptions extends PrettyOptions {
  readonly failOn: "error" | "warning";
  readonly toolVersion: string;
  readonly rules: readonly RuleInfo[];
}

export const FORMATS = { pretty, line, json, sarif, github, gitlab, junit } satisfies Record<
  string,
  (report: Report, options: OutputOptions) => string
>;

export type FormatName = keyof typeof FORMATS;

export function isFormat(name: string): name is FormatName {
  return Object.hasOwn(FORMATS, name);
}
