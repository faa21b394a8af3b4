import { grouped } from "../../base/indexing.ts";
import { once } from "../../base/lazy.ts";
import { isPluralOf, nearest } from "../../base/spelling.ts";
import { HELM_RELEASE } from "../../model/gitops-kinds.ts";
import { asWritten, isUnknown } from "../../model/unknown.ts";
import type { BatchContext, Group, Member, Removed } from "../batch-rule.ts";
import { ANY_NAMESPACE, type Need } from "./facts.ts";
import { areVariants, HASHED, isBeside, likelyMeant, misspelled } from "./likeness.ts";
import { type Unseen, unseenIn } from "./unseen.ts";
import {
  areTogether,
  isClusterScoped,
  isClusterScopedKind,
  isDefinite,
  isInReach,
  type Link,
  type References,
  referencesIn,
  type Target,
} from "./view.ts";

/** What a pack says about how to weigh one sort of reference. */
export interface Weighing {
  /** The kinds that are easily taken for each other. */
  readonly to: readonly string[];
  readonly without?: readonly ("kind" | "namespace" | "name")[];
  /** Only the repository makes such objects. */
  readonly closed?: boolean;
}

/** Why a reference is known to lead nowhere. An absence alone is none: most of a cluster is out of view. */
export type Evidence = { readonly isCertain: boolean } & (
  | { readonly sort: "lacks"; readonly target: Target; readonly need: Need; readonly has: readonly string[] }
  | { readonly sort: "renamed"; readonly member: Member }
  | { readonly sort: "kind" | "namespace" | "name"; readonly target: Target }
  | { readonly sort: "removed"; readonly removed: Removed; readonly successor?: Target }
  | { readonly sort: "closed"; readonly others: readonly Target[] }
);

/** People make these by hand, and give a ConfigMap and a Secret one name. */
const SETTINGS = ["Secret", "ConfigMap"];
/** Few of these are made by hand, and many namespaces use one. */
const SHARED = /^(?:Service$|Gateway\.|Middleware\.)/;
/** These do nothing but serve what names them, and a cluster has few. */
const PROVIDERS = /^(?:Helm|OCI)Repository\.|^(?:Cluster)?(?:Issuer|SecretStore)\./;
/** Among more unused objects than this, a likeness is chance. */
const MOST_COMPARED = 500;
const COMMON_USERS = 4;

/** Weighs the evidence about the references of one cluster. */
class ClusterEvidence {
  private readonly unseen: Unseen;

  private readonly byFormerName = once(() =>
    grouped(
      this.view.objects.members.flatMap((member) => (member.formerly ?? []).map(({ name }) => ({ member, name }))),
      ({ member, name }) => `${member.header.groupKind}/${name}`,
    ),
  );

  private readonly removals = once(() =>
    grouped(this.context.removed(), ({ header }) => `${header.groupKind}/${header.name}`),
  );

  private readonly linksByKind = once(() => grouped(this.view.links, ({ kind }) => kind));

  /** For near names, by kind and namespace. */
  private readonly candidates = new Map<string, readonly Target[]>();

  constructor(
    private readonly view: References,
    private readonly context: BatchContext,
  ) {
    this.unseen = unseenIn(view.objects, context);
  }

  weigh(link: Link, how: Weighing): Evidence[] {
    if (link.isOptional || isUnknown(link.name)) return [];
    const targets = this.view.targetsOf(link);
    if (targets.length > 0) return (link.needs ?? []).flatMap((need) => this.lack(link, need, targets) ?? []);
    const found = this.renamed(link) ?? this.absence(link, how);
    return found && !this.view.makersOf(link).some(({ isUnsure, isMade }) => isMade && !isUnsure) ? [found] : [];
  }

  private lack(link: Link, need: Need, targets: readonly Target[]): Evidence | undefined {
    const target = targets.find((one) => isInReach(link, one));
    const mayHave = ({ parts }: Target): boolean => parts?.[need.part]?.includes(need.value) ?? true;
    if (!target || targets.some(mayHave) || this.view.makersOf(link).some(({ isUnsure }) => !isUnsure))
      return undefined;
    // Lone files may be alternatives, and a job or a controller may add to a Secret.
    const isLone = target.member.batch !== link.from.batch && link.from.batch.kind === "file";
    if (isLone && link.kind === "Secret" && this.isNamesake(target, link, need)) return undefined;
    const isCertain = !isLone && link.kind !== "Secret" && link.namespace !== ANY_NAMESPACE;
    return { sort: "lacks", target, need, has: target.parts?.[need.part] ?? [], isCertain };
  }

