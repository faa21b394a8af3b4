import { tmpdir } from "node:os";
import { causeOf, UsageError } from "../base/errors.ts";
import { counted } from "../base/text.ts";
import { clearProgress, showProgress } from "./progress.ts";
import { scrubbed } from "./url.ts";

const DEFAULT_SECONDS = 300;
const LARGEST_OUTPUT_MIB = 500;
/**
 * Git gives these to a hook, and they lead any git that inherits them to the hook's repository and index: ours when it
 * reads a submodule, and the one with which kustomize checks a remote base out.
 */
const HOOK_VARIABLES = /^GIT_(?:DIR|COMMON_DIR|WORK_TREE|IMPLICIT_WORK_TREE|INDEX_FILE|PREFIX)$/;

export interface ProgramOptions {
  readonly seconds?: number;
  readonly largestMib?: number;
  readonly input?: string | Uint8Array;
  /** Added to kubevet's own. */
  readonly env?: Readonly<Record<string, string>>;
}

export interface ProgramFailure {
  readonly failure: "missing" | "unrunnable" | "timeout" | "too-large" | "refusal";
  /** For a refusal, all that the program said, which may quote a Secret. Otherwise a sentence that names the program. */
  readonly message: string;
}

/** Runs one of the user's own programs, without a shell, and waits for its output. */
export function runProgram(
  program: string,
  args: readonly string[],
  { seconds = DEFAULT_SECONDS, largestMib = LARGEST_OUTPUT_MIB, input = "", env }: ProgramOptions = {},
): Buffer | ProgramFailure {
  const { spawnSync } = require("node:child_process") as typeof import("node:child_process");
  if (args.some((argument) => argument.includes("\0"))) {
    return { failure: "unrunnable", message: `${program} cannot be given a zero byte` };
  }
  const { error, status, signal, stdout, stderr } = spawnSync(program, args, {
    input,
    maxBuffer: largestMib * 1024 * 1024,
    timeout: Math.ceil(seconds * 1000),
    killSignal: "SIGKILL",
    // Windows looks for a program in the working directory first, and that is the repository.
    cwd: process.platform === "win32" ? tmpdir() : undefined,
    env: { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.test(name))), ...env },
  });
  const code = error && "code" in error ? error.code : undefined;
  if (code === "ENOENT") return { failure: "missing", message: `${program} is not on the PATH` };
  if (code === "ETIMEDOUT") {
    return { failure: "timeout", message: `${program} was stopped after ${counted(seconds, "second")}` };
  }
  if (code === "ENOBUFS") {
    return { failure: "too-large", message: `${program} wrote more than the limit of ${largestMib} MiB` };
  }
  // A program may end without reading its input.
  if (error && code !== "EPIPE")
    return { failure: "unrunnable", message: `${program} cannot be run: ${causeOf(error)}` };
  if (status === 0) return stdout;
  const ending = `it ended with ${signal ?? `exit code ${status}`} and no message`;
  return { failure: "refusal", message: stderr.toString().trim() || ending };
}

/** The output of a program that a command cannot do without. `purpose` completes "is needed to", and `advice` is for a refusal. */
export function outputOf(program: string, args: readonly string[], purpose: string, advice?: string): Buffer {
  showProgress(`running ${program} to ${purpose}`);
  const answer = runProgram(program, args);
  clearProgress();
  if (!("failure" in answer)) return answer;
  if (answer.failure === "missing") throw new UsageError(`${program} is needed to ${purpose}, and is not on the PATH`);
  throw new UsageError(`${program} failed to ${purpose}: ${lastWords(answer.message)}${advice ? `; ${advice}` : ""}`);
}

/** Leaves out kubectl's log lines, which repeat the error once for each retry. */
function lastWords(stderr: string): string {
  const lines = stderr.split("\n").filter((line) => line.trim());
  const own = lines.filter((line) => !/^[EWI]\d{4} /.test(line));
  return scrubbed((own.length > 0 ? own : lines).slice(-4).join(" ").slice(0, 600));
}
