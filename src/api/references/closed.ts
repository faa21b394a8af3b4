import { type Json, listAt, stringAt, stringify, valueAt } from "../../base/json.ts";
import { absolute } from "../../base/paths.ts";
import type { Batch } from "../../model/batch.ts";
import {
  APPLICATION,
  FLUX_INSTANCE,
  FLUX_KUSTOMIZATION,
  HELM_RELEASE,
  RESOURCE_SET,
} from "../../model/gitops-kinds.ts";
import { headerOf } from "../../model/object.ts";
import { isKustomizationName, walk } from "../../model/tree-walk.ts";
import { asWritten } from "../../model/unknown.ts";
import { readEmbeddedYaml } from "../../yaml/embedded.ts";
import { objectsIn } from "../../yaml/objects.ts";
import type { BatchContext, Group, Member } from "../batch-rule.ts";

/** They make any objects from templates. */
const MAKERS = [RESOURCE_SET, "GitOpsSet.templates.weave.works", APPLICATION];
/** What a project publishes for all its users holds CRDs and a controller, and no Flux object of this cluster. */
const PUBLISHED = /crd|\/releases\/(?:latest\/)?download\/|fluxcd\/flux2\/manifests|gateway-api/i;
const CHART_OF_OBJECTS = /flux2?-sync|(?:^|[-/])(?:raw|itscontained|tenants?|resources|bootstrap)$/;

/**
 * Whether every object of a Flux kind that the cluster has is in view: Flux applies its own root from this repository,
 * and nothing that it applies may bring more. Argo CD's projects and applications are also made by hand, so never are.
 */
export function isClosed(kind: string, objects: Group, context: BatchContext): boolean {
  if (!kind.endsWith(".fluxcd.io") || MAKERS.some((maker) => objects.ofKind(maker).length > 0)) return false;
  const followed = new Set(
    objects.batches.flatMap(({ source }) => (source.kind === "flux" ? keyOf(source.declaration.object) : [])),
  );
  const isAccountedFor = (member: Member): boolean => {
    const { namespace, name } = member.header;
    if (followed.has(`${namespace}/${name}`)) return true;
    const { spec } = context.sent(member);
    const names = [name, stringAt(spec, "path"), stringAt(spec, "sourceRef", "name")];
    return valueAt(spec, ["kubeConfig"]) !== undefined || PUBLISHED.test(names.join(" "));
  };
  return (
    (objects.batches.some((batch) => isRoot(batch, objects)) || isSyncedByChart(objects, context)) &&
    objects.batches.every((batch) => !batch.incomplete || lacksOnlyPublished(batch, context)) &&
    objects.ofKind(FLUX_KUSTOMIZATION).every(isAccountedFor) &&
    !objects.ofKind(HELM_RELEASE).some((member) => mayHoldAnything(context.sent(member).spec))
  );
}

function keyOf(object: Json): string {
  const { namespace, name } = headerOf(object);
  return `${namespace}/${name}`;
}

/** It applies itself and its source, or Flux's operator makes both. */
function isRoot({ id, source }: Batch, objects: Group): boolean {
  if (source.kind !== "flux") return false;
  const { object, at } = source.declaration;
  const isOwn = ({ batch }: Member): boolean => batch.id === id;
  const isInstance = (member: Member): boolean => member.id.file === at.object.file;
  if (objects.ofKind(FLUX_INSTANCE).some(isInstance)) return true;
  const [kind, name = ""] = ["kind", "name"].map((key) => stringAt(object, "spec", "sourceRef", key));
  const hasSource = objects.find(`${kind}.source.toolkit.fluxcd.io`, name).length > 0;
  return hasSource && objects.find(FLUX_KUSTOMIZATION, headerOf(object).name ?? "").some(isOwn);
}

/** The operator's chart makes the FluxInstance, and every file at the path that it syncs is one of this cluster's. */
function isSyncedByChart(objects: Group, { sent, tree }: BatchContext): boolean {
  const paths = objects.find(HELM_RELEASE, "flux-instance").flatMap((release) => {
    const { spec } = sent(release);
    const maps = listAt(spec, "valuesFrom").flatMap((from) => objects.find("ConfigMap", stringAt(from, "name") ?? ""));
    const taken = maps.map(
      (map) => readEmbeddedYaml(asWritten(stringAt(sent(map), "data", "values.yaml") ?? "")).value,
    );
    // The packs see only the values in the release, so a name that is given elsewhere leaves the source unknown.
    if (taken.some((values) => (stringAt(values, "instance", "sync", "name") ?? "flux-system") !== "flux-system"))
      return [];
    return [...taken, valueAt(spec, ["values"])].flatMap(
      (values) => stringAt(values, "instance", "sync", "path") ?? [],
    );
  });
  const [path] = paths;
  if (path === undefined || paths.some((other) => other !== path)) return false;
  const files = walk(tree, absolute(tree.root, `./${path}`), () => "enter");
  const own = new Set(objects.members.map(({ id }) => id.file));
  return files.length > 0 && files.every((file) => own.has(file) || isKustomizationName(file));
}

function lacksOnlyPublished({ anchor }: Batch, { tree }: BatchContext): boolean {
  const [kustomization] = tree.typeOf(anchor) === "file" ? objectsIn(tree, anchor) : [];
  const remote = listAt(kustomization?.value, "resources")
    .map(String)
    .filter((path) => /:\/\/|^github\.com\//.test(path));
  return remote.length > 0 && remote.every((url) => PUBLISHED.test(url));
}

/** A chart of the user's own, one that renders what it is given, or one whose values spell out Flux objects. */
function mayHoldAnything(spec: Json | undefined): boolean {
  const chart = stringAt(spec, "chart", "spec", "chart") ?? stringAt(spec, "chartRef", "name") ?? "";
  const isOwn = stringAt(spec, "chart", "spec", "sourceRef", "kind") === "GitRepository";
  return (
    isOwn ||
    CHART_OF_OBJECTS.test(chart) ||
    /apiVersion\W+\w+\.toolkit\.fluxcd\.io\//.test(stringify(valueAt(spec, ["values"]) ?? null))
  );
}
