import { existsSync } from "node:fs";
import { causeOf, UsageError } from "../base/errors.ts";
import { inFolder, relativeTo } from "../base/paths.ts";
import { counted } from "../base/text.ts";
import { CONFIG_NAMES } from "../config/config.ts";
import type { Report } from "../model/report.ts";
import { coverageOf, verdictOf } from "../output/summary.ts";
import { printable } from "../output/text.ts";
import { draftConfig } from "../run/config-draft.ts";
import { Session } from "../run/session.ts";
import { writeAtomically } from "../system/atomic.ts";
import { print } from "./terminal.ts";

/** `kubevet init`: writes a config at the top of the repository. */
export function initCommand(force: boolean): void {
  const session = new Session({ config: false });
  const files = CONFIG_NAMES.map((name) => inFolder(session.root, name));
  const existing = files.find((file) => existsSync(file));
  const file = existing ?? inFolder(session.root, CONFIG_NAMES[0]);
  const shown = relativeTo(session.cwd, file);
  if (existing && !force) throw new UsageError(`${shown} exists; --force replaces it`);
  const text = draftConfig(session);
  try {
    writeAtomically(file, text);
  } catch (error) {
    throw new UsageError(`${shown}: cannot write the config: ${causeOf(error)}`);
  }
  print(`Wrote ${shown}.\n`);
  print(`${adviceAfter(new Session({ cwd: session.root }).checkNow(["."])).join("\n")}\n`);
}

/** What a first run under the new config finds, and what to do next. */
function adviceAfter(report: Report): string[] {
  const lacking = report.findings.filter(({ rule }) => rule === "no-schema").length;
  return [
    ...report.notes.map((note) => `note: ${printable(note)}`),
    `${verdictOf(report)}; ${coverageOf(report)}`,
    ...(lacking ? [`To check ${counted(lacking, "object")} without a schema: kubevet schemas pull`] : []),
    ...(report.summary.errors
      ? [
          "To see the findings: kubevet",
          "To tolerate them for now, and fail only on new ones: kubevet --write-baseline",
        ]
      : []),
  ];
}
