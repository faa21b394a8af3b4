import type { Json, Path } from "../../base/json.ts";
import type { Batch } from "../../model/batch.ts";
import type { Diagnostic, Place } from "../../model/report.ts";
import type { Change } from "../../repo/context.ts";
import type { Entry } from "../../yaml/read.ts";
import type { Programs } from "./programs.ts";

/** One run of kustomize or Helm, whose output is one batch. */
export interface Build {
  /** Its kustomization or its Chart.yaml. */
  readonly file: string;
  /** For people: `apps/prod/kustomization.yaml`, `chart web with prod.yaml`. */
  readonly label: string;
  readonly batch: Omit<Batch, "entries">;
  /** What Flux or Argo CD then does to the output. */
  readonly changes: readonly Change[];
  /** Every file that it reads. */
  readonly inputs: readonly string[];
  /** A file was given that shapes all of the output, such as values or a patch, so all findings are wanted. */
  readonly whole: boolean;
  run(programs: Programs): Promise<Output | Failure>;
}

export interface Output {
  readonly products: readonly Product[];
  /** The patches that went into the products. */
  readonly patches: readonly string[];
  /** The templates that ran, whether or not anything came of them. */
  readonly templates: readonly string[];
}

/** One document of the output. */
export interface Product {
  /** All of the output, which the entry's offsets count in. */
  readonly text: string;
  readonly entry: Entry;
  readonly value: Json | undefined;
  /** The file that it was made from. */
  readonly source: string;
  /** The same in every build that makes it from the same text. */
  readonly identity: string;
  /** It comes from a chart's `crds/`. */
  readonly isEarly?: boolean;
  /** Whether its chart asks if its apiVersion is served. */
  readonly asksForApi?: () => boolean;
  trace(path: Path, part?: "key" | "value"): Trace;
}

/** Where a part of the output was written. */
export interface Trace {
  readonly place: Place;
  /** False when the place is only the nearest thing to it. */
  readonly exact: boolean;
  /** Where a template took it from. */
  readonly value?: Place;
  /** The template's name, when it lies in an archive. */
  readonly packed?: string;
}

export interface Failure {
  /** `render-failed` fails the run. `not-rendered` is for what kubevet chooses not to do. */
  readonly rule: "render-failed" | "not-rendered";
  readonly message: string;
  readonly help?: string;
  /** Default: the build's own file. */
  readonly at?: { readonly file: string; readonly line: number };
  readonly severity?: Diagnostic["severity"];
  /** The program that is not installed. */
  readonly missing?: string;
}

export function notRendered(reason: string, help?: string): Failure {
  return { rule: "not-rendered", message: `not rendered: ${reason}`, help };
}
