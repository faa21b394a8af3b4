import { folderOf } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { foldersAbove, isKustomizationName, shown } from "../model/tree-walk.ts";
import type { Role } from "../model/unit.ts";
import { placeInChart } from "./charts.ts";
import type { Graph } from "./graph.ts";
import { strayPatchTest } from "./stray-patches.ts";
import { testFilesReader } from "./test-files.ts";

export type LoneRole = "loose" | "fragment" | "test-step" | "former-patch" | "chart-file";

/** What KUTTL and the like compare objects with. */
const TEST_PART = /(?:^|\/)(?:assert(?:ion)?s?\/|\d+-errors[^/]*$|(?:[^/]*[-_.])?assert(?:[-_.][^/]*)?$)/;
/** What a test of Go, Jest or Kyverno reads. Much of it is wrong on purpose. */
const TEST_INPUT = /(?:^|\/)(?:testdata|__snapshots?__|\.(?:kyverno|chainsaw)-test)\//;
const CHAINSAW_TEST = /^chainsaw-test\.ya?ml$/;

export const isTestInput = (tree: Tree, file: string): boolean => TEST_INPUT.test(shown(tree, file));

/** Tells what a file that nothing takes in is, from its name and its place. */
export function loneRoleReader(graph: Graph): (file: string) => LoneRole {
  const { tree } = graph;
  const isStrayPatch = strayPatchTest(graph);
  const hasTest = tree.memo.define("has-test", (folder) => tree.list(folder).some((name) => CHAINSAW_TEST.test(name)));
  const namedByTests = testFilesReader(tree);
  return (file) => {
    const named = namedByTests(file) ?? (isTestInput(tree, file) ? "test-step" : undefined);
    if (named) return named;
    if (graph.switchedOffAs(file) === "patch") return "former-patch";
    if (foldersAbove(tree, file).slice(0, 2).some(hasTest)) return "test-step";
    return TEST_PART.test(shown(tree, file)) || isStrayPatch(file) ? "fragment" : "loose";
  };
}

/** What a file is to the kustomizations and the chart that take it in. Nothing when none does. */
export function roleInGraph(graph: Graph, file: string): Role | undefined {
  if (isKustomizationName(file) && graph.kustomizations().has(folderOf(file))) return "kustomization";
  const purposes = graph
    .mentionsOf(file)
    .map(({ by, purpose }) => (purpose === "resource" && givesPlugins(graph, by) ? "plugin" : purpose));
  if (purposes.includes("resource")) return "manifest";
  const inChart = placeInChart(graph.tree, file)?.role;
  if (inChart === "chart-template" || purposes.length === 0) return inChart;
  if (purposes.includes("patch")) return "patch";
  return purposes.includes("generator-input") ? "generator-input" : "kustomize-config";
}

/** The resources of a folder that is listed under `transformers` are settings. */
function givesPlugins(graph: Graph, folder: string): boolean {
  const mentions = graph.mentionsOf(folder);
  return mentions.length > 0 && mentions.every(({ purpose }) => purpose === "plugin");
}
