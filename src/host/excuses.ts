import { quoted } from "../base/text.ts";
import { isBuiltinGroup } from "../model/groups.ts";
import { splitApiVersion } from "../model/object.ts";
import type { Diagnostic } from "../model/report.ts";
import type { Project } from "./project.ts";

const GATE = /unless the `(\w+)` feature gate is on/;

/** A fault of a default cluster becomes `unchecked` when the repository shows that its own cluster is no such one. */
export function excused(project: Project, diagnostic: Diagnostic): Diagnostic {
  const excuse = diagnostic.severity === "info" ? undefined : excuseFor(project, diagnostic);
  if (!excuse) return diagnostic;
  const message = `${diagnostic.message}; but ${excuse}`;
  return { ...diagnostic, message, outcome: "unchecked", severity: "info", effect: undefined, fix: undefined };
}

function excuseFor(project: Project, diagnostic: Diagnostic): string | undefined {
  const { clusterSetup } = project;
  const { file, chart, message } = diagnostic;
  const say = (source: string | undefined, what: string): string | undefined => source && `${quoted(source)} ${what}`;
  if (!clusterSetup) return undefined;
  if (chart) return say(clusterSetup.installs(chart), "may install the CRD first");
  const gate = GATE.exec(message)?.[1];
  if (gate) return say(clusterSetup.enables(gate), "turns it on");
  if (!mayBeNewer(diagnostic) || project.settingsOf(file).version) return undefined;
  const { minor } = project.environmentOf(file).release;
  return say(clusterSetup.runsAfter(minor), `names a later Kubernetes than 1.${minor}, which may have it`);
}

/** A built-in kind or field that is unknown, and like no other. */
function mayBeNewer({ rule, suggestion, help, resource }: Diagnostic): boolean {
  if (suggestion || !resource || !isBuiltinGroup(splitApiVersion(resource.apiVersion).group)) return false;
  return rule === "unknown-kind" || (rule === "unknown-field" && !help);
}
