import { grouped } from "../base/indexing.ts";
import { isObject, stringAt, stringify, valueAt } from "../base/json.ts";
import { memoised, once } from "../base/lazy.ts";
import type { ApplierName, Batch, BatchEntry } from "../model/batch.ts";
import { contentOf } from "./batches.ts";
import { readCharts } from "./charts.ts";
import type { Change, FileContext, Role, Use } from "./context.ts";
import { likelyDefaults } from "./gitops/defaults.ts";
import { prerequisites } from "./gitops/dependencies.ts";
import { followGitOps } from "./gitops/roots.ts";
import { pathFaults } from "./kustomize/faults.ts";
import { kustomizationGraph } from "./kustomize/graph.ts";
import { readKustomizations } from "./kustomize/kustomization.ts";
import { settingFaults } from "./kustomize/settings.ts";
import { varChanges } from "./kustomize/vars.ts";
import { baseName, folderOf } from "./paths.ts";
import { roleReader } from "./roles.ts";
import type { Root, Route } from "./routes.ts";
import type { Tree } from "./tree.ts";

/** What kustomizations, charts, Flux and Argo CD make of a file. */
interface Surroundings {
  routesOf(file: string): readonly Route[];
  roleOf(file: string, applied: boolean): Role;
  usesOf(file: string): readonly Use[];
  /** For a file with no route: what would be done to it if it had one. */
  defaultsOf(file: string): Change[];
  batchesOf(file: string): Batch[];
  batchesChangedBy(file: string): Batch[];
  faultsOf(file: string): FileContext["faults"];
  targetKindsOf(patch: string): FileContext["targetKinds"];
  /** A kustomization beside it names it in a comment. */
  isCommentedOut(file: string): boolean;
}

function isServerSide({ batch: { syncOptions = [] } }: Root): true | undefined {
  return (syncOptions.includes("ServerSideApply=true") && !syncOptions.includes("Replace=true")) || undefined;
}

export function surroundings(tree: Tree, applierOf: (file: string) => ApplierName | undefined): Surroundings {
  const kustomizations = readKustomizations(tree);
  const graph = kustomizationGraph(tree, kustomizations);
  const repository = { tree, kustomizations, graph };
  const charts = readCharts(tree);
  const gitOps = once(() => followGitOps(repository));
  const prerequisitesOf = once(() => prerequisites(gitOps().roots));
  const defaults = once(() => likelyDefaults(gitOps().roots, tree));
  const patchingRoots = once(() =>
    grouped(
      gitOps().roots.filter(({ declaration }) => valueAt(declaration.object, ["spec", "patches"])),
      ({ declaration }) => declaration.file,
    ),
  );
  const vars = once(() => varChanges(tree));
  const chartRoute = memoised((root: Root): Route => ({ root, changes: [] }));

  const routesOf = memoised((file: string): readonly Route[] => {
    const routes = gitOps().routes(file);
    const chart = routes.some(({ root }) => root.batch.kind === "argocd") ? undefined : charts.rootOf(file);
    const all = chart ? [...routes, chartRoute(chart)] : routes;
    // Little can be said of an object that a plugin may change, and that little is said of its other uses too.
    const clear = all.filter(({ changes }) => !changes.some(({ op }) => op === "opaque"));
    return clear.length > 0 ? clear : all;
  });

  const commentedOutIn = memoised(
    (file: string) =>
      new Set(Array.from(tree.text(file)?.matchAll(/^ *#[ #]*- +(?:\.\/)?(\S+)/gm) ?? [], ([, name]) => name)),
  );

  const applierFor = (root: Root): ApplierName | undefined => applierOf(root.anchor) ?? root.batch.applier;
  const useKey = memoised(
    (route: Route) => `${applierFor(route.root)} ${isServerSide(route.root)} ${stringify(route.changes)}`,
  );

  /** A file's uses, and which of them each root makes. */
  const usageOf = memoised((file: string) => {
    const routes = routesOf(file);
    const uses: Use[] = [];
    const indexes = new Map<string, number>();
    const byRoot = new Map<Root, BatchEntry[]>();
    for (const route of routes) {
      const { root } = route;
      const changes =
        root.batch.kind === "chart" || vars().length === 0 ? route.changes : [...route.changes, ...vars()];
      const key = routes.length > 1 ? useKey(route) : "";
      const by = route.changes.length > 0 ? root.batch.label : undefined;
      const use =
        indexes.get(key) ??
        uses.push({ applier: applierOf(file) ?? applierFor(root), serverSide: isServerSide(root), changes, by }) - 1;
      indexes.set(key, use);
      byRoot.set(root, [...(byRoot.get(root) ?? []), { file, use }]);
    }
    return { uses, byRoot };
  });

  const batchOf = memoised((root: Root): Batch => {
    const { files, ...whole } = contentOf(root, kustomizations);
    const entries = files.flatMap((file) => (tree.typeOf(file) === "file" && usageOf(file).byRoot.get(root)) || []);
    return { ...root.batch, ...whole, applier: applierFor(root), entries, ...prerequisitesOf()(root.batch.id) };
  });

  return {
    routesOf,
    roleOf: roleReader(repository, charts),
    usesOf: (file) => usageOf(file).uses,
    defaultsOf: (file) => defaults()(file),
    batchesOf: (file) => [...usageOf(file).byRoot.keys()].map(batchOf),
    targetKindsOf(patch) {
      const targets = graph
        .mentionsOf(patch)
        .map(({ by, link }) => valueAt(by.value, [...link.at.slice(0, 2), "target"]));
      return targets.every(isObject) ? targets.map((target) => stringAt(target, "kind") ?? "") : undefined;
    },
    isCommentedOut(file) {
      const beside = kustomizations.at(folderOf(file));
      return !!beside && commentedOutIn(beside.file).has(baseName(file));
    },
    batchesChangedBy(file) {
      const own = kustomizations.at(folderOf(file));
      const patching = graph.mentionsOf(file).flatMap(({ by, link }) => (link.purpose === "patch" ? by : []));
      const changing = own?.file === file && own.ownChanges().some((change) => "source" in change) ? [own] : patching;
      const roots = changing.flatMap(({ folder }) => gitOps().routes(folder)).map(({ root }) => root);
      return [...roots, ...(patchingRoots().get(file) ?? [])].map(batchOf);
    },
    faultsOf(file) {
      const kustomization = kustomizations.at(folderOf(file));
      if (kustomization?.file === file) {
        const settings = settingFaults(kustomization, gitOps().routes(kustomization.folder));
        return [...pathFaults(kustomization, tree, graph, kustomizations), ...settings];
      }
      return kustomization && [{ path: [], message: "a folder may have only one kustomization file" }];
    },
  };
}
