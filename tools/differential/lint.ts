import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { grouped } from "../../src/base/indexing.ts";
import { type JsonObject, stringify } from "../../src/base/json.ts";
import type { Diagnostic, Report } from "../../src/model/report.ts";
import { packagePath } from "../../src/system/package.ts";

/** The built kubevet's findings for each object, from one process. Each has a file, and so a batch, of its own. */
export function lintEach(objects: readonly JsonObject[], minor: number): Diagnostic[][] {
  const folder = mkdtempSync(join(tmpdir(), "kubevet-mutants-"));
  try {
    for (const [index, object] of objects.entries()) writeFileSync(join(folder, `${index}.json`), stringify(object));
    const findings = findingsIn(folder, minor, ["--literal", "."]);
    return objects.map((_, index) => findings.get(`${index}.json`) ?? []);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The findings of one run of the built kubevet, by file. */
export function findingsIn(cwd: string, minor: number, args: readonly string[]): Map<string, Diagnostic[]> {
  const flags = ["--no-config", "--no-cache", "--format", "json", "--kubernetes-version", `1.${minor}`];
  const options = { cwd, encoding: "utf8", maxBuffer: 2 ** 29 } as const;
  const run = spawnSync(process.execPath, [packagePath("bin", "kubevet.js"), ...flags, ...args], options);
  if (!run.stdout) throw new Error(`kubevet gave no report: ${run.error?.message ?? run.stderr}`);
  return grouped((JSON.parse(run.stdout) as Report).findings, ({ file }) => file);
}