  /** Examples reuse a Secret's name. This one has no namespace and no such key, and is just what another file asks for. */
  private isNamesake(target: Target, link: Link, { part, value }: Need): boolean {
    const keys = target.parts?.[part] ?? [];
    if (target.namespace !== undefined || keys.length === 0 || nearest(value, keys)) return false;
    const others = this.view.usersOf(target).filter(({ from }) => from.batch !== link.from.batch);
    return [...grouped(others, ({ from }) => from.id.file).values()].some((links) => {
      const asked = new Set(links.flatMap(({ needs = [] }) => needs.map((need) => need.value)));
      return asked.size === keys.length && keys.every((key) => asked.has(key));
    });
  }

  /** kustomize gave the target a hash or an affix, and did not follow this reference. */
  private renamed(link: Link): Evidence | undefined {
    for (const { member } of this.byFormerName().get(`${link.kind}/${link.name}`) ?? []) {
      const name = asWritten(member.header.name ?? "");
      const target = this.view.selfOf(member);
      if (!target || name === link.name || !name.includes(link.name) || !isInReach(link, target)) continue;
      const isTogether = member.batch === link.from.batch;
      // Nobody can foresee a hash, so nothing else in the batch is meant.
      const holds = HASHED.test(name)
        ? isTogether || !this.unseen.mayMake(link)
        : isTogether && !this.unseen.mayMake(link);
      if (holds) return { sort: "renamed", member, isCertain: false };
    }
    return undefined;
  }

  private absence(link: Link, how: Weighing): Evidence | undefined {
    const allows = (sort: "kind" | "namespace" | "name"): boolean => !how.without?.includes(sort);
    const isClosed = how.closed === true && this.unseen.isClosed(link.kind);
    const removed = this.removed(link);
    const elsewhere = (): Evidence | false | undefined => allows("namespace") && this.otherNamespace(link, how);
    // A Kustomization and its HelmRelease mostly have one name, so there a namesake of the right kind says more.
    const clue =
      (how.closed && elsewhere()) ||
      (allows("kind") && this.otherKind(link, how)) ||
      elsewhere() ||
      (allows("name") && this.nearName(link, how.closed || removed !== undefined)) ||
      undefined;
    const closed =
      isClosed &&
      !this.isWidelyUsed(link) &&
      ({ sort: "closed", others: this.view.candidatesFor(link), isCertain: true } as const);
    const successor = clue?.sort === "name" ? clue.target : undefined;
    const found = removed ? { ...removed, successor } : (clue ?? closed);
    if (!found) return undefined;
    if (how.closed) {
      const isMade = this.view.makersOf(link).some(({ kind }) => kind === link.kind);
      return isMade || (!this.unseen.hasRoot() && this.unseen.isElsewhere(link))
        ? undefined
        : { ...found, isCertain: found.isCertain || isClosed };
    }
    // kustomize rewrote the reference to the hashed name of a namesake of the other kind.
    const isMisled = found.sort === "kind" && HASHED.test(link.name);
    // Files of one folder are written for each other, whatever a remote base adds. A plugin mostly makes Secrets.
    // A chart's plain templates are written for what its other templates and its subcharts make.
    const { incomplete, isKustomized } = link.from.batch;
    const isNeighbour =
      found.sort === "name" && link.kind !== "Secret" && (isKustomized || !incomplete) && isBeside(found.target, link);
    const isSlip = found.sort === "name" && this.isSlipInBatch(found.target, link);
    const isExcused = (): boolean =>
      this.unseen.mayMake(link, { isPastGaps: isNeighbour, isPastOwners: isSlip }) ||
      this.unseen.isSpokenOf(link) ||
      (found.sort === "name" && this.unseen.isElsewhere(link)) ||
      (found.sort === "namespace" && this.unseen.isInOtherOverlay(link));
    return isMisled || !isExcused() ? found : undefined;
  }

  /** A name that many files rely on has been made somehow, or nothing of the cluster would run. */
  private isWidelyUsed({ kind, name, namespace, from }: Link): boolean {
    return this.isCommon({ kind, name, namespace, member: from, isMade: true, isUnsure: false, at: from.at() });
  }

  private otherKind(link: Link, { to }: Weighing): Evidence | undefined {
    for (const kind of to.filter((other) => other !== link.kind)) {
      const asked = { ...link, kind };
      const target = this.view.targetsOf(asked).find((one) => isInReach(asked, one));
      if (target && (!SETTINGS.includes(kind) || HASHED.test(link.name) || this.unseen.isUnused(target, link))) {
        return { sort: "kind", target, isCertain: false };
      }
    }
    return undefined;
  }

