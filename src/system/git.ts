import { absolute } from "../base/paths.ts";
import { runProgram } from "./program.ts";

/** Why the earlier state cannot be had, with the cure. */
export interface GitProblem {
  readonly problem: string;
}

/** A file as a commit has it. */
export interface Blob {
  readonly id: string;
  readonly isLink: boolean;
}

/** How the work tree differs from a commit, by path from the root. Null for a file that the commit lacks. */
export type Departures = ReadonlyMap<string, Blob | null>;

/** A repository's settings can name programs and remotes, and reading history needs neither. */
const SETTINGS = ["-c", "core.fsmonitor=false"];
const ENV = { GIT_ALLOW_PROTOCOL: "", GIT_NO_LAZY_FETCH: "1", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
const CHANGE = /:(\d+) \d+ ([\da-f]+) [\da-f]+ \w+\0([^\0]*)\0/g;

/** Reads one repository's history. It never writes, and never fetches. */
export class Git {
  private readonly env: Record<string, string> = { ...ENV };

  constructor(
    private readonly root: string,
    isUntrusted = false,
  ) {
    // Git runs a file through its filter to see whether it has changed.
    const filters = isUntrusted ? this.text("config", "-z", "--name-only", "--get-regexp", "^filter\\.") : undefined;
    // A container may pass `safe.directory` in the same way.
    let count = Number(process.env.GIT_CONFIG_COUNT) || 0;
    for (const name of filters?.split("\0").filter(Boolean) ?? []) {
      this.env[`GIT_CONFIG_KEY_${count}`] = name;
      this.env[`GIT_CONFIG_VALUE_${count}`] = "";
      this.env.GIT_CONFIG_COUNT = String(++count);
    }
  }

  /**
   * Against `ref`, or against the merge base of HEAD and `ref...`. A file that was only touched may be among them.
   * `"unborn"`: there is no commit yet.
   */
  departuresFrom(ref: string): Departures | "unborn" | GitProblem {
    if (ref === "" || ref.startsWith("-")) return { problem: `\`${ref}\` is not a git ref` };
    const commit = ref.endsWith("...") ? this.text("merge-base", "HEAD", ref.slice(0, -3)) : ref;
    const changes = commit && this.text("diff-index", "-z", "--no-renames", "--ignore-submodules=all", commit, "--");
    if (changes === undefined || !commit) return this.diagnose(ref.replace(/\.\.\.$/, ""), commit === undefined);
    const departures = new Map<string, Blob | null>();
    for (const path of this.text("ls-files", "-z", "--others", "--exclude-standard")?.split("\0") ?? []) {
      // A name with a slash at its end is another repository.
      if (path && !path.endsWith("/")) departures.set(path, null);
    }
    for (const [, mode = "", id = "", path = ""] of changes.matchAll(CHANGE)) {
      departures.set(path, /^0+$/.test(mode) ? null : { id, isLink: mode === "120000" });
    }
    return departures;
  }

  /** Those of the blobs that the clone has, from one process. */
  contents(ids: readonly string[]): Map<string, Buffer> {
    const found = new Map<string, Buffer>();
    const output = this.run(["cat-file", "--batch"], `${ids.join("\n")}\n`);
    if ("failure" in output) return found;
    for (let at = 0, end = output.indexOf(10); end >= 0; end = output.indexOf(10, at)) {
      const [id = "", , size] = output.toString("latin1", at, end).split(" ");
      at = end + 1;
      if (size === undefined) continue;
      found.set(id, output.subarray(at, at + Number(size)));
      at += Number(size) + 1;
    }
    return found;
  }

  /** Where git looks for hooks. Linked work trees share them, and `core.hooksPath` moves them. */
  hooks(): { folder: string; gitFolder: string; isMoved: boolean } | undefined {
    const [folder, gitFolder] = this.text("rev-parse", "--git-path", "hooks", "--git-common-dir")?.split("\n") ?? [];
    if (!folder || !gitFolder) return undefined;
    const isMoved = this.text("config", "core.hooksPath") !== undefined;
    return { folder: absolute(this.root, folder), gitFolder: absolute(this.root, gitFolder), isMoved };
  }

  private diagnose(ref: string, needsMergeBase: boolean): "unborn" | GitProblem {
    const answer = this.run(["rev-parse", "--is-shallow-repository"]);
    if ("failure" in answer) {
      if (answer.failure === "missing") return { problem: "git is not on the PATH: install it" };
      const [cause = ""] = answer.message.replace(/^fatal: /, "").split("\n");
      const isOwnedByAnother = cause.includes("dubious ownership");
      const cure = isOwnedByAnother ? "add it to git's `safe.directory`" : "run kubevet in a clone";
      return { problem: `git says "${cause}": ${cure}` };
    }
    const exists = (name: string): boolean =>
      this.text("rev-parse", "-q", "--verify", `${name}^{commit}`) !== undefined;
    const isShallow = answer.toString().trim() === "true";
    const [, start, steps] = /^(.+?)((?:[~^]\d*)+)$/.exec(ref) ?? [];
    if (/^(?:HEAD|@)$/.test(start ?? ref) && !exists("HEAD")) return "unborn";
    if (isShallow) {
      const lack = exists(ref) ? `the commit where HEAD left \`${ref}\`` : `\`${ref}\``;
      const cure = "fetch it (`git fetch --unshallow`, `fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)";
      return { problem: `this clone is shallow, and lacks ${lack}: ${cure}` };
    }
    if (start && /^[~^]1?$/.test(steps ?? "") && exists(start)) return "unborn";
    if (!exists(ref)) return { problem: `git knows no commit \`${ref}\`: check the name, or fetch it` };
    if (needsMergeBase) return { problem: `HEAD and \`${ref}\` share no commit: name one without the dots` };
    return { problem: `git cannot read the files of \`${ref}\`: fetch it whole, without \`--filter\`` };
  }

  private text(...args: string[]): string | undefined {
    const output = this.run(args);
    return "failure" in output ? undefined : output.toString().replace(/\n$/, "");
  }

  private run(args: readonly string[], input?: string): ReturnType<typeof runProgram> {
    return runProgram("git", ["-C", this.root, ...SETTINGS, ...args], { input, env: this.env });
  }
}
