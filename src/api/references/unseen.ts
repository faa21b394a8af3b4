import { grouped } from "../../base/indexing.ts";
import { child, isList, isObject, type Json, stringAt } from "../../base/json.ts";
import { memoised, once } from "../../base/lazy.ts";
import { folderOf } from "../../base/paths.ts";
import { literalPattern } from "../../base/regex.ts";
import { isBuiltinGroup } from "../../model/groups.ts";
import { splitGroupKind } from "../../model/object.ts";
import { isKustomizationName } from "../../model/tree-walk.ts";
import type { BatchContext, Group, Member } from "../batch-rule.ts";
import { WORKLOADS } from "../workloads.ts";
import { isClosed } from "./closed.ts";
import { isDefinite, type Link, type References, referencesIn, type Sought, type Target } from "./view.ts";

/** Custom resources that neither make an object nor use one, beyond what the packs say of them. */
const INERT =
  /\.(?:gateway\.networking\.k8s\.io|networking\.istio\.io|traefik\.io|traefik\.containo\.us|external-secrets\.io|cert-manager\.io|bitnami\.com|externaldns\.k8s\.io|cilium\.io|(?:kustomize|source|image|notification)\.toolkit\.fluxcd\.io|route\.openshift\.io|user\.openshift\.io|autoscaling\.k8s\.io)$|^(?:ServiceMonitor|PodMonitor|PrometheusRule|Probe|ScrapeConfig|GrafanaDashboard|GrafanaDatasource|ScaledObject|ReplicationSource|AppProject)\./;
/** Their packs say which names they give. */
const RELEASES = /^(?:HelmRelease\.helm\.toolkit\.fluxcd\.io|Application(?:Set)?\.argoproj\.io)$/;
/** Where a name is a label's, a folder's or a chart's, and no mention of an object. */
const NAMELESS = new Set(
  "labels matchLabels selector image volumeMounts ports path chart chartRef dependsOn destination".split(" "),
);
const LONGEST_NAME = 253;
/** Each search reads every file of the cluster. */
const MOST_SEARCHES = 500;

/** The kinds that are used by a name in free text, where we know of no reference. */
const NAMED_IN_TEXT = new Set(["Secret", "ConfigMap", "PersistentVolumeClaim", "ServiceAccount"]);

/** Scripts and programs make and read these, and hardly anything else. */
function isScripted(kind: string): boolean {
  return kind === "Secret" || kind === "ConfigMap";
}

function isBuiltin(kind: string): boolean {
  return isBuiltinGroup(splitGroupKind(kind).group);
}

function isOperated({ header: { groupKind } }: Member): boolean {
  return !isBuiltin(groupKind) && !INERT.test(groupKind);
}

/** What may make or use an object without our seeing it: charts, operators, scripts, and what could not be built. */
export class Unseen {
  private readonly mentions = new Map<string, readonly Member[]>();

  private readonly operated = once(() =>
    grouped(
      this.view.objects.members.filter((member) => isOperated(member) && !RELEASES.test(member.header.groupKind)),
      ({ header }) => header.name,
    ),
  );

  /** Those whose free text may hold a name: values, settings, scripts and arguments. */
  private readonly speakers = once(() => {
    const isSpeaker = (member: Member): boolean => {
      const { groupKind, kind } = member.header;
      const isFree = WORKLOADS.includes(groupKind) || groupKind === "ConfigMap" || kind === "Role";
      return !member.implied && (isFree || isOperated(member));
    };
    return grouped(this.view.objects.members.filter(isSpeaker), ({ id }) => id.file);
  });

  private readonly openNamespaces = once(() => {
    const { members, batches } = this.view.objects;
    const namespaces = new Set(members.flatMap(({ batch, header }) => (batch.incomplete && header.namespace) || []));
    for (const { source, incomplete } of batches) {
      const spec = incomplete && "declaration" in source ? source.declaration.object.spec : undefined;
      namespaces.add(stringAt(spec, "targetNamespace") ?? stringAt(spec, "destination", "namespace") ?? "");
    }
    return namespaces;
  });

  /** Whether every object of a kind that the cluster has is in view. */
  readonly isClosed = memoised((kind: string) => isClosed(kind, this.view.objects, this.context));

  /** Whether Flux or Argo CD says what the cluster gets. */
  readonly hasRoot = once(() => this.view.objects.batches.some(({ source }) => "declaration" in source));

  constructor(
    private readonly view: References,
    private readonly context: BatchContext,
  ) {}

