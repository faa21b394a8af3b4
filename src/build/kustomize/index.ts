import { inFolder } from "../../base/paths.ts";
import type { Use } from "../../model/built.ts";
import { type WholeBuild, wholeGap } from "../../model/built.ts";
import { trace } from "../../model/trace.ts";
import { wholeLine } from "../../yaml/problems.ts";
import type { BuildContext, KustomizeRequest } from "../builder.ts";
import { isLocalConfig } from "../other-tools.ts";
import { finalForm } from "./annotations.ts";
import { firstTrail, withBuildMetadata } from "./build-metadata.ts";
import { defaultFields } from "./configurations.ts";
import { withoutDuplicates } from "./duplicates.ts";
import { kustomizationFiles, openKustomization } from "./folders.ts";
import { type Gathered, gather, gatherFolder, NOTHING } from "./gather.ts";
import { withHashes } from "./hash.ts";
import { isComponent, kustomizationFindings, readKustomization } from "./kustomization.ts";
import { Loader } from "./loader.ts";
import { BuildLog } from "./log.ts";
import { followRenames } from "./name-references.ts";
import { keepsOrder, sorted } from "./order.ts";
import type { Resource } from "./resource.ts";
import { Setting } from "./setting.ts";
import type { Site } from "./site.ts";
import { resolveVars } from "./vars.ts";

export interface KustomizeBuild extends WholeBuild {
  /** Each time that a patch's `target` was tried, in this kustomization and all beneath it. */
  readonly uses: readonly Use[];
}

/** What `kustomize build` makes of a folder. */
export function kustomize(request: KustomizeRequest, context: BuildContext): KustomizeBuild {
  if (request.kustomization) return build(request, context);
  const key = JSON.stringify([request.folder, request.restrictsLoading, request.hidden?.id]);
  return context.tree.memo.get("kustomize", key, () => build(request, context));
}

function build(request: KustomizeRequest, context: BuildContext): KustomizeBuild {
  const log = new BuildLog();
  const loader = new Loader(context.tree, context.tree.real(request.folder), request, log);
  const [root, gathered] = gatherAll(request, loader, context);
  const resources = root ? finish(gathered, root, loader) : [];
  return {
    objects: [...resources.map(({ built }) => built), ...log.patches].map((built) => finalForm(built, context.tree)),
    findings: [...log.findings],
    skipped: log.skipped,
    uses: [...log.uses],
    releases: [...log.releases],
    isComplete: !log.lacksObjects,
    fails: log.fails,
    isKustomized: true,
  };
}

function gatherAll(request: KustomizeRequest, loader: Loader, context: BuildContext): [Setting | undefined, Gathered] {
  const { kustomization } = request;
  const { folder, log, tree } = loader;
  const files = kustomizationFiles(folder, loader);
  const root = kustomization
    ? new Setting(kustomization)
    : files[0]
      ? readKustomization(tree, files[0]).root
      : undefined;
  const outer = { context, access: request, trail: root && firstTrail(root), namespace: "" };
  if (root && (kustomization || isComponent(root))) {
    if (kustomization) loader.noteFaults(kustomizationFindings(root));
    else openKustomization(files, loader);
    // A Component is written for objects that some parent brings.
    log.lacksObjects ||= isComponent(root);
    return [root, gather(root, NOTHING, loader, outer)];
  }
  if (files.length === 0) {
    const at = wholeLine(inFolder(folder, "kustomization.yaml"), 1);
    loader.fail({ at, message: "the folder has no kustomization.yaml" });
  }
  const gathered = gatherFolder(folder, outer);
  log.include(gathered.log);
  return [root, gathered];
}

/** The steps that only the kustomization that is built takes, and none of its bases. */
function finish(
  { resources, vars, fields = defaultFields() }: Gathered,
  root: Setting,
  site: Site,
): readonly Resource[] {
  const linked = followRenames(withHashes(resources), fields.nameReference, site);
  const sent = resolveVars(linked, vars, fields.varReference, site).filter((resource) => isSent(resource, site));
  const sortOptions = root.at("sortOptions");
  const unique = keepsOrder(sortOptions) ? sent : withoutDuplicates(sent, site);
  return withBuildMetadata(sorted(unique, sortOptions, site), root);
}

function isSent({ built, id, fault }: Resource, site: Site): boolean {
  if (!wholeGap(built) && (!id.kind || (!id.name && !id.kind.endsWith("List")))) {
    const { at } = trace(built, id.kind ? ["metadata", "name"] : ["kind"]);
    site.fail({ at, message: `this leaves an object without a ${id.kind ? "name" : "kind"}` });
    return false;
  }
  if (isLocalConfig(built.value)) return false;
  if (fault) site.fail(fault);
  return true;
}
