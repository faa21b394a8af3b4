import { stringAt } from "../base/json.ts";
import { once } from "../base/lazy.ts";
import { isWithin } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { OPERATOR_BUNDLE } from "../model/gitops-kinds.ts";
import { shown } from "../model/tree-walk.ts";
import type { Unit } from "../model/unit.ts";
import { isArchived } from "../plan/origins.ts";
import { isTestInput } from "../plan/roles.ts";
import { scaffoldOf } from "../plan/scaffolds.ts";
import { scriptedWords } from "../plan/scripted-words.ts";
import { asUnchecked } from "../report/excuses.ts";
import type { Traced } from "../report/trace.ts";
import type { Project } from "./project.ts";

const BUILD_FAULTS = ["invalid-kustomization", "invalid-yaml"];

type Excuser = (finding: Traced) => string | undefined;

/** What nothing applies may be retired, or another tool's input. What no cluster will see becomes `unchecked`. */
export function excuseUnsent(project: Project, unit: Unit, findings: readonly Traced[]): readonly Traced[] {
  const { source, applier } = unit;
  const isLone = source.kind === "file" && source.role === "loose";
  if (findings.length === 0 || applier || !(isLone || source.kind === "kustomization")) return findings;
  const [retired, input] = [asRetired(project, unit), (isLone ? asScriptInput : asToolInput)(project, unit)];
  const excused = findings.map((finding) =>
    finding.severity === "info" ? finding : asUnchecked(finding, retired(finding) ?? input(finding)),
  );
  return unit.isSwitchedOff ? excused.map(asDormant) : excused;
}

/** The fault is real, and does no harm until the file is listed again. */
function asDormant(finding: Traced): Traced {
  if (finding.severity !== "error") return finding;
  return { ...finding, severity: "warning", message: `${finding.message}; but a kustomization comments this file out` };
}

/** A move to an archive breaks relative paths. The folder's name counts only where what is applied is in view. */
function asRetired({ tree, plan }: Project, { anchor }: Unit): Excuser {
  const isRetired = once(
    () =>
      isArchived(tree, anchor) &&
      plan.units().some((other) => "declaration" in other.source && !isArchived(tree, other.anchor)),
  );
  return ({ rule, severity, at }) =>
    severity === "error" && rule !== "invalid-yaml" && isRetired() && isArchived(tree, at.object.file)
      ? "this is archived, and neither Flux nor Argo CD applies it"
      : undefined;
}

function asScriptInput({ tree, objects }: Project, { anchor }: Unit): Excuser {
  const words = once(() => scriptedWords(tree, anchor));
  return ({ at }) => {
    if (at.part === "key" || words().length === 0) return undefined;
    const text = stringAt(objects.written(at.object), ...at.path);
    const found = words().find(({ word }) => text?.includes(word));
    return found && `${quoted(shown(tree, found.script))} fills in this value`;
  };
}

function asToolInput({ tree, each }: Project, unit: Unit): Excuser {
  const scaffold = once(() => scaffoldOf(tree, unit.anchor));
  const isBundle = once(() =>
    each.recordsOf(unit.id).records.some(({ header }) => header.groupKind === OPERATOR_BUNDLE),
  );

  return ({ rule, at, outcome, resource }) => {
    if (isTestInput(tree, unit.anchor) && isTestInput(tree, at.object.file)) return "this is a test's data";
    if (outcome === "dropped" && resource?.kind.endsWith("WebhookConfiguration") && isBundle())
      return "this is input to an operator bundle, and OLM writes its own webhook configurations";
    const folder = BUILD_FAULTS.includes(rule) ? scaffold() : undefined;
    return folder && isWithin(folder, at.object.file)
      ? `${quoted(shown(tree, folder))} holds templates, which may be filled in and built elsewhere`
      : undefined;
  };
}
