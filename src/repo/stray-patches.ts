import { grouped } from "../base/indexing.ts";
import { child, isObject, type JsonObject, listAt, valueAt } from "../base/json.ts";
import { memoised } from "../base/lazy.ts";
import { headerOf } from "../model/object.ts";
import { folderOf, foldersAbove, kustomizationFile, shown } from "./paths.ts";
import type { Repository } from "./routes.ts";

const PATCH_NAME = /(?:^|[^a-z])patch(?:es)?(?:[^a-z/][^/]*)?(?:\/[^/]+)?$/i;
const WORKLOAD = /^(?:(?:Deployment|StatefulSet|DaemonSet)\.apps|(?:Cron)?Job\.batch)$/;

/**
 * Tells whether a file that nothing names is a patch: one that is commented out, or that a script applies. Its name
 * may say so. Else it must lie under a kustomization, and be a fragment of a workload or of an object in use.
 */
export function strayPatchTest({ tree, graph }: Repository): (file: string) => boolean {
  const underKustomization = memoised((folder: string) =>
    foldersAbove(tree, `${folder}/`).some((above) => kustomizationFile(tree, above)),
  );
  const inUse = memoised((kind: string) => {
    const files = tree.mentioning(kind).filter((file) => graph.includersOf(file).length > 0);
    const objects = files.flatMap((file) => tree.objects(file)).filter((object) => object.kind === kind);
    return grouped(objects, (object) => headerOf(object).name);
  });

  function isFragment(object: JsonObject): boolean {
    const { kind, groupKind, name } = headerOf(object);
    if (WORKLOAD.test(groupKind)) return !isWholeWorkload(object);
    return !!kind && !!name && (inUse(kind).get(name) ?? []).some((whole) => lacksPartOf(object, whole));
  }

  return (file) => {
    const named = PATCH_NAME.test(shown(tree, file));
    if (!named && !underKustomization(folderOf(file))) return false;
    const objects = tree.objects(file);
    return named ? !objects.some(isWholeWorkload) : objects.length > 0 && objects.every(isFragment);
  };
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
