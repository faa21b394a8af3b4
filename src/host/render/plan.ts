import { grouped } from "../../base/indexing.ts";
import { memoised } from "../../base/lazy.ts";
import { listed } from "../../base/text.ts";
import { apiVersionOf, groupKindOf } from "../../model/object.ts";
import type { Options } from "../../model/options.ts";
import { followGitOps } from "../../repo/gitops/roots.ts";
import { kustomizationGraph } from "../../repo/kustomize/graph.ts";
import { isInclusion, readKustomizations, sortsOutput } from "../../repo/kustomize/kustomization.ts";
import { folderOf, isInside, shown } from "../../repo/paths.ts";
import type { Repository, Root, Routes } from "../../repo/routes.ts";
import type { Project } from "../project.ts";
import { BUNDLED } from "../schemas.ts";
import { type Build, notRendered } from "./build.ts";
import { chartAround, filesUnder } from "./chart-files.ts";
import { withLocalDependencies } from "./dependencies.ts";
import { fluxReleases } from "./flux-releases.ts";
import { runHelm } from "./helm.ts";
import { overlayOf, runKustomize } from "./kustomize.ts";
import { argoReleases, configuredReleases, flagValues, type Release } from "./releases.ts";
import { Sources } from "./sources.ts";

interface Scene {
  readonly project: Project;
  readonly given: ReadonlySet<string>;
  readonly sources: Sources;
  readonly mayFetch: boolean;
}

/** The builds that some files of a repository go into. */
export function planBuilds(project: Project, files: readonly string[], options: Options & { cwd: string }): Build[] {
  const { tree } = project;
  const kustomizations = readKustomizations(tree);
  const repository = { tree, kustomizations, graph: kustomizationGraph(tree, kustomizations) };
  const { roots, routes } = followGitOps(repository);
  const given = new Set(files.filter((file) => !/^(?:stream|literal)$/.test(project.contextOf(file).role)));
  const scene = { project, given, sources: new Sources(tree), mayFetch: options.renderRemote === true };
  const values = flagValues(options.values ?? [], options.cwd, tree);
  return [
    ...[...rootsOf(given, repository, routes)].flatMap((root) => kustomizeBuilds(root, repository, scene)),
    ...releasesOf([...argoReleases(roots, tree), ...fluxReleases(repository, routes, roots)], scene).map((release) =>
      helmBuild({ ...release, values: [...release.values, ...values] }, scene),
    ),
  ];
}

/** The top-level overlays, Flux Kustomizations and Argo CD Applications above the files. */
function rootsOf(files: Iterable<string>, { kustomizations, graph }: Repository, routes: Routes): Set<Root> {
  const folders = new Set<string>();
  for (const file of files) {
    if (kustomizations.at(folderOf(file))?.file === file) folders.add(folderOf(file));
    for (const { by } of graph.mentionsOf(file)) folders.add(by.folder);
  }
  const roots = new Set<Root>();
  for (const folder of folders) {
    // A kustomization that only gathers transformers or generators makes nothing that a cluster gets.
    const users = graph.mentionsOf(folder).filter(({ link }) => !isInclusion(link));
    for (const { by } of users) folders.add(by.folder);
    for (const { root } of routes(folder)) {
      const top = root.batch.kind === "kustomization" ? graph.mentionsOf(folderOf(root.anchor)) : [];
      if (top.length === 0) roots.add(root);
      for (const { by } of top) folders.add(by.folder);
    }
  }
  return roots;
}

function kustomizeBuilds(
  root: Root,
  { kustomizations }: Repository,
  { project, given, sources, mayFetch }: Scene,
): Build[] {
  return root.inclusions.flatMap(({ path, changes }): Build[] => {
    const top = kustomizations.at(path);
    // What Flux or Argo CD adds as a component is among the `changes` of the others.
    if (!top || (top.value.kind === "Component" && root.batch.kind !== "kustomization")) return [];
    const overlay = overlayOf(top, kustomizations);
    const shaping = [
      ...overlay.members.map(({ file }) => file),
      ...overlay.links.filter((link) => !isInclusion(link)).map((link) => link.path),
    ];
    const inputs = [...shaping, ...overlay.links.filter(isInclusion).map((link) => link.path)];
    if (!inputs.some((file) => given.has(file))) return [];
    const applier = project.settingsOf(root.anchor).applier ?? root.batch.applier;
    const known = inputs
      .slice(-1)
      .flatMap((file) => project.batchesOf(file))
      .find(({ id }) => id === root.batch.id);
    const incomplete = root.batch.incomplete || root.inclusions.length > 1 || top.value.kind === "Component";
    const isOpaque = changes.some(({ op }) => op === "opaque");
    return [
      {
        file: top.file,
        label: shown(project.tree, top.file),
        batch: { ...root.batch, ...known, applier, sorted: sortsOutput(top), incomplete },
        changes,
        inputs,
        whole: shaping.some((file) => given.has(file)),
        run: async (programs) =>
          isOpaque
            ? notRendered(`${root.batch.label} changes the output in a way that is not known`)
            : runKustomize({ overlay, sources, applier, mayFetch }, programs),
      },
    ];
  });
}

