import { addTo } from "../base/indexing.ts";
import { child, type Json, stringAt, valueAt } from "../base/json.ts";
import { compareText } from "../base/text.ts";
import type { ApplierName } from "../model/applier.ts";
import type { Batch } from "../model/batch.ts";
import { CRD, groupKindOf, idText, splitApiVersion } from "../model/object.ts";
import { isUnknown } from "../model/unknown.ts";
import { defineCollector, type Group, type Member } from "./batch-rule.ts";

/** What a CRD defines. One that an operator installs at run time has no kind when it stands for its whole group. */
export const definedKinds = defineCollector<{ group: string; kind?: string }, Json>({
  id: "defined-kinds",
  kinds: [CRD],
  collect({ raw }) {
    const group = stringAt(raw, "spec", "group");
    return group ? { group, kind: stringAt(raw, "spec", "names", "kind") } : undefined;
  },
});

const SCHEDULE_ANNOTATIONS = {
  helmHook: "helm.sh/hook",
  helmWeight: "helm.sh/hook-weight",
  argoHook: "argocd.argoproj.io/hook",
  argoWave: "argocd.argoproj.io/sync-wave",
  argoOptions: "argocd.argoproj.io/sync-options",
} as const;

type Schedule = Partial<Record<keyof typeof SCHEDULE_ANNOTATIONS, string>>;

/** The annotations by which Helm and Argo CD decide when and how to apply an object. */
export const schedules = defineCollector<Schedule, Json>({
  id: "schedules",
  kinds: "*",
  collect({ raw }) {
    const annotations = valueAt(raw, ["metadata", "annotations"]);
    if (!annotations) return undefined;
    const found = Object.entries(SCHEDULE_ANNOTATIONS).flatMap(([name, key]) => {
      const value = isUnknown(annotations) ? annotations : child(annotations, key);
      return typeof value === "string" ? [[name, value]] : [];
    });
    return found.length > 0 ? Object.fromEntries(found) : undefined;
  },
});

/** The CRDs of a group of objects, written or installed at run time, that define a member's kind. */
export function definitionIndex(objects: Group): (member: Member) => readonly Member[] {
  const index = new Map<string, Member[]>();
  for (const { member, fact } of objects.facts(definedKinds)) {
    if (!fact.kind && !member.implied) continue;
    const key = groupKindOf(fact.group, fact.kind ?? "*");
    addTo(index, key, member);
  }
  return ({ header }) =>
    index.get(header.groupKind) ?? index.get(groupKindOf(splitApiVersion(header.apiVersion).group, "*")) ?? [];
}

/** Whether an object's annotation or its Application sets a sync option to `true`. Undefined: it may. */
export function syncOption(name: string, schedule: Schedule | undefined, batch: Batch): boolean | undefined {
  const own = schedule?.argoOptions ?? "";
  const options = [...commaList(own), ...(batch.syncOptions ?? [])];
  if (options.some(isUnknown)) return undefined;
  return options.includes(`${name}=true`) && !commaList(own).includes(`${name}=false`);
}

function commaList(text: string | undefined): string[] {
  return text ? text.split(",").map((item) => item.trim()) : [];
}

/** How one batch is applied. */
export interface Order {
  readonly applier: ApplierName;
  /** False when the applier is a guess that a Flux or Argo CD object in another repository could prove wrong. */
  readonly certain: boolean;
  /** Whether a first install sends the object at all. */
  applies(member: Member): boolean;
  /** Whether a CRD is served by the time that a resource of its kind is looked up. */
  crdReady(crd: Member, resource: Member): boolean;
  namespaceReady(namespace: Member, object: Member): boolean;
}

export function orderOf(objects: Group, batch: Batch): Order {
  const applier = batch.applier ?? annotatedApplier(objects) ?? "kubectl-apply";
  const certain = batch.applier !== undefined || (batch.kind !== "kustomization" && batch.kind !== "stdin");
  const scheduleOf = scheduleReader(objects);
  const inTurn = (first: Member, second: Member): boolean => first.position < second.position;
  const plain = { applier, certain, applies: () => true };
  switch (applier) {
    // Both look up every object's kind before they send the first.
    case "kubectl-apply":
    case "kubectl-server-side":
      return { ...plain, crdReady: () => false, namespaceReady: inTurn };
    case "kubectl-create":
      return { ...plain, crdReady: (crd, resource) => !crd.implied && inTurn(crd, resource), namespaceReady: inTurn };
    // CRDs and Namespaces are a stage of their own. Each later stage is dry-run as a whole before any of it is sent.
    case "flux":
      return { ...plain, crdReady: (crd) => !crd.implied, namespaceReady: () => true };
    case "helm":
      return { ...plain, ...helmOrder(batch, scheduleOf) };
    case "argocd":
      return { ...plain, ...argoOrder(batch, scheduleOf) };
  }
}

