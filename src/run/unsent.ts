import { isObject, valueAt } from "../base/json.ts";
import { memoised, once } from "../base/lazy.ts";
import { absolute, baseName, folderOf, isWithin } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { OPERATOR_BUNDLE } from "../model/gitops-kinds.ts";
import { shown } from "../model/tree-walk.ts";
import type { ClusterId, Unit } from "../model/unit.ts";
import { isRetired, showsWhatIsApplied } from "../plan/disuse.ts";
import { purposeAt, readLinks } from "../plan/links.ts";
import { embedderOf, generatorReading, recipeOf, scriptWriting, supplierOf, testReading } from "../plan/programs.ts";
import { isTestInput } from "../plan/roles.ts";
import { scaffoldOf } from "../plan/scaffolds.ts";
import { scriptedWords } from "../plan/scripted-words.ts";
import { asUnchecked } from "../report/excuses.ts";
import type { Traced } from "../report/trace.ts";
import type { Project } from "./project.ts";

const BUILD_FAULTS = ["invalid-kustomization", "invalid-yaml"];
const BASE = /(?:^|\/)_?bases?\//;
const EXAMPLE = /(?:^|[/._-])(?:example|sample)s?[/._-]/i;
const WIRED_BY_OLM = /WebhookConfiguration$|^CustomResourceDefinition$/;

type Excuser = (finding: Traced) => string | undefined;

/** What nothing applies may be retired, or another tool's input. What no cluster will see becomes `unchecked`. */
export function excuseUnsent(project: Project, unit: Unit, findings: readonly Traced[]): readonly Traced[] {
  const { source, applier } = unit;
  const isLone = source.kind === "file" && source.role === "loose";
  if (findings.length === 0 || applier || !(isLone || source.kind === "kustomization")) return findings;
  const [retired, input] = [asRetired(project), (isLone ? asScriptInput : asToolInput)(project, unit)];
  const wrapped = asGeneratorInput(project);
  const excused = findings.map((finding) =>
    finding.severity === "info"
      ? finding
      : asUnchecked(finding, retired(finding) ?? input(finding) ?? wrapped(finding)),
  );
  return unit.isSwitchedOff && isLone ? excused.map(asDormant) : excused;
}

/** The same for the findings about several objects. */
export function excuseUnsentCluster(project: Project, id: ClusterId, findings: readonly Traced[]): readonly Traced[] {
  const [retired, wrapped] = [asRetired(project), asGeneratorInput(project)];
  const left = findings.map((one) => (one.severity === "info" ? one : asUnchecked(one, retired(one) ?? wrapped(one))));
  return excuseSpare(project, id, left);
}

/** The warnings of a cluster that is one kustomization, which nothing applies. */
function excuseSpare(project: Project, id: ClusterId, findings: readonly Traced[]): readonly Traced[] {
  const { tree, plan } = project;
  const [only, other] = findings.some(({ severity }) => severity === "warning") ? plan.unitsIn(id) : [];
  const unit = only !== undefined && other === undefined ? plan.unit(only) : undefined;
  if (!unit || unit.applier || unit.source.kind !== "kustomization") return findings;
  const isSpare = BASE.test(shown(tree, unit.anchor)) && showsWhatIsApplied(project);
  const excuseFor: Excuser = ({ rule, outcome, resource }) => {
    if (isSpare) return "no overlay takes this base in, and neither Flux nor Argo CD applies it";
    if (outcome === "out-of-order" && unit.isSwitchedOff && showsWhatIsApplied(project))
      return "a kustomization comments this folder out, and what would apply it is likely Flux or Argo CD";
    const isUpToOlm =
      rule === "duplicate-object" || outcome === "out-of-order" || WIRED_BY_OLM.test(resource?.kind ?? "");
    return isUpToOlm && isBundle(project, unit)
      ? "this is input to an operator bundle, where OLM wires the webhooks and applies no sample"
      : undefined;
  };
  return findings.map((finding) =>
    finding.severity === "warning" ? asUnchecked(finding, excuseFor(finding)) : finding,
  );
}

/** operator-sdk may add the ClusterServiceVersion itself, and only it has a use for the scorecard's settings. */
function isBundle({ tree, each }: Project, { id, anchor }: Unit): boolean {
  if (readLinks(tree, folderOf(anchor)).some(({ path }) => baseName(path) === "scorecard")) return true;
  return each.recordsOf(id).records.some(({ header }) => header.groupKind === OPERATOR_BUNDLE);
}

/** The fault is real, and does no harm until the file is listed again. */
function asDormant(finding: Traced): Traced {
  if (finding.severity !== "error") return finding;
  return { ...finding, severity: "warning", message: `${finding.message}; but a kustomization comments this file out` };
}