  /** A name that many namespaces have, or that is used where it is, says little about one more namespace. */
  private otherNamespace(link: Link, { closed }: Weighing): Evidence | undefined {
    const namesakes = this.view.named(link.kind, link.name);
    const [target] = namesakes;
    if (!isDefinite(link.namespace)) return undefined;
    if (!target) return link.kind === "Service" ? this.otherRelease(link) : undefined;
    if (isClusterScoped(target)) return undefined;
    if (!closed && namesakes.some(({ namespace }) => namespace !== target.namespace)) return undefined;
    const isShared = closed || SHARED.test(link.kind);
    return isShared || this.unseen.isUnused(target, link) ? { sort: "namespace", target, isCertain: false } : undefined;
  }

  /** A chart's Service is not in view, but mostly has the name of its release. */
  private otherRelease(link: Link): Evidence | undefined {
    const [target, another] = this.view.named(HELM_RELEASE, link.name);
    const homes =
      target && this.view.makersOf({ ...link, namespace: undefined }).filter(({ member }) => member === target.member);
    const home = homes?.[0];
    const isApart = home && !another && isDefinite(home.namespace) && home.namespace !== link.namespace;
    return isApart && this.unseen.hasRoot()
      ? { sort: "namespace", target: { ...home, kind: link.kind, name: link.name }, isCertain: false }
      : undefined;
  }

  /** `isGone`: the target is known to be missing, or is of a kind that many share, so any near name is worth a hint. */
  private nearName(link: Link, isGone: boolean): Evidence | undefined {
    const key = `${isGone} ${link.kind} ${link.namespace}`;
    const isFree = (target: Target): boolean =>
      isGone || this.isCommon(target) || this.view.usersOf(target).length === 0;
    const candidates = this.candidates.get(key) ?? this.view.candidatesFor(link).filter(isFree);
    this.candidates.set(key, candidates);
    if (candidates.length > MOST_COMPARED) return undefined;
    const { targets, isMisspelled } = likelyMeant(link, candidates);
    const [target, another] = targets.filter(
      (one) => (isMisspelled && (isGone || this.isSlipFor(one, link))) || this.unseen.isUnused(one, link),
    );
    const isOne = target && (!another || another.name === target.name);
    const meant = isOne ? target : this.variantOf(link, candidates);
    return meant && { sort: "name", target: meant, isCertain: false };
  }

  /** The provider of nearly that name, when every other reference shows that providers are written in the repository. */
  private variantOf(link: Link, candidates: readonly Target[]): Target | undefined {
    if (!PROVIDERS.test(link.kind) || !this.unseen.hasRoot()) return undefined;
    const isMeant = (one: Target): boolean =>
      areVariants(link.name, one.name) && (this.view.usersOf(one).length === 0 || this.isSlipFor(one, link));
    const [target, another] = candidates.filter((one) => isInReach(link, one) && isMeant(one));
    const others = target && !another ? this.linksByKind().get(link.kind) : undefined;
    const isFound = (other: Link): boolean => isUnknown(other.name) || this.view.targetsOf(other).length > 0;
    const isAlone = others?.every((other) => other.from.id.file === link.from.id.file || isFound(other));
    return isAlone && (others?.length ?? 0) > COMMON_USERS ? target : undefined;
  }

  /** A letter from an unused object that is applied with it says more than a word shared with a chart or an operator. */
  private isSlipInBatch(target: Target, link: Link): boolean {
    const isUnused = this.view.usersOf(target).length === 0;
    return isUnused && areTogether(target.member, link.from) && misspelled(link.name, [target.name]) !== undefined;
  }

  private isCommon(target: Target): boolean {
    return new Set(this.view.usersOf(target).map(({ from }) => from.id.file)).size >= COMMON_USERS;
  }

  /** Many files spell a name one way, and just one object another. */
  private isSlipFor(target: Target, link: Link): boolean {
    const isAlone = this.view.usersOf({ ...target, name: link.name }).every(({ from }) => from === link.from);
    return (
      isAlone && this.isCommon(target) && !isPluralOf(link.name, target.name) && !isPluralOf(target.name, link.name)
    );
  }

  /** Under `--against`: the cluster had it, and the change takes it away. */
  private removed(link: Link): (Evidence & { sort: "removed" }) | undefined {
    const removed = this.removals()
      .get(`${link.kind}/${link.name}`)
      ?.find(({ header }) => header.namespace === link.namespace || isClusterScopedKind(link.kind));
    return removed && { sort: "removed", removed, isCertain: removed.isPruned };
  }
}

const byGroup = new WeakMap<Group, ClusterEvidence>();

export function evidenceIn(objects: Group, context: BatchContext): ClusterEvidence {
  const found = byGroup.get(objects) ?? new ClusterEvidence(referencesIn(objects), context);
  byGroup.set(objects, found);
  return found;
}
