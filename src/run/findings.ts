import { grouped } from "../base/indexing.ts";
import { relativeTo } from "../base/paths.ts";
import { counted } from "../base/text.ts";
import { SKIPPED_ROLES } from "../build/documents.ts";
import type { Location } from "../model/finding.ts";
import type { Diagnostic } from "../model/report.ts";
import { isKustomizationName } from "../model/tree-walk.ts";
import type { ClusterId, Unit } from "../model/unit.ts";
import { readClusterSetup } from "../plan/cluster-setup.ts";
import { excused } from "../report/excuses.ts";
import { locate } from "../report/locate.ts";
import { type Found, mergeFindings } from "../report/merge.ts";
import { concealed } from "../report/outside.ts";
import { withSeverities } from "../report/severities.ts";
import { applySuppressions, UNUSED } from "../report/suppress.ts";
import { placeKey, type Traced, traceFinding } from "../report/trace.ts";
import { type Change, changeOf } from "./against/index.ts";
import { mayHoldSuppressions } from "./check-each.ts";
import { outcomesOf, summaryOf } from "./coverage.ts";
import { idleTargets } from "./idle-targets.ts";
import type { Project } from "./project.ts";
import { concernOfRendered } from "./render/concern.ts";
import { isReleaseUnit } from "./render/plan.ts";
import { withoutRepeats } from "./render/repeats.ts";
import type { Selection } from "./selection.ts";
import { excuseUnsent, excuseUnsentCluster } from "./unsent.ts";

/** The units whose builds read some of the files, each once. */
export function unitsReading({ plan }: Project, files: readonly string[]): Unit[] {
  return [...new Set(files.flatMap((file) => plan.unitsOf(file)))].flatMap((id) => plan.unit(id) ?? []);
}

/** With those that the files declare: a Flux Kustomization's missing path or bad patch is a fault of its own file. */
export function unitsTouchedBy({ plan }: Project, files: readonly string[]): Unit[] {
  const ids = new Set(files.flatMap((file) => [...plan.unitsOf(file), ...plan.declaredBy(file)]));
  return [...ids].flatMap((id) => plan.unit(id) ?? []);
}

/** What the change since the commit of `--against` does to the selected files. */
export function changeIn({ project, files, others }: Selection): Change | undefined {
  const { earlier } = project;
  return earlier && changeOf(project, earlier, new Set([...files, ...others]), unitsTouchedBy(project, files));
}

/** Everything to report for some files of a repository, after suppression and with the user's severities. */
export function findingsOf(
  { project, files, others }: Selection,
  change: Change | undefined,
  isHasty = false,
): Diagnostic[] {
  const { plan, tree, settings } = project;
  const given = new Set(files);
  const asked = others.length > 0 ? new Set([...files, ...others]) : given;
  const isAsked = ({ at }: { at: Location }): boolean => asked.has(at.object.file);
  const forgiven = new Set(change?.forgiven.map(faultOf));
  const concerns =
    project.rendering && concernOfRendered(plan, files, (file) => summaryOf(project, file).skipped !== undefined);
  const isWanted = (finding: Traced, unit: Found["unit"]): boolean =>
    (concerns?.(finding, unit?.id) ?? (isAsked(finding) || !!finding.related?.some(isAsked))) &&
    !(forgiven.size > 0 && forgiven.has(faultOf(finding)));
  const kept = (all: readonly Found[], test: typeof isWanted): Found[] =>
    all.map(({ unit, findings }) => ({
      unit,
      findings: findings.filter((finding) => test(finding, unit) && !settings.ignores(finding.at.object.file)),
    }));
  // A file that is gone can leave a kustomization broken.
  const units = unitsTouchedBy(project, [...files, ...others]).filter(
    ({ source }) => source.kind !== "file" || given.has(source.file),
  );
  const ofValues = project.releaseCheck(units);
  const found = [
    ...kept([...foundIn(project, units, change, isHasty), ...ofValues], isWanted),
    ...kept(change?.found ?? [], () => true),
  ];
  const merged = mergeFindings(found, (file) => plan.unitsOf(file).filter((id) => !isReleaseUnit(id)).length);
  const byFile = grouped(locate(project.rendering ? withoutRepeats(merged) : merged, tree), ({ file }) => file);
  for (const file of files) if (!byFile.has(file) && suppresses(project, file)) byFile.set(file, []);
  return [...byFile].flatMap(([file, diagnostics]) => asSettled(project, file, diagnostics, given.has(file)));
}