/** A chart is rendered as the config says, or else as Argo CD or Flux does it, or else with its own values. */
function releasesOf(fromGitOps: readonly Release[], { project, given }: Scene): Release[] {
  const { tree } = project;
  const chartOf = memoised((folder: string) => chartAround(`${folder}/Chart.yaml`, tree));
  const charts = new Set([...given].flatMap((file) => chartOf(folderOf(file)) ?? []));
  const configs = new Set([...given].flatMap((file) => project.settingsOf(file).config ?? []));
  const configured = [...configs].flatMap((config) => configuredReleases(config, tree));
  const named = new Set(configured.map(({ chart }) => chart));
  const declared = [...configured, ...fromGitOps.filter(({ chart }) => !named.has(chart))];
  const byChart = grouped(declared, ({ chart }) => chart);
  const isTouched = ({ chart, values, application }: Release): boolean =>
    [...values, application?.file ?? ""].some((file) => given.has(file)) ||
    [...given].some((file) => isInside(file, chart));
  const plain = [...charts].filter((chart) => !byChart.has(chart)).map((chart) => ({ chart, values: [] }));
  return [...declared.filter(isTouched), ...plain];
}

function helmBuild(release: Release, { project, given, sources, mayFetch }: Scene): Build {
  const { tree } = project;
  const { chart, values, application } = release;
  const file = `${chart}/Chart.yaml`;
  const files = withLocalDependencies(chart, tree).flatMap((nested) => filesUnder(nested.chart, tree));
  const inputs = [...files, ...values, ...(application ? [application.file] : [])];
  const isManifest = (input: string): boolean =>
    isInside(input, chart) && /\/(?:templates|crds)\/(?:.*\/)?[^_/][^/]*$/.test(input.slice(chart.length));
  const names = values.map((input) => shown(tree, input));
  const label = `chart ${shown(tree, chart)}${names.length > 0 ? ` with ${listed(names, "and")}` : ""}`;
  const { version, applier } = project.settingsOf(file);
  const own = {
    id: `${label} ${release.name}`,
    kind: "chart",
    label,
    applier: "helm",
    createdNamespace: release.namespace,
  } as const;
  const batch = application?.batch ?? own;
  const environment = project.environmentOf(file);
  const setup = environment.setupFor(file, () => []);
  const { minor } = setup.release;
  const kubeVersion = `v${version?.text.replace(/^\d+\.\d+$/, "$&.0") ?? `1.${minor}.0`}`;
  // Without a cluster to ask, Helm knows no kinds, and a chart that asks for one falls back to a removed API.
  const apiVersions = (): string[] => {
    const builtin = BUNDLED.get(minor);
    const served = builtin?.names().filter((name) => builtin.find(name)?.served !== false) ?? [];
    const hasCrds = project.settingsOf(file).crds.length > 0;
    const installed = hasCrds
      ? setup.schemas.names().filter(({ group, kind }) => environment.isInstalled(groupKindOf(group, kind)))
      : [];
    const both = [...served, ...installed].flatMap(({ group, version: name, kind }) => [
      apiVersionOf(group, name),
      `${apiVersionOf(group, name)}/${kind}`,
    ]);
    return [...new Set(both)];
  };
  return {
    file,
    label: application ? `${label} for ${batch.label}` : label,
    batch: { ...batch, applier: applier ?? batch.applier, incomplete: false },
    changes: release.namespace ? [{ op: "default-namespace", namespace: release.namespace }] : [],
    inputs,
    whole: inputs.some((input) => given.has(input) && (values.includes(input) || !isManifest(input))),
    run: (programs) => runHelm({ release, files, sources, kubeVersion, apiVersions, mayFetch }, programs),
  };
}
