import { child, isObject, type Json, listAt, type Path, stringAt } from "../../base/json.ts";
import { absolute, baseName, folderOf, isWithin } from "../../base/paths.ts";
import type { ChartPin } from "../../model/chart.ts";
import type { Location } from "../../model/finding.ts";
import { below } from "../../model/finding.ts";
import type { DeclaredRelease, InlineValues, Parameter, PinnedRelease, Release } from "../../model/release.ts";
import type { Tree } from "../../model/tree.ts";
import { isChart } from "../../model/tree-walk.ts";
import type { ArgoSource, Declaration } from "../../model/unit.ts";
import { asWritten, holdsUnknown, isUnknown } from "../../model/unknown.ts";
import { sourcesOf } from "../../plan/argocd.ts";
import { isUnseen, unseenValues, valuesInText } from "./values.ts";

interface Source {
  readonly settings: Json;
  readonly path: Path;
  /** Absent for a chart that is not in the repository. */
  readonly folder?: string;
}

/** The release that one source of an Application makes of a chart in the repository. */
export function argoRelease(tree: Tree, part: ArgoSource["parts"][number], declaration: Declaration): Release {
  return { ...releaseOf(tree, part, declaration), folder: part.folder };
}

/** The releases that an Application makes of charts from elsewhere. */
export function remoteArgoReleases(tree: Tree, declaration: Declaration): DeclaredRelease[] {
  return sourcesOf(declaration.object).flatMap((source): DeclaredRelease[] => {
    const pin = pinOf(source.settings);
    if (!pin) return inOtherRepository(tree, source, declaration) ?? [];
    const at = below(declaration.at, ...source.path, child(source.settings, "chart") ? "chart" : "repoURL");
    const release = { ...releaseOf(tree, source, declaration), at, declaration, chartName: known(pin.name) };
    const isKnown = !Object.values(pin).some(isUnknown);
    return [isKnown ? { ...release, pin } : { ...release, unseen: "a variable names its chart or its version" }];
  });
}

/** Its `helm` settings tell that it is a chart. One that is in this repository is a unit, and is built. */
function inOtherRepository(tree: Tree, source: Source, declaration: Declaration): DeclaredRelease[] | undefined {
  const path = stringAt(source.settings, "path");
  if (!path || isUnknown(path) || !isObject(child(source.settings, "helm"))) return undefined;
  const folder = absolute(tree.root, path.replace(/^\/+/, ""));
  if (isWithin(tree.root, folder) && isChart(tree, folder)) return undefined;
  const at = below(declaration.at, ...source.path, "path");
  const unseen = "its chart is in another git repository";
  return [{ ...releaseOf(tree, source, declaration), at, declaration, chartName: baseName(folder), unseen }];
}

/** A URL with no scheme is an OCI registry. One with `oci://` is the artifact itself, which may be any manifests. */
function pinOf(settings: Json): ChartPin | undefined {
  const [url = "", chart, revision] = ["repoURL", "chart", "targetRevision"].map((key) => stringAt(settings, key));
  const version = revision && !/^(?:\*|HEAD)$/.test(revision) ? revision : undefined;
  const [, registry, name] = /^(oci:\/\/.+)\/([^/]+)\/?$/.exec(url) ?? [];
  if (registry && name && (chart ? chart === name : child(settings, "helm")))
    return { repository: registry, name, ...(version?.startsWith("sha256:") ? { digest: version } : { version }) };
  if (!chart || !url) return undefined;
  return { repository: url.includes("://") || isUnknown(url) ? url : `oci://${url}`, name: chart, version };
}

function releaseOf(tree: Tree, source: Source, { object, at }: Declaration): PinnedRelease {
  const helm = child(source.settings, "helm");
  const locate = (...path: Path): Location => below(at, ...source.path, "helm", ...path);
  const paths = listAt(helm, "valueFiles").map(String);
  const files = paths.map((path, index) => valueFile(tree, source, path, locate("valueFiles", index)));
  const absent = paths.find((_, index) => isUnseen(files[index] ?? {}));
  const parameters = listAt(helm, "parameters").map(
    (parameter, index): Parameter => ({
      name: stringAt(parameter, "name") ?? "",
      value: stringAt(parameter, "value") ?? "",
      isString: child(parameter, "forceString") === true,
      at: locate("parameters", index, "value"),
    }),
  );
  const hasFileParameters = listAt(helm, "fileParameters").length > 0;
  const key =
    isObject(child(helm, "valuesObject")) || isUnknown(child(helm, "valuesObject")) ? "valuesObject" : "values";
  const written = child(helm, key);
  const inline =
    typeof written === "string"
      ? [valuesInText(written, locate(key))]
      : isObject(written)
        ? [{ inline: written, at: locate(key) }]
        : [];
  const hasOthers = hasFileParameters || isUnknown(helm) || parameters.some(({ name }) => isUnknown(name));
  const others = hasOthers ? [unseenValues(locate())] : [];
  const unread = inline.some(isUnseen) ? "values that cannot be read" : undefined;
  return {
    name: known(stringAt(helm, "releaseName") ?? stringAt(object, "metadata", "name")),
    namespace: known(stringAt(helm, "namespace") ?? stringAt(object, "spec", "destination", "namespace")),
    values: [...files.flatMap((file) => file ?? []), ...others, ...inline],
    parameters,
    apiVersions: listAt(helm, "apiVersions").filter((version) => typeof version === "string"),
    kubeVersion: known(stringAt(helm, "kubeVersion")) || undefined,
    skipsTests: child(helm, "skipTests") === true,
    skipsCrds: child(helm, "skipCrds") === true,
    hidden:
      key === "valuesObject" && stringAt(helm, "values")?.trim() ? { ...locate("values"), part: "key" } : undefined,
    skipsSchema: child(helm, "skipSchemaValidation") === true,
    unknown: absent
      ? `values from ${asWritten(absent)}, which is not here`
      : hasOthers
        ? "parameters that are not known"
        : unread,
    at: below(at, ...source.path),
  };
}

function known(text: string | undefined): string | undefined {
  return holdsUnknown(text) ? undefined : text;
}

/** Nothing for a file that is known to be absent, and may be. */
function valueFile(
  tree: Tree,
  { folder, settings }: Source,
  path: string,
  at: Location,
): { file: string } | InlineValues | undefined {
  // `$name/` is the top of another source, which is most often this repository again.
  const top = path.startsWith("$") || (folder && path.startsWith("/")) ? tree.root : folder;
  if (!top || isUnknown(path) || /:\/\/|\*|.\$/.test(path)) return unseenValues(at);
  const file = absolute(top, path.replace(/^(?:\$[\w-]+)?\/*/, ""));
  if (isWithin(tree.root, file) && tree.typeOf(file) === "file") return { file };
  const isOfThisRepository = !path.startsWith("$") || tree.typeOf(folderOf(file)) === "folder";
  const mayBeAbsent = child(child(settings, "helm"), "ignoreMissingValueFiles") === true;
  return mayBeAbsent && isOfThisRepository ? undefined : unseenValues(at);
}
