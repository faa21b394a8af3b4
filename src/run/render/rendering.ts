import { counted, listed } from "../../base/text.ts";
import type { WholeBuild } from "../../model/built.ts";
import type { PulledCharts } from "../../model/chart.ts";
import { type Finding, reported } from "../../model/finding.ts";
import type { Diagnostic } from "../../model/report.ts";
import { remark } from "../../report/locate.ts";
import { type ProgramFailure, runProgram } from "../../system/program.ts";

const LARGEST_OUTPUT_MIB = 256;

export interface RenderSettings {
  /** For one run of a program. */
  readonly seconds: number;
  /** `--render-remote`. */
  readonly mayFetch: boolean;
  /** `--values`. */
  readonly values: readonly string[];
}

export interface RenderOptions extends RenderSettings {
  /** What a chart is told of the cluster that the settings of a file describe. */
  capabilitiesFor(file: string): Capabilities;
  chartsFor(file: string): PulledCharts;
}

export interface Capabilities {
  readonly kubeVersion: string;
  readonly apiVersions: readonly string[];
}

/** One run of kustomize or Helm. */
export interface Job {
  readonly kind: "Helm release" | "kustomization";
  /** Tells it from others. It holds no Secret's value. */
  readonly key: string;
  readonly label: string;
  readonly file: string;
}

/** Runs the programs of one check, and keeps count of what came of them. */
export class Rendering {
  private readonly jobs = new Map<string, { job: Job; isRendered: boolean; lacks?: string }>();

  constructor(readonly options: RenderOptions) {}

  run(program: "helm" | "kustomize" | "kubectl", args: readonly string[]): Buffer | ProgramFailure {
    // Should a remote base get past us, git is allowed no way to reach it.
    const offline: Record<string, string> = this.options.mayFetch ? {} : { GIT_ALLOW_PROTOCOL: "none" };
    const env = { HELM_DEBUG: "false", GIT_TERMINAL_PROMPT: "0", ...offline };
    return runProgram(program, args, { seconds: this.options.seconds, largestMib: LARGEST_OUTPUT_MIB, env });
  }

  rendered(job: Job, build: WholeBuild): WholeBuild {
    this.jobs.set(job.key, { job, isRendered: true });
    return build;
  }

  /** For what kubevet chooses not to do. `own` is what could be built without the program, and is still checked. */
  declined(job: Job, own: WholeBuild, { message, ...finding }: Finding): WholeBuild {
    this.jobs.set(job.key, { job, isRendered: false });
    const remark = reported("not-rendered", "unchecked", { ...finding, message: `not rendered: ${message}` });
    return { ...own, findings: [...withoutAdviceToRender(own), remark] };
  }

  failed(job: Job, own: WholeBuild, finding: Finding): WholeBuild {
    this.jobs.set(job.key, { job, isRendered: false });
    const failure = reported("render-failed", "unchecked", { severity: "error", ...finding });
    return { ...own, findings: [...withoutAdviceToRender(own), failure], fails: true };
  }

  /** The program gave no verdict. One that is not installed is told of once, however much needs it. */
  broke(job: Job, own: WholeBuild, { failure, message }: ProgramFailure, at: Finding["at"]): WholeBuild {
    const help = failure === "timeout" ? "raise `renderTimeout` in the config" : undefined;
    if (failure !== "missing") return this.failed(job, own, { at, message, help });
    this.jobs.set(job.key, { job, isRendered: false, lacks: message });
    return { ...own, findings: withoutAdviceToRender(own) };
  }

  missingPrograms(): Diagnostic[] {
    const all = [...this.jobs.values()];
    return [...new Set(all.flatMap(({ lacks }) => lacks ?? []))].flatMap((cause) => {
      const [first, ...others] = all.filter(({ lacks }) => lacks === cause).map(({ job }) => job);
      const rest = others.length > 0 ? ` and ${counted(others.length, "other")}` : "";
      const message = `cannot render ${first?.label}${rest}: ${cause}`;
      return first ? remark(first.file, 1, { rule: "render-failed", severity: "error", message }) : [];
    });
  }

  note(): string {
    const all = [...this.jobs.values()];
    if (all.length === 0) return "there is no kustomization or chart to render";
    const done = (["Helm release", "kustomization"] as const).flatMap((kind) => {
      const count = all.filter(({ job, isRendered }) => isRendered && job.kind === kind).length;
      return count > 0 ? counted(count, kind) : [];
    });
    const left = all.filter(({ isRendered }) => !isRendered).length;
    return `rendered ${listed(done, "and") || "nothing"}${left > 0 ? `; ${left} not rendered` : ""}`;
  }
}

function withoutAdviceToRender({ findings }: WholeBuild): WholeBuild["findings"] {
  return findings.map((finding) => (finding.rule === "skipped" ? { ...finding, help: undefined } : finding));
}
