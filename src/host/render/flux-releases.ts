import { child, isObject, stringAt, stringify, valueAt } from "../../base/json.ts";
import { describeObject, headerOf } from "../../model/object.ts";
import { asWritten, holdsUnknown, isUnknown } from "../../model/unknown.ts";
import { isChart } from "../../repo/charts.ts";
import {
  type Declaration,
  type DeclaredRoot,
  declarationsOf,
  isPatchFile,
  writtenObjects,
} from "../../repo/gitops/declarations.ts";
import { isTop } from "../../repo/gitops/sources.ts";
import { objectsAt, stringsAt } from "../../repo/kustomize/references.ts";
import { isInside, resolve } from "../../repo/paths.ts";
import type { Repository, Routes } from "../../repo/routes.ts";
import type { Tree } from "../../repo/tree.ts";
import { notRendered } from "./build.ts";
import type { Release } from "./releases.ts";

/** The releases of those Flux HelmReleases whose chart is a folder of this repository, as each overlay makes them. */
export function fluxReleases(repository: Repository, routes: Routes, roots: readonly DeclaredRoot[]): Release[] {
  const { tree } = repository;
  const written = writtenObjects(tree, "helm.toolkit.fluxcd.io", "HelmRelease").filter(
    ({ file }) => !isPatchFile(repository, file),
  );
  const releases = declarationsOf(written, routes, roots).flatMap((declaration) => releaseOf(declaration, tree) ?? []);
  return [...new Map(releases.map((release) => [stringify(release), release])).values()];
}

function releaseOf({ file, object }: Declaration, tree: Tree): Release | undefined {
  const spec = child(object, "spec");
  const source = valueAt(spec, ["chart", "spec"]);
  const path = stringAt(source, "chart") ?? "";
  const chart = resolve(tree.root, path);
  if (stringAt(source, "sourceRef", "kind") !== "GitRepository") return undefined;
  // Any other repository's top may be a chart too.
  if (isTop(path) || !isInside(chart, tree.root) || !isChart(tree, chart)) return undefined;

  const header = headerOf(object);
  const label = asWritten(describeObject(header));
  const known = (text: string | undefined): string | undefined => (isUnknown(text) ? undefined : text);
  const target = stringAt(spec, "targetNamespace");
  const named = [...(target ? [target] : []), header.name];
  const namespace = known(target ?? header.namespace);
  const files = stringsAt(source, "valuesFiles").map((name) => resolve(tree.root, name));
  const present = files.filter((name) => isInside(name, tree.root) && tree.typeOf(name) === "file");
  const values = child(spec, "values");
  const reason = [
    objectsAt(spec, "valuesFrom").length > 0 && "takes values from the cluster",
    objectsAt(spec, "postRenderers").length > 0 && "changes the output with `postRenderers`",
    present.length < files.length && child(source, "ignoreMissingValuesFiles") !== true && "lacks a values file",
    isUnknown(values) && "has values that are not known",
  ].find((text) => text !== false);
  return {
    chart,
    values: present,
    name: known(stringAt(spec, "releaseName")) ?? (named.some(isUnknown) ? undefined : shortened(named.join("-"))),
    namespace,
    application: {
      file,
      batch: { id: `${file} ${label}`, kind: "chart", label, applier: "helm", createdNamespace: namespace },
      values: isObject(values) ? asWritten(stringify(values)) : undefined,
      parameters: [],
      isVague: holdsUnknown(values),
      skipsCrds: stringAt(spec, "install", "crds") === "Skip" || valueAt(spec, ["install", "skipCRDs"]) === true,
      obstacle: reason ? notRendered(`${label} ${reason}`) : undefined,
    },
  };
}

/** Flux ends a name that is too long for Helm in a digest, of which only the length matters here. */
function shortened(name: string): string {
  return name.length > 53 ? `${name.slice(0, 40)}-${"0".repeat(12)}` : name;
}
