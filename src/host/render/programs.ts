import { type ExecFileException, execFile } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { causeOf, UsageError } from "../../base/errors.ts";
import { absolute } from "../../base/paths.ts";
import { counted } from "../../base/text.ts";
import type { Failure } from "./build.ts";

const LARGEST_OUTPUT = 256 * 1024 * 1024;

/** `refusal` is what the program said, which may quote a Secret. */
export type Answer = { readonly stdout: string } | { readonly refusal: string } | Failure;

/** Runs the user's own programs, without a shell, and keeps the files made for them outside the repository. */
export class Programs {
  private scratch?: string;

  constructor(private readonly seconds: number) {}

  run(program: "helm" | "kustomize" | "kubectl", args: readonly string[]): Promise<Answer> {
    const options = {
      maxBuffer: LARGEST_OUTPUT,
      timeout: this.seconds * 1000,
      killSignal: "SIGKILL",
      // Windows looks for a program in the working directory first, and that is the repository.
      cwd: process.platform === "win32" ? this.newFolder() : undefined,
      env: { ...process.env, HELM_DEBUG: "false", GIT_TERMINAL_PROMPT: "0" },
    } as const;
    return new Promise((resolve) => {
      const child = execFile(program, args, options, (error, stdout, stderr) => {
        resolve(error ? this.answerTo(program, error, stderr) : { stdout });
      });
      child.stdin?.end();
    });
  }

  newFolder(): string {
    try {
      this.scratch ??= realpathSync(mkdtempSync(join(tmpdir(), "kubevet-render-")));
      return absolute(this.scratch, mkdtempSync(join(this.scratch, "build-")));
    } catch (error) {
      throw new UsageError(`${tmpdir()}: cannot make a folder to render in: ${causeOf(error)}`);
    }
  }

  /** Writes a file for a program to read, and gives its path. */
  write(name: string, text: string, folder = this.newFolder()): string {
    const file = `${folder}/${name}`;
    writeFileSync(file, text);
    return file;
  }

  close(): void {
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true });
  }

  private answerTo(program: string, error: ExecFileException, stderr: string): Answer {
    const rule = "render-failed";
    if (error.code === "ENOENT") {
      return { rule, message: `${program} is not on the PATH`, help: `install ${program}`, missing: program };
    }
    if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
      return { rule, message: `${program} wrote more than the limit of 256 MiB` };
    }
    if (error.killed) {
      const message = `${program} was stopped after ${counted(this.seconds, "second")}`;
      return { rule, message, help: "raise `renderTimeout` in the config" };
    }
    if (typeof error.code === "string") return { rule, message: `${program} cannot be run: ${causeOf(error)}` };
    return { refusal: stderr.trim() || `it ended with ${error.signal ?? `exit code ${error.code}`} and no message` };
  }
}
