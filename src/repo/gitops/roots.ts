import { stringify } from "../../base/json.ts";
import { type Repository, type Routes, routesUnder } from "../routes.ts";
import { argoRoots } from "./argocd.ts";
import { type DeclaredRoot, declarationsOf, isPatchFile, writtenObjects } from "./declarations.ts";
import { fluxReader } from "./flux.ts";

const DEEPEST_PARENT = 6;

/**
 * Follows the repository's Flux Kustomizations and Argo CD Applications. They apply and patch one another, so each
 * round reads them under the roots of the round before, until nothing changes.
 */
export function followGitOps(repository: Repository): { roots: readonly DeclaredRoot[]; routes: Routes } {
  const written = [
    ...writtenObjects(repository.tree, "kustomize.toolkit.fluxcd.io", "Kustomization"),
    ...writtenObjects(repository.tree, "argoproj.io", "Application"),
    ...writtenObjects(repository.tree, "argoproj.io", "ApplicationSet"),
  ].filter(({ file }) => !isPatchFile(repository, file));
  const fluxRoots = fluxReader(repository);
  let roots: DeclaredRoot[] = [];
  let routes = routesUnder(roots, repository);
  let settled = "[]";
  for (let round = 0; round < DEEPEST_PARENT; round++) {
    const declarations = declarationsOf(written, routes, roots);
    const state = stringify(declarations);
    if (state === settled) break;
    settled = state;
    const flux = declarations.filter(({ object }) => object.kind === "Kustomization");
    const argo = declarations.filter(({ object }) => object.kind !== "Kustomization");
    roots = [...fluxRoots(flux), ...argoRoots(argo, repository)];
    routes = routesUnder(roots, repository);
  }
  return { roots, routes };
}
