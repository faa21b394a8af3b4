import { once } from "../base/lazy.ts";
import { isWithin } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { OPERATOR_BUNDLE } from "../model/gitops-kinds.ts";
import { shown } from "../model/tree-walk.ts";
import type { Unit } from "../model/unit.ts";
import { isTestInput } from "../plan/roles.ts";
import { scaffoldOf } from "../plan/scaffolds.ts";
import { asUnchecked } from "../report/excuses.ts";
import type { Traced } from "../report/trace.ts";
import type { Project } from "./project.ts";

const BUILD_FAULTS = ["invalid-kustomization", "invalid-yaml"];

/** A kustomization that nothing applies may be another tool's input. What no cluster will see becomes `unchecked`. */
export function excuseUnsent({ tree, each }: Project, unit: Unit, findings: readonly Traced[]): readonly Traced[] {
  if (findings.length === 0 || unit.source.kind !== "kustomization" || unit.applier) return findings;
  const scaffold = once(() => scaffoldOf(tree, unit.anchor));
  const isBundle = once(() =>
    each.recordsOf(unit.id).records.some(({ header }) => header.groupKind === OPERATOR_BUNDLE),
  );

  function excuseFor({ rule, at, outcome, resource }: Traced): string | undefined {
    if (isTestInput(tree, unit.anchor) && isTestInput(tree, at.object.file)) return "this is a test's data";
    if (outcome === "dropped" && resource?.kind.endsWith("WebhookConfiguration") && isBundle())
      return "this is input to an operator bundle, and OLM writes its own webhook configurations";
    const folder = BUILD_FAULTS.includes(rule) ? scaffold() : undefined;
    return folder && isWithin(folder, at.object.file)
      ? `${quoted(shown(tree, folder))} holds templates, which may be filled in and built elsewhere`
      : undefined;
  }

  return findings.map((finding) => asUnchecked(finding, finding.severity === "info" ? undefined : excuseFor(finding)));
}
