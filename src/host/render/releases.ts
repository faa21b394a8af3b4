import { UsageError } from "../../base/errors.ts";
import { child, isObject, type Json, stringAt, stringify } from "../../base/json.ts";
import { absolute } from "../../base/paths.ts";
import type { Config } from "../../config/config.ts";
import { configPath } from "../../config/settings.ts";
import { asWritten, holdsUnknown } from "../../model/unknown.ts";
import { isChart } from "../../repo/charts.ts";
import { generatedApplications } from "../../repo/gitops/application-sets.ts";
import type { DeclaredRoot } from "../../repo/gitops/declarations.ts";
import { foldersFor } from "../../repo/gitops/sources.ts";
import { objectsAt, stringsAt } from "../../repo/kustomize/references.ts";
import { folderOf, isInside, resolve } from "../../repo/paths.ts";
import type { Tree } from "../../repo/tree.ts";
import { type Build, type Failure, notRendered } from "./build.ts";

/** One way in which a chart is installed. */
export interface Release {
  readonly chart: string;
  /** A later one wins. */
  readonly values: readonly string[];
  readonly name?: string;
  readonly namespace?: string;
  readonly apiVersions?: readonly string[];
  readonly application?: Application;
}

/** What an Argo CD Application or a Flux HelmRelease adds. */
interface Application {
  readonly file: string;
  readonly batch: Build["batch"];
  /** As YAML. They win over the files. */
  readonly values?: string;
  /** `--set` flags, which win over everything. */
  readonly parameters: readonly string[];
  /** Some values are variables, which Helm gets as they are written. */
  readonly isVague: boolean;
  readonly skipsCrds: boolean;
  readonly obstacle?: Failure;
}

export function configuredReleases(config: Config, tree: Tree): Release[] {
  return (config.values.charts ?? []).map(({ path, values = [], release, namespace, apiVersions }, index) => {
    const chart = configPath(config, path);
    if (!isChart(tree, chart)) throw config.fault(["charts", index, "path"], "this folder has no Chart.yaml");
    const files = values.map((file) => configPath(config, file));
    const absent = files.findIndex((file) => tree.typeOf(file) !== "file");
    if (absent >= 0) throw config.fault(["charts", index, "values", absent], "there is no such file");
    return { chart, values: files, name: release, namespace, apiVersions };
  });
}

export function flagValues(given: readonly string[], cwd: string, tree: Tree): string[] {
  return given.map((name) => {
    const file = absolute(cwd, name);
    if (tree.typeOf(file) !== "file") throw new UsageError(`--values ${name}: there is no such file`);
    return file;
  });
}

/** The releases of those Argo CD Applications whose source is a chart in this repository. */
export function argoReleases(roots: readonly DeclaredRoot[], tree: Tree): Release[] {
  const releases = roots.flatMap((root) => {
    const chart = folderOf(root.anchor);
    if (root.batch.kind !== "argocd" || !isChart(tree, chart)) return [];
    const { object } = root.declaration;
    const applications = object.kind === "ApplicationSet" ? generatedApplications(object, tree) : [object];
    return applications.flatMap((application) =>
      [...objectsAt(application, "spec", "sources"), child(child(application, "spec"), "source")]
        .filter((source) => !child(source, "kustomize"))
        .filter((source) => foldersFor(tree, tree.root, stringAt(source, "path") ?? "*").includes(chart))
        .map((source) => releaseOf(application, child(source, "helm"), chart, root, tree)),
    );
  });
  // An ApplicationSet has a root for each of its Applications, and each root leads to all of them.
  const keyOf = (release: Release): string =>
    stringify({ ...release, application: { ...release.application, batch: null } });
  return [...new Map(releases.toReversed().map((release) => [keyOf(release), release])).values()].reverse();
}

function releaseOf(application: Json, helm: Json | undefined, chart: string, root: DeclaredRoot, tree: Tree): Release {
  const isKnown = (value: Json | undefined): boolean => !holdsUnknown(value) && !stringify(value ?? "").includes("{{");
  const known = (text: string | undefined): string | undefined => (isKnown(text) ? text : undefined);
  const written = stringsAt(helm, "valueFiles");
  // `$name/` is the top of another source, which is most often this repository again.
  const named = written.map((path) =>
    /^[/$]/.test(path) ? resolve(tree.root, path.replace(/^\$[\w-]+/, "")) : resolve(chart, path),
  );
  const isHere = (file: string): boolean => isInside(file, tree.root) && tree.typeOf(file) === "file";
  const mayLack = child(helm, "ignoreMissingValueFiles") === true;
  const isElsewhere = (path: string, index: number): boolean =>
    !isKnown(path) || /^[\w+-]+:\/\//.test(path) || (!mayLack && !isHere(named[index] ?? ""));
  const elsewhere = written.find(isElsewhere);
  const object = child(helm, "valuesObject");
  const parameters = objectsAt(helm, "parameters");
  const variable = !isKnown(parameters.map(({ name }) => name ?? null)) || objectsAt(helm, "fileParameters").length > 0;
  const reason =
    elsewhere === undefined
      ? "parameters that are not known"
      : `values from ${asWritten(elsewhere)}, which is not here`;
  return {
    chart,
    values: named.filter(isHere),
    name: known(stringAt(helm, "releaseName") ?? stringAt(application, "metadata", "name")),
    namespace: known(stringAt(helm, "namespace") ?? stringAt(application, "spec", "destination", "namespace")),
    apiVersions: stringsAt(helm, "apiVersions"),
    application: {
      file: root.declaration.file,
      batch: root.batch,
      values: asWritten(isObject(object) ? stringify(object) : (stringAt(helm, "values") ?? "")) || undefined,
      parameters: parameters.map(parameterFlag),
      isVague: !isKnown([object ?? null, child(helm, "values") ?? null, parameters]),
      skipsCrds: child(helm, "skipCrds") === true,
      obstacle: elsewhere !== undefined || variable ? notRendered(`${root.batch.label} takes ${reason}`) : undefined,
    },
  };
}

/** As Argo CD does, it keeps a comma in a value from starting another setting, except in a `{list}`. */
function parameterFlag(parameter: Json): string {
  const value = asWritten(stringAt(parameter, "value") ?? "");
  const escaped = /^\{[^{].*\}$/s.test(value) ? value : value.replace(/(?<!\\),|^\{/g, "\\$&");
  return `${child(parameter, "forceString") === true ? "--set-string" : "--set"}=${stringAt(parameter, "name")}=${escaped}`;
}
