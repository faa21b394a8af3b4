import { join } from "node:path";
import { definedKinds } from "../api/order.ts";
import { UsageError } from "../base/errors.ts";
import { memoised } from "../base/lazy.ts";
import { counted, listed } from "../base/text.ts";
import { idText } from "../model/object.ts";
import { installedCrds } from "../run/installed-crds.ts";
import type { Project } from "../run/project.ts";
import type { Session } from "../run/session.ts";
import { type Part, partsOf, type Source } from "./bundle.ts";
import { applierFor, awaitCrds, awaitDeployment, awaitKinds, type Kubectl, send, VERBS } from "./commands.ts";
import type { PhaseFile } from "./files.ts";
import { type Installer, needsIn } from "./needs.ts";
import { phasesOf } from "./phases.ts";
import { textOf } from "./text.ts";

/** The errors that the phases, or the way in which they are sent, take away. */
const CURED = /^(?:(?:crd|namespace)-not-ready|too-large-for-apply|generated-name)$/;
const MOST_KINDS = 5;

interface Plan {
  readonly files: readonly PhaseFile[];
  /** For a POSIX shell, one a line. */
  readonly commands: readonly string[];
  /** What may still go wrong. */
  readonly notes: readonly string[];
}

/** Plans the split of some files. The session must be a literal one, as kubectl sends what is written. */
export function planSplit(session: Session, sources: readonly Source[], out: string): Plan {
  const parts = sources.flatMap(partsOf);
  for (const source of sources) session.setStream(source.file, source);
  const paths = sources.map(({ file }) => file);
  const project = session.select(paths)[0]?.project;
  const first = parts[0]?.id.file;
  if (!project || !first)
    throw new UsageError(
      `${listed(
        sources.map(({ name }) => name),
        "and",
      )}: no objects to split`,
    );
  const { applier = "", crds } = project.settings.of(first);
  const isInstalled = (groupKind: string): boolean => installedCrds(project, crds).defines(groupKind);
  const needsOf = memoised(needsIn(parts, installersIn(parts, paths, project), isInstalled));
  const asked = isKubectl(applier) ? applier : "kubectl-apply";

  const phases = phasesOf(parts, needsOf).map((phase) => ({ ...phase, runs: runsOf(phase.parts, asked) }));
  const digits = Math.max(2, String(phases.flatMap(({ runs }) => runs).length).length);
  const files: PhaseFile[] = [];
  const commands = phases.flatMap(({ role, parts: members, admitters, runs }) => [
    ...admitters.map(awaitDeployment),
    ...awaitKinds(members.filter((part) => needsOf(part).kindFrom === "run-time")),
    ...runs.map((run) => {
      const name = `${String(files.length + 1).padStart(digits, "0")}-${role}.${run.json ? "json" : "yaml"}`;
      files.push({ name, text: textOf(run.parts) });
      return send(join(out, name), run.applier);
    }),
    ...awaitCrds(members),
  ]);

  const unseen = parts.filter((part) => needsOf(part).kindFrom === "unseen").map(({ header }) => header.groupKind);
  const errors = session
    .checkNow(paths)
    .findings.filter(({ severity, rule }) => severity === "error" && !CURED.test(rule));
  return { files, commands, notes: notesOn([...new Set(unseen)], errors.length) };
}

function isKubectl(applier: string): applier is Kubectl {
  return Object.hasOwn(VERBS, applier);
}

function installersIn(parts: readonly Part[], files: readonly string[], project: Project): Installer[] {
  const byId = new Map(parts.map((part) => [idText(part.id), part]));
  const crds = project.across.groupOf(files.flatMap((file) => project.plan.unitsOf(file))).facts(definedKinds);
  return crds.flatMap(({ member, fact }) => {
    const part = member.implied && byId.get(idText(member.id));
    return part ? { ...fact, part } : [];
  });
}

interface Run {
  readonly applier: Kubectl;
  readonly json: boolean;
  readonly parts: Part[];
}

/** A file is sent in one way and read by one parser. Some JSON, such as `"\/"`, is not YAML to kubectl. */
function runsOf(parts: readonly Part[], asked: Kubectl): Run[] {
  const runs: Run[] = [];
  const sent = parts.map((part) => ({ part, applier: applierFor(part, asked) }));
  for (const wanted of new Set([asked, "kubectl-server-side", "kubectl-create"])) {
    for (const { part, applier } of sent.filter((one) => one.applier === wanted)) {
      const { json } = part.passage;
      const last = runs.at(-1);
      if (last?.applier === applier && last.json === json) last.parts.push(part);
      else runs.push({ applier, json, parts: [part] });
    }
  }
  return runs;
}

function notesOn(unseen: readonly string[], errors: number): string[] {
  const rest = unseen.length > MOST_KINDS ? [counted(unseen.length - MOST_KINDS, "other kind")] : [];
  const kinds = listed([...unseen.slice(0, MOST_KINDS), ...rest], "and");
  return [
    ...(kinds ? [`nothing here is known to install ${kinds}, which the cluster must serve already`] : []),
    ...(errors ? [`splitting leaves ${counted(errors, "error")} in these objects: see \`kubevet --literal\``] : []),
  ];
}