/** An overlay that is given alone may send a base's faulty object, which is not reported. That must not look like a pass. */
export function notesOn(project: Project, files: readonly string[]): string[] {
  const given = new Set(files);
  const isGiven = ({ at }: { at: Location }): boolean => given.has(at.object.file);
  const elsewhere = unitsReading(
    project,
    files.filter((file) => isKustomizationName(file)),
  )
    .filter(({ anchor }) => given.has(anchor))
    .flatMap(({ id }) => project.each.resultOf(id).findings)
    .filter((finding) => finding.severity === "error" && !isGiven(finding) && !finding.related?.some(isGiven));
  const faulty = [...new Set(elsewhere.map(({ at }) => at.object.file))].filter(
    (file) => !project.settings.ignores(file),
  );
  if (!faulty[0]) return [];
  const more = faulty.length > 1 ? ` and ${counted(faulty.length - 1, "other file")}` : "";
  return [
    `what was given takes in ${relativeTo(project.cwd, faulty[0])}${more}, where there may be errors: check that too`,
  ];
}

function faultOf({ rule, at, message, resource }: Traced): string {
  return JSON.stringify([rule, placeKey(at), message, resource]);
}

function foundIn(project: Project, units: readonly Unit[], change: Change | undefined, isHasty: boolean): Found[] {
  const { each, across, objects, plan } = project;
  const ids = new Set(units.map(({ id }) => id));
  across.setInput([...ids]);
  if (change) across.setChange(change);
  // To trace a finding is to build its units, so those that cannot touch the files are passed over first.
  const mayTouch = ({ at }: { at: Location }): boolean => !at.built || ids.has(at.built.unit);
  const ofCluster = (cluster: ClusterId): readonly Traced[] => {
    const traced = ((isHasty ? across.lastFindingsIn(cluster) : undefined) ?? across.findingsIn(cluster))
      .filter((finding) => mayTouch(finding) || finding.related?.some(mayTouch))
      .map((finding) => traceFinding(finding, objects));
    return excuseUnsentCluster(project, cluster, traced);
  };
  const clusters = new Set([...units.map(({ cluster }) => cluster), ...(change?.removed.keys() ?? [])]);
  const ofClusters = [...clusters].flatMap(ofCluster);
  const idle = units.flatMap(({ id }) => idleTargets(id, plan, (unit) => each.resultOf(unit).targets ?? []));
  return [
    ...units.map((unit) => {
      const { findings } = each.resultOf(unit.id);
      const isOwn = ({ at }: { at: Location }): boolean => plan.unitsOf(at.object.file).includes(unit.id);
      return { unit, findings: excuseUnsent(project, unit, unit.isUmbrella ? findings.filter(isOwn) : findings) };
    }),
    { findings: [...ofClusters, ...idle] },
  ];
}

/** What comments, the repository's own setup and the config make of a file's findings. */
function asSettled(project: Project, file: string, found: Diagnostic[], isGiven: boolean): Diagnostic[] {
  const { tree } = project;
  const { rulebook, release, settings } = project.settings.environmentOf(file);
  const isSuppressing = isGiven ? suppresses(project, file) : mayHoldSuppressions(tree.text(file));
  const left = isSuppressing ? applySuppressions(file, tree.text(file) ?? "", found, rulebook.all) : found;
  // Only some findings of a file that was not given are here, so its other comments are not known to be unused.
  const wanted = isGiven ? left : left.filter(({ rule }) => rule !== UNUSED);
  const assumedMinor = settings.version ? undefined : release.minor;
  const judged = tree.reach === "deep" ? wanted.map((it) => excused(it, readClusterSetup(tree), assumedMinor)) : wanted;
  const shown = judged.map((it) => concealed(it, (other) => tree.leadsOutside(other), rulebook.all));
  return withSeverities(shown, settings.severities, rulebook.all);
}

function suppresses(project: Project, file: string): boolean {
  const [outcome] = outcomesOf(project, file);
  if (outcome) return !!outcome.suppresses && outcome.skipped === undefined;
  return !SKIPPED_ROLES[project.plan.roleOf(file)] && mayHoldSuppressions(project.tree.text(file));
}
