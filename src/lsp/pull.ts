import { packagePath } from "../system/package.ts";
import { flagsOf } from "./settings.ts";
import type { OpenFile } from "./workbenches.ts";

export interface Pulled {
  readonly hasFailed: boolean;
  readonly lines: readonly string[];
}

/** Runs `kubevet schemas pull` for one saved file. It is a process of its own, so that typing goes on meanwhile. */
export function pullFor({ workbench: { options, cwd }, file }: OpenFile, signal: AbortSignal): Promise<Pulled> {
  const { execFile } = require("node:child_process") as typeof import("node:child_process");
  const args = [packagePath("bin", "kubevet.js"), "schemas", "pull", file, ...flagsOf(options)];
  return new Promise((resolve) => {
    const child = execFile(process.execPath, args, { cwd, signal }, (error, stdout, stderr) => {
      const lines = `${stdout}\n${stderr}`.split(/\r?\n/).filter(Boolean);
      resolve({ hasFailed: error !== null, lines: error && lines.length === 0 ? ["the pull was stopped"] : lines });
    });
    child.stdin?.end();
  });
}