function annotatedApplier(objects: Group): ApplierName | undefined {
  const marks = objects.facts(schedules).map(({ fact }) => fact.argoHook ?? fact.argoWave);
  return marks.some((mark) => mark !== undefined && !isUnknown(mark)) ? "argocd" : undefined;
}

type ScheduleOf = (member: Member) => Schedule;

/** An implied object comes when the object that implies it does. */
function scheduleReader(objects: Group): ScheduleOf {
  const placeOf = ({ id }: Member): string => `${id.document} ${id.item} ${id.file}`;
  const written = objects.facts(schedules).filter(({ member }) => !member.implied);
  const byPlace = new Map(written.map(({ member, fact }) => [placeOf(member), fact]));
  return (member) => byPlace.get(placeOf(member)) ?? {};
}

function isVague(schedule: Schedule): boolean {
  return Object.values(schedule).some(isUnknown);
}

function integer(text: string | undefined): number | undefined {
  return text && /^[-+]?\d+$/.test(text) ? Number(text) : undefined;
}

const HELM_STAGES = { crds: 0, preInstall: 1, templates: 2, postInstall: 3, never: 4 };

function helmOrder(batch: Batch, scheduleOf: ScheduleOf): Pick<Order, "applies" | "crdReady" | "namespaceReady"> {
  const crdFiles = new Set(batch.crdFiles);
  const stageOf = (member: Member): number => {
    if (crdFiles.has(member.id.file) || crdFiles.has(idText(member.id))) return HELM_STAGES.crds;
    const events = commaList(scheduleOf(member).helmHook);
    if (events.length === 0) return HELM_STAGES.templates;
    if (events.includes("pre-install")) return HELM_STAGES.preInstall;
    return events.includes("post-install") ? HELM_STAGES.postInstall : HELM_STAGES.never;
  };
  const weightOf = (member: Member): number => integer(scheduleOf(member).helmWeight) ?? 0;
  // Hooks run by weight and then by name. Only among the rest do Namespaces and CRDs come first.
  const before = (first: Member, second: Member): boolean => {
    if (isVague(scheduleOf(first)) || isVague(scheduleOf(second))) return true;
    const stage = stageOf(second);
    if (stageOf(first) !== stage) return stageOf(first) < stage;
    if (stage === HELM_STAGES.crds || stage === HELM_STAGES.templates) return true;
    return (weightOf(first) - weightOf(second) || compareText(first.header.name ?? "", second.header.name ?? "")) <= 0;
  };
  return {
    applies: (member) => stageOf(member) !== HELM_STAGES.never,
    // The kinds of all templates that are not hooks are looked up before the first hook runs.
    crdReady: (crd, resource) =>
      stageOf(resource) === HELM_STAGES.templates ? stageOf(crd) === HELM_STAGES.crds : before(crd, resource),
    namespaceReady: before,
  };
}

function argoOrder(batch: Batch, scheduleOf: ScheduleOf): Pick<Order, "applies" | "crdReady" | "namespaceReady"> {
  const phaseOf = ({ argoHook, helmHook }: Schedule): number => {
    const hooks = commaList(argoHook ?? helmHook);
    if (hooks.some((hook) => /^(?:PreSync|pre-install|pre-upgrade)$/.test(hook))) return -1;
    return hooks.length === 0 || hooks.includes("Sync") ? 0 : 1;
  };
  const waveOf = ({ argoWave, helmWeight }: Schedule): number => integer(argoWave) ?? integer(helmWeight) ?? 0;
  return {
    applies: (member) => scheduleOf(member).argoHook !== "Skip",
    // Argo CD moves a CRD or a Namespace up into the phase and wave of the first object that needs it. For a CRD
    // that is not in the sync, it must be told not to look the kind up, and the installer must have an earlier wave.
    crdReady(crd, resource) {
      if (!crd.implied) return true;
      const installer = scheduleOf(crd);
      const user = scheduleOf(resource);
      if (isVague(installer) || isVague(user)) return true;
      const earlier = (phaseOf(installer) - phaseOf(user) || waveOf(installer) - waveOf(user)) < 0;
      return earlier && syncOption("SkipDryRunOnMissingResource", user, batch) !== false;
    },
    namespaceReady: () => true,
  };
}
