import { execFile } from "node:child_process";
import { UsageError } from "../base/errors.ts";
import { MIB } from "./http.ts";
import { clearProgress, showProgress } from "./progress.ts";
import { scrubbed } from "./url.ts";

const LONGEST_RUN_MS = 5 * 60 * 1000;
const LARGEST_OUTPUT = 512 * MIB - 1024;

/** Runs the user's own program, without a shell, and gives its output. `purpose` completes "is needed to". */
export function runProgram(program: "helm" | "kubectl", args: readonly string[], purpose: string): Promise<string> {
  showProgress(`running ${program} to ${purpose}`);
  return new Promise((resolve, reject) => {
    const limits = { maxBuffer: LARGEST_OUTPUT, timeout: LONGEST_RUN_MS };
    const child = execFile(program, args, limits, (error, stdout, stderr) => {
      clearProgress();
      if (!error) return resolve(stdout);
      if (error.code === "ENOENT") {
        return reject(new UsageError(`${program} is needed to ${purpose}, and is not on the PATH`));
      }
      const cause = error.killed ? "it took too long, or wrote too much" : lastWords(stderr) || `exit ${error.code}`;
      reject(new UsageError(`${program} failed to ${purpose}: ${cause}`));
    });
    child.stdin?.end();
  });
}

/** Leaves out kubectl's log lines, which repeat the error once for each retry. */
function lastWords(stderr: string): string {
  const lines = stderr.split("\n").filter((line) => line.trim() && !/^[EWI]\d{4} /.test(line));
  return scrubbed(lines.slice(-4).join(" ").slice(0, 600));
}