  /**
   * Whether a link's target may come from something that is in view, though the target is not. Strong evidence gets
   * past what could not be built, or past the releases and custom resources that only have a part of the name.
   */
  mayMake(link: Sought, { isPastGaps = false, isPastOwners = false } = {}): boolean {
    const { from, kind, name, namespace } = link;
    // A release names its own Services, and is handed its Secrets, ConfigMaps and claims.
    const isOwn = ({ member, isUnsure }: Target): boolean => isUnsure && member === from && NAMED_IN_TEXT.has(kind);
    const isPassed = (maker: Target): boolean => isPastOwners && maker.kind === "*" && maker.name !== `*${name}*`;
    if (this.view.makersOf(link).some((maker) => !isOwn(maker) && !isPassed(maker))) return true;
    if (!isBuiltin(kind)) return false;
    const isOpen = from.batch.incomplete || (isDefinite(namespace) && this.openNamespaces().has(namespace));
    if (isOpen && !isPastGaps) return true;
    if (from.batch.kind === "file" && this.view.objects.batches.some(({ incomplete }) => incomplete)) return true;
    // Operators name what they make after its owner.
    const words = name.slice(0, LONGEST_NAME).split("-");
    const runs = words.flatMap((_, start) =>
      words.slice(start).map((__, more) => words.slice(start, start + more + 1)),
    );
    const isNear = ({ header }: Member): boolean =>
      !isDefinite(namespace) || !isDefinite(header.namespace) || header.namespace === namespace;
    return (isPastOwners ? [words] : runs).some((run) => this.operated().get(run.join("-"))?.some(isNear));
  }

  /** Whether a script, a chart's values or an operator's resource names a link's target, and so may make it. */
  isSpokenOf(link: Link): boolean {
    const isReferrer = (member: Member): boolean => this.view.linksOf(member).some(({ name }) => name === link.name);
    const mayMake = (member: Member): boolean => !isReferrer(member) && (isScripted(link.kind) || isOperated(member));
    return isBuiltin(link.kind) && (this.mentioning(link.name)?.some(mayMake) ?? true);
  }

  /** Whether nothing refers to a target, or so much as mentions it. `link` is the one that may be meant for it. */
  isUnused(target: Target, link: Link): boolean {
    if (this.view.usersOf(target).length > 0) return false;
    if (!NAMED_IN_TEXT.has(target.kind)) return true;
    // What could not be built may use it.
    if (target.member.batch.incomplete && folderOf(target.member.id.file) !== folderOf(link.from.id.file)) return false;
    const written = target.isMade ? target.name : (target.member.formerly?.at(-1)?.name ?? target.name);
    // A link to the same name elsewhere is no use of this one.
    const isOther = (member: Member): boolean =>
      member !== target.member &&
      member !== link.from &&
      (isScripted(target.kind) || isOperated(member)) &&
      !this.view.linksOf(member).some(({ name }) => name === written);
    return this.mentioning(written)?.every((member) => !isOther(member)) ?? false;
  }

  /** Whether a part of the repository that may be for the same cluster has the target: not another overlay of this app. */
  isElsewhere({ from, kind, name }: Link): boolean {
    const namesakes = this.context.everywhere(kind).find(kind, name);
    if (namesakes.length === 0) return false;
    const own = new Set(this.context.objectsOf(from.id.file).batches.map(({ cluster }) => cluster));
    return namesakes.some(({ batch }) => !own.has(batch.cluster));
  }

  /** With no root to keep them apart, a program may dial another overlay. Whether one has the very Service. */
  isInOtherOverlay({ kind, name, namespace, isGuess }: Link): boolean {
    if (kind !== "Service" || !isGuess || this.hasRoot()) return false;
    const namesakes = this.context.everywhere(kind).find(kind, name);
    return namesakes.some(({ header }) => header.namespace === namespace);
  }

  /** Nothing once there have been too many searches. */
  private mentioning(name: string): readonly Member[] | undefined {
    if (!this.mentions.has(name) && this.mentions.size < MOST_SEARCHES) {
      // A single word is in any prose, and so counts only where it ends a value or a line.
      const word = new RegExp(
        `(?<![\\w.-])${literalPattern(name)}${name.includes("-") ? "(?![\\w-])" : "[\"']?$"}`,
        "m",
      );
      const { mayMention, sent } = this.context;
      // The content of a generated object is in other files than its own.
      const mayHold = (file: string): boolean => isKustomizationName(file) || mayMention(file, name);
      const holders = [...this.speakers()].flatMap(([file, members]) => (mayHold(file) ? members : []));
      const speaks = (member: Member): boolean => {
        const { metadata, ...body } = sent(member);
        return says([body, child(metadata, "annotations") ?? null], word, WORKLOADS.includes(member.header.groupKind));
      };
      this.mentions.set(name, holders.filter(speaks));
    }
    return this.mentions.get(name);
  }
}

const known = new WeakMap<Group, Unseen>();

export function unseenIn(objects: Group, context: BatchContext): Unseen {
  const unseen = known.get(objects) ?? new Unseen(referencesIn(objects), context);
  known.set(objects, unseen);
  return unseen;
}

function says(value: Json | undefined, word: RegExp, isWorkload: boolean): boolean {
  if (typeof value === "string") return word.test(value);
  if (isList(value)) return value.some((item) => says(item, word, isWorkload));
  return Object.entries(isObject(value) ? value : {}).some(
    ([key, item]) => !NAMELESS.has(key) && !(isWorkload && key === "name") && says(item, word, isWorkload),
  );
}
