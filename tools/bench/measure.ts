import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** A file for standard input. */
  readonly input?: string;
  /** Runs before each round, off the clock. */
  readonly before?: () => void;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

function medians(rounds: number, commands: readonly Command[], measure: (command: Command) => number): number[] {
  const times = Array.from({ length: rounds + 1 }, () => commands.map(measure));
  return commands.map((_, index) => median(times.slice(1).map((round) => round[index] ?? Number.NaN)));
}

/** Runs commands and times them. All that it writes goes to `folder`. */
export class Stopwatch {
  /** Nothing of the caller's: NODE_EXTRA_CA_CERTS alone triples a Node start. */
  readonly env: NodeJS.ProcessEnv;

  constructor(private readonly folder: string) {
    this.env = {
      PATH: process.env.PATH,
      KUBEVET_CACHE_DIR: join(folder, "cache"),
      KUBEVET_STORE: join(folder, "store"),
    };
  }

  /** The median wall time of each command, in ms. They take turns, after one round that is not counted. */
  race(rounds: number, ...commands: readonly Command[]): number[] {
    return medians(rounds, commands, (command) => this.time(command));
  }

  /** The same for CPU time, with that of the programs which a command starts. Node cannot tell that, and bash can. */
  raceForCpu(rounds: number, ...commands: readonly Command[]): number[] {
    const answer = join(this.folder, "cpu");
    const script = 'TIMEFORMAT="%3U %3S"; { time "$@" 2>&3; } 3>&2 2>"$0"';
    return medians(rounds, commands, (command) => {
      this.time({ ...command, program: "bash", args: ["-c", script, answer, command.program, ...command.args] });
      return readFileSync(answer, "utf8")
        .split(" ")
        .reduce((sum, seconds) => sum + 1000 * Number(seconds), 0);
    });
  }

  /** One run of a Node program: its wall time in ms, and the most memory that it held, all threads together, in MiB. */
  once(command: Command): { time: number; memory: number } {
    const [probe, answer] = [join(this.folder, "probe.cjs"), join(this.folder, "memory")];
    const write = `require("node:fs").writeFileSync(${JSON.stringify(answer)}, String(process.resourceUsage().maxRSS))`;
    writeFileSync(probe, `process.on("exit", () => ${write});`);
    const time = this.time({ ...command, args: ["--require", probe, ...command.args] });
    return { time, memory: Number(readFileSync(answer, "utf8")) / 1024 };
  }

  private time({ program, args, cwd, input, before }: Command): number {
    before?.();
    const stdin = input ? openSync(input, "r") : "ignore";
    const start = performance.now();
    const { status, stderr, error } = spawnSync(program, args, {
      cwd,
      env: this.env,
      stdio: [stdin, "ignore", "pipe"],
    });
    const time = performance.now() - start;
    if (stdin !== "ignore") closeSync(stdin);
    // Exit code 1 means findings. A run that failed in any other way was not a fair one.
    if (error || (status !== 0 && status !== 1) || stderr.length > 0) {
      throw new Error(`${program} ${args.join(" ")} failed: ${error?.message ?? stderr.toString()}`);
    }
    return time;
  }
}
