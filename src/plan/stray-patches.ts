import { grouped } from "../base/indexing.ts";
import { child, isObject, type JsonObject, listAt, valueAt } from "../base/json.ts";
import { ALWAYS } from "../base/memo.ts";
import { folderOf } from "../base/paths.ts";
import { headerOf } from "../model/object.ts";
import { foldersAbove, shown } from "../model/tree-walk.ts";
import { objectsIn } from "../yaml/objects.ts";
import type { Graph } from "./graph.ts";

const PATCH_NAME = /(?:^|[^a-z])patch(?:es)?(?:[^a-z/][^/]*)?(?:\/[^/]+)?$|(?:^|\/)patches\//i;
const WORKLOAD = /^(?:(?:Deployment|StatefulSet|DaemonSet)\.apps|(?:Cron)?Job\.batch)$/;

/**
 * Tells whether a file that nothing names is a patch: one that is no longer listed, or that a script applies. Its name
 * may say so. Else it must lie among kustomize's files, and be a fragment of a workload or of an object in use.
 */
export function strayPatchTest(graph: Graph): (file: string) => boolean {
  const { tree } = graph;
  const valuesIn = (file: string): JsonObject[] => objectsIn(tree, file).map(({ value }) => value);

  const findFoldersInUse = (): string[] => {
    const named = [...graph.kustomizations()].flatMap((folder) => graph.linksOf(folder));
    return [...new Set(named.flatMap(({ path }) => (graph.kustomizations().has(path) ? [] : folderOf(path))))];
  };
  const foldersInUse = tree.memo.index("folders-in-use", findFoldersInUse, (folders) => new Set(folders));
  const isAmongKustomize = (file: string): boolean =>
    graph.kustomizations().size > 0 &&
    (foldersInUse().has(folderOf(file)) || foldersAbove(tree, file).some((above) => graph.kustomizations().has(above)));

  const inUse = tree.memo.define("objects-in-use", (kind) => {
    const isResource = (file: string): boolean =>
      graph.switchedOffAs(file) === "resource" || graph.mentionsOf(file).some(({ purpose }) => purpose === "resource");
    const objects = tree.mentioning(kind).filter(isResource).flatMap(valuesIn);
    return grouped(
      objects.filter((object) => object.kind === kind),
      (object) => headerOf(object).name,
    );
  });

  function isFragment(object: JsonObject): boolean {
    const { kind, groupKind, name } = headerOf(object);
    if (WORKLOAD.test(groupKind)) return !isWholeWorkload(object);
    return !!kind && !!name && (inUse(kind).get(name) ?? []).some((whole) => lacksPartOf(object, whole));
  }

  const isNamed = (file: string): boolean => PATCH_NAME.test(shown(tree, file));
  const byContent = (file: string): boolean => {
    const objects = valuesIn(file);
    return isNamed(file) ? !objects.some(isWholeWorkload) : objects.length > 0 && objects.every(isFragment);
  };
  const isPatch = tree.memo.define("is-stray-patch", byContent, ALWAYS);
  return (file) => !graph.switchedOffAs(file) && (isNamed(file) || isAmongKustomize(file)) && isPatch(file);
}

function lacksPartOf(object: JsonObject, whole: JsonObject): boolean {
  const [part, body] = isObject(whole.spec) ? [object.spec, whole.spec] : [object, whole];
  return Object.keys(body).some((key) => child(part, key) === undefined);
}

/** It has all that a patch would leave out. */
function isWholeWorkload(object: JsonObject): boolean {
  const spec = valueAt(object, ["spec", "jobTemplate", "spec"]) ?? object.spec;
  const pod = valueAt(spec, ["template", "spec"]);
  const containers = listAt(pod, "containers");
  const framed = child(spec, "selector") !== undefined || child(pod, "restartPolicy") !== undefined;
  return framed && containers.length > 0 && containers.every((container) => child(container, "image"));
}
