import { memoised } from "../base/lazy.ts";
import type { Charts } from "./charts.ts";
import type { Role } from "./context.ts";
import { baseName, folderOf, foldersAbove, KUSTOMIZATION_NAMES, shown } from "./paths.ts";
import type { Repository } from "./routes.ts";
import { strayPatchTest } from "./stray-patches.ts";

/** What a test of Go or Kyverno reads, and what KUTTL compares objects with. */
const TEST_PART = /(?:^|\/)(?:testdata\/|\.kyverno-test\/|\d+-(?:assert|errors)[^/]*$)/;

/** Tells what a file is from its place and from who names it. `applied`: some batch takes it in without naming it. */
export function roleReader(repository: Repository, charts: Charts): (file: string, applied: boolean) => Role {
  const { tree, graph } = repository;
  const isStrayPatch = strayPatchTest(repository);
  const inChainsawTest = memoised((folder: string) =>
    foldersAbove(tree, `${folder}/`)
      .slice(0, 2)
      .some((above) => ["yaml", "yml"].some((end) => tree.list(above).includes(`chainsaw-test.${end}`))),
  );
  return (file, applied) => {
    const purposes = graph.mentionsOf(file).map(({ link }) => link.purpose);
    const inChart = charts.roleOf(file);
    if (inChart === "chart-template") return inChart;
    if (KUSTOMIZATION_NAMES.includes(baseName(file)) && !isFluxObject(file)) return "kustomization";
    if (purposes.includes("resource")) return "manifest";
    if (purposes.includes("patch")) return "patch";
    if (purposes.includes("generator-input")) return "generator-input";
    if (purposes.length > 0) return "kustomize-config";
    if (inChart || applied) return inChart ?? "loose";
    if (inChainsawTest(folderOf(file))) return "test-step";
    return TEST_PART.test(shown(tree, file)) || isStrayPatch(file) ? "fragment" : "loose";
  };

  /** People do save a Flux Kustomization under that name, and apply it with kubectl. It is wrong only when built. */
  function isFluxObject(file: string): boolean {
    if (!/^apiVersion: *["']?kustomize\.toolkit\.fluxcd\.io\//m.test(tree.text(file) ?? "")) return false;
    return graph.mentionsOf(folderOf(file)).length === 0;
  }
}