/** A move to an archive breaks relative paths. */
function asRetired(project: Project): Excuser {
  return ({ rule, at }) =>
    rule !== "invalid-yaml" && isRetired(project, at.object.file)
      ? "this is archived, and neither Flux nor Argo CD applies it"
      : undefined;
}

/** A plugin may take an object for a pattern, or fill it in. What is written wrongly stays wrong. */
function asGeneratorInput({ tree, objects, plan }: Project): Excuser {
  const generatorOf = memoised((file: string) =>
    plan.roleOf(file) === "loose" ? generatorReading(tree, file) : undefined,
  );
  return ({ at, outcome }) => {
    const settings = outcome === "rejected" || outcome === "out-of-order" ? generatorOf(at.object.file) : undefined;
    if (!settings) return undefined;
    const value = valueAt(objects.written(at.object), at.path);
    const isOpen = value === undefined || (typeof value === "string" && value.includes("{{"));
    return isOpen || outcome === "out-of-order"
      ? `this is input to the generator ${quoted(shown(tree, settings))}`
      : undefined;
  };
}

function asScriptInput({ tree, objects }: Project, { anchor }: Unit): Excuser {
  const words = once(() => scriptedWords(tree, anchor));
  const test = once(() => testReading(tree, anchor));
  return ({ at, rule, resource }) => {
    const reader = test();
    if (reader) return `this is the data of ${quoted(shown(tree, reader))}`;
    const isSecretValue = rule === "invalid-value" && resource?.kind === "Secret" && at.path[0] === "data";
    if (isSecretValue && EXAMPLE.test(shown(tree, anchor))) return "an example's Secret is there to be filled in";
    const value = at.part === "key" ? undefined : valueAt(objects.written(at.object), at.path);
    if (rule === "wrong-type" && isObject(value)) {
      // To YAML, `{name}` is a map.
      const [name, other] = Object.keys(value);
      const isBraced = name !== undefined && other === undefined && tree.text(anchor)?.includes(`{${name}}`);
      return isBraced && value[name] === null ? "it looks like a placeholder" : undefined;
    }
    if (typeof value !== "string" || !/[A-Z]{2}/.test(value)) return undefined;
    if (tree.text(anchor)?.includes(`${value} # kpt-set:`)) return "kpt sets this value";
    const found = words().find(({ word }) => new RegExp(`(?<![A-Za-z\\d])${word}(?![A-Za-z\\d])`).test(value));
    return found && `it is a placeholder to ${quoted(shown(tree, found.script))}`;
  };
}

function asToolInput(project: Project, unit: Unit): Excuser {
  const { tree, objects } = project;
  const scaffold = once(() => scaffoldOf(tree, unit.anchor));
  const embedder = once(() => embedderOf(tree, unit.anchor));
  const isBundled = once(() => isBundle(project, unit));

  return ({ rule, at, outcome, resource, suggestion }) => {
    if (isTestInput(tree, unit.anchor) && isTestInput(tree, at.object.file)) return "this is a test's data";
    if (outcome === "dropped" && resource?.kind.endsWith("WebhookConfiguration") && isBundled())
      return "this is input to an operator bundle, and OLM writes its own webhook configurations";
    if (rule === "missing-field" && resource?.kind === "ClusterServiceVersion")
      return "this is input to an operator bundle, whose generator fills it in";
    if (!BUILD_FAULTS.includes(rule)) return undefined;
    const program = rule === "invalid-kustomization" && at.object.file === unit.anchor ? embedder() : undefined;
    if (program) return `${quoted(shown(tree, program))} embeds this file, and may build it elsewhere`;
    const isListing = rule === "invalid-kustomization" && at.path[0] === "resources" && !suggestion;
    const supplier = isListing ? supplierOf(tree, at.object.file) : undefined;
    if (supplier) return `none of its resources is here, and ${quoted(supplier)} may bring them together`;
    const purpose = rule === "invalid-kustomization" && !suggestion ? purposeAt(at.path) : undefined;
    const written = purpose && purpose !== "secret-input" && valueAt(objects.written(at.object), at.path);
    const path = typeof written === "string" && absolute(folderOf(at.object.file), written);
    const writer = path && scriptWriting(tree, path);
    if (writer) return `${quoted(shown(tree, writer))} writes it`;
    const recipe = path && recipeOf(tree, folderOf(path));
    if (recipe) return `${quoted(shown(tree, recipe))} is named after its folder, and may make it`;
    const folder = scaffold();
    return folder && isWithin(folder, at.object.file)
      ? `${quoted(shown(tree, folder))} holds templates, which may be filled in and built elsewhere`
      : undefined;
  };
}
