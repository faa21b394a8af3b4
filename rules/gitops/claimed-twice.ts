import {
  addTo,
  type Batch,
  type BatchContext,
  type Declaration,
  defineBatchRule,
  describeObject,
  holdsUnknown,
  type Json,
  type JsonObject,
  jsonEquals,
  type Location,
  type Member,
  type Related,
  stringAt,
  valueAt,
} from "../../src/api/index.ts";
import { placeIn } from "./applications.ts";

/** Made once and then left alone, or merged: several appliers can share such an object. */
const SHARING: Readonly<Record<string, RegExp>> = {
  "kustomize.toolkit.fluxcd.io/ssa": /^(?:ifnotpresent|merge)$/i,
  "argocd.argoproj.io/hook": /./,
  "helm.sh/hook": /./,
};
/** Of other kinds, each application often brings the same copy, by a shared component, and no harm comes of it. */
const ONE_OWNER =
  /^(?:Deployment|StatefulSet|DaemonSet|CronJob|Service|Ingress|PersistentVolumeClaim|HelmRelease|Kustomization|Application)$/;

export default defineBatchRule({
  id: "claimed-twice",
  outcome: "breaks",
  severity: "warning",
  summary: "Two Flux Kustomizations, or two Argo CD Applications, apply the same object.",
  why: "Each takes the object from the other whenever it runs. Where their copies differ it flips between them, and when one lets go of it, it may be pruned from under the other.",
  cure: "Give the object one owner, or rename one copy.",
  source:
    "https://argo-cd.readthedocs.io/en/stable/user-guide/sync-options/#fail-the-sync-if-a-shared-resource-is-found",
  scope: "cluster",
  kinds: "*",
  collectors: [],
  check(objects, context) {
    const owners = new Set(objects.batches.filter(isOwner));
    if (owners.size < 2) return;
    const copies = new Map<string, Member[]>();
    for (const member of objects.members) {
      const { groupKind, name, namespace } = member.header;
      const place = member.namespaced === false ? "" : namespace;
      if (!owners.has(member.batch) || member.implied || !name || place === undefined || holdsUnknown([name, place]))
        continue;
      addTo(copies, `${member.batch.kind} ${groupKind} ${place}/${name}`, member);
    }
    const lone = new Set(objects.batches.flatMap(({ kind, anchor }) => (kind === "file" ? anchor : [])));
    const told = new Set<string>();
    for (const [first, ...others] of copies.values()) {
      for (const second of others)
        if (first && first.batch.label !== second.batch.label && !areOfTwoClusters(first, second, lone))
          checkPair(first, second, told, context);
    }
  },
});

function declarationOf({ source }: Batch): Declaration | undefined {
  return "declaration" in source ? source.declaration : undefined;
}

/** Two Applications whose clusters are not known may well go to different ones. */
function isOwner(batch: Batch): boolean {
  const object = declarationOf(batch)?.object;
  const spec = (...path: string[]): Json | undefined => valueAt(object, ["spec", ...path]);
  return (
    !!object &&
    spec("suspend") !== true &&
    ![spec("destination"), spec("kubeConfig"), spec("path"), spec("source", "path")].some(holdsUnknown)
  );
}

/** Two apps of apps, each applied by hand from a file of its own, that give one name to two children. */
function areOfTwoClusters(first: Member, second: Member, lone: ReadonlySet<string>): boolean {
  const [one = "", other = ""] = [first, second].map(({ batch }) => declarationOf(batch)?.at.object.file);
  const isChild = /^(?:Application|Kustomization)$/.test(second.header.kind) && first.id.file !== second.id.file;
  return isChild && one !== other && lone.has(one) && lone.has(other);
}

function checkPair(first: Member, second: Member, told: Set<string>, { sent, report }: BatchContext): void {
  const pair = `${first.batch.id}\n${second.batch.id}`;
  if (told.has(pair)) return;
  const [one, other] = [sent(first), sent(second)];
  if (isShared(one) || isShared(other)) return;
  const isAlike = jsonEquals(withoutMetadata(one), withoutMetadata(other));
  if (isAlike && !mattersAlike(first, second)) return;
  // With one file, the fault is in who takes it in, and the other objects that they share are no news.
  const isOneFile = first.id.file === second.id.file;
  if (isOneFile) told.add(pair);
  const object = second.at("metadata", "name");
  const owner = (member: Member): Related => ({
    at: pathOf(member.batch) ?? object,
    label: `${member.batch.label} applies it`,
  });
  report({
    at: isOneFile ? owner(second).at : object,
    message: `${first.batch.label} and ${second.batch.label} both apply ${describeObject(second.header)}`,
    effect: isAlike
      ? "each keeps taking it over, and either can prune it"
      : "the copies differ, and each keeps overwriting the other's",
    help: "give it one owner, or rename one copy",
    related: isOneFile
      ? [owner(first), { at: object, label: "the object" }]
      : [{ at: first.at("metadata", "name"), label: "the other copy" }, owner(first), owner(second)],
  });
}

function mattersAlike({ batch: first }: Member, { batch: second, header }: Member): boolean {
  if (first.kind === "flux" && !first.prunes && !second.prunes) return false;
  return ONE_OWNER.test(header.kind) || (first.anchor === second.anchor && header.kind === "ConfigMap");
}

function pathOf(batch: Batch): Location | undefined {
  const declaration = declarationOf(batch);
  const part = batch.source.kind === "argocd" ? batch.source.parts[0]?.path : undefined;
  return declaration && placeIn(declaration, ...(part ?? ["spec"]), "path");
}

function isShared(value: Json): boolean {
  return Object.entries(SHARING).some(([key, words]) =>
    ["annotations", "labels"].some((map) => words.test(stringAt(value, "metadata", map, key) ?? "")),
  );
}

/** Each applier adds labels of its own. */
function withoutMetadata(object: JsonObject): Json {
  return { ...object, metadata: null };
}
