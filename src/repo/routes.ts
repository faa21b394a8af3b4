import { grouped } from "../base/indexing.ts";
import { memoised } from "../base/lazy.ts";
import type { Batch } from "../model/batch.ts";
import { unknownValue } from "../model/unknown.ts";
import type { Change } from "./context.ts";
import type { Graph, Mention } from "./kustomize/graph.ts";
import type { Kustomization, Kustomizations } from "./kustomize/kustomization.ts";
import { shown } from "./paths.ts";
import type { Tree } from "./tree.ts";

/** A file, or the folder of a kustomization, that a root applies. */
export interface Inclusion {
  readonly path: string;
  readonly changes: readonly Change[];
}

/** Where a batch starts. */
export interface Root {
  readonly batch: Omit<Batch, "entries">;
  /** The file by which the config's globs give it an applier. */
  readonly anchor: string;
  readonly inclusions: readonly Inclusion[];
}

/** One way from a path up to a root, with all that is done to its objects on the way. */
export interface Route {
  readonly root: Root;
  readonly changes: readonly Change[];
}

export interface Repository {
  readonly tree: Tree;
  readonly kustomizations: Kustomizations;
  readonly graph: Graph;
}

export type Routes = (path: string) => readonly Route[];

/** Overlays that each include the one below twice would otherwise double the routes at every level. */
export const MOST_ROUTES = 1000;

/** The routes of any path, given the roots that Flux and Argo CD make. A kustomization that nothing uses is a root. */
export function routesUnder(roots: readonly Root[], { tree, kustomizations, graph }: Repository): Routes {
  const direct = grouped(
    roots.flatMap((root) => {
      const routeOf = memoised((changes: readonly Change[]): Route => ({ root, changes }));
      return root.inclusions.map(({ path, changes }) => ({ path, route: routeOf(changes) }));
    }),
    ({ path }) => path,
  );

  // The resources of one kustomization share their routes.
  const routesThrough = memoised((by: Kustomization) =>
    memoised((first: readonly Change[]) =>
      routesOf(by.folder).map(({ root, changes }): Route => ({ root, changes: [...first, ...changes] })),
    ),
  );
  const through = ({ by, link }: Mention): Route[] => routesThrough(by)(by.changesTo(link));

  const routesOf: Routes = memoised((path: string): readonly Route[] => {
    const routes = direct.get(path)?.map(({ route }) => route) ?? [];
    for (const mention of graph.includersOf(path)) {
      if (routes.length < MOST_ROUTES) routes.push(...through(mention));
    }
    const unused = routes.length === 0 && tree.typeOf(path) === "folder" ? kustomizations.at(path) : undefined;
    return unused ? [ownRoute(unused, tree)] : routes.slice(0, MOST_ROUTES);
  });
  return routesOf;
}

function ownRoute({ file, folder, value }: Kustomization, tree: Tree): Route {
  // A Component is never built alone, and whoever uses it may give it a namespace.
  const changes: Change[] = value.kind === "Component" ? [{ op: "namespace", namespace: unknownValue() }] : [];
  const batch = { id: file, kind: "kustomization", label: shown(tree, file) } as const;
  return { root: { batch, anchor: file, inclusions: [{ path: folder, changes }] }, changes };
}
