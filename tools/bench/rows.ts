import { packagePath } from "../../src/system/package.ts";
import type { Command, Stopwatch } from "./measure.ts";
import type { Samples } from "./samples.ts";

export interface Bench {
  readonly folder: string;
  readonly watch: Stopwatch;
  readonly samples: Samples;
  /** The user's own, as `FOLDER` or `FOLDER:FILE`. */
  readonly repositories: readonly string[];
  /** A local copy of a catalog of CRDs' schemas. */
  readonly catalog?: string;
}

/** One line of the table. `figure` is absent when it needs kubeconform and there is none. */
export interface Row {
  readonly work: string;
  readonly measured: string;
  readonly figure?: number;
  readonly target: number;
  readonly unit: string;
}

export const PEER = "× kubeconform";
export const NODE = "× bare Node";
const ms = (time = Number.NaN): string => `${time.toFixed(time < 10 ? 1 : 0)} ms`;

export function kubevet(cwd: string, ...args: string[]): Command {
  return { program: process.execPath, args: [packagePath("bin/kubevet.js"), ...args], cwd };
}

export function ratio(work: string, target: number, unit: string, own = Number.NaN, other?: number): Row {
  const measured = other === undefined ? ms(own) : `${ms(own)} against ${ms(other)}`;
  return { work, measured, figure: other && own / other, target, unit };
}

export function bareNode(cwd: string): Command {
  return { program: process.execPath, args: ["-e", ""], cwd };
}
