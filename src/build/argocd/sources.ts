import { stringAt } from "../../base/json.ts";
import { ALWAYS } from "../../base/memo.ts";
import { baseName } from "../../base/paths.ts";
import { listed, quoted } from "../../base/text.ts";
import type { WholeBuild } from "../../model/built.ts";
import { below, type Location, type Reported, reported } from "../../model/finding.ts";
import { headerOf } from "../../model/object.ts";
import type { Tree } from "../../model/tree.ts";
import { isChart, kustomizationFile, shown, walk } from "../../model/tree-walk.ts";
import type { Declaration } from "../../model/unit.ts";
import { asWritten } from "../../model/unknown.ts";
import { type ArgoContents, argoContents, type Part, runsKustomize } from "../../plan/contents/argocd.ts";
import type { BuildContext } from "../builder.ts";
import { buildOfBadPath, failedBuild, notBuilt } from "../declared-path.ts";
import { readManifests, skippedFinding } from "../files.ts";
import { argoRelease } from "../helm/argocd.ts";
import { editKustomization } from "../overrides.ts";
import { withOptions } from "./kustomization.ts";

const effect = "Argo CD cannot generate the manifests, and syncs nothing";

/** What Argo CD's repo server makes of one source. */
export function buildSource(part: Part, declaration: Declaration, context: BuildContext): WholeBuild {
  const { tree } = context;
  const { folder } = part;
  const at = below(declaration.at, ...part.path, "path");
  const written = asWritten(stringAt(part.settings, "path") ?? "");
  const bad = buildOfBadPath(tree, { written, at, top: tree.root, folder, effect });
  if (bad) return bad;
  if (written.startsWith("/")) {
    const suggestion = written.replace(/^\/+/, "") || ".";
    return failedBuild("invalid-source", {
      at,
      message: "Argo CD takes no path that starts with `/`",
      effect,
      suggestion,
    });
  }
  const contents = argoContents(tree, part, declaration);
  const { tool, named, placeOf } = contents;
  const setting = { ...placeOf([named.at(-1) ?? "path"]), part: "key" } as const;
  if (named.length > 1) {
    const message = `a source may have settings for one tool, and this has ${listed(named.map(quoted), "and")}`;
    return failedBuild("invalid-source", { at: setting, message, effect });
  }
  if (named[0] === "plugin") return buildForPlugin(folder, contents, setting, context);
  if (tool === "directory") return buildDirectory(tree, contents);
  const file = kustomizationFile(tree, folder);
  if (tool === "kustomize" && file) return buildKustomization(file, part, contents, declaration, context);
  if (tool === "helm" && isChart(tree, folder)) {
    return context.helm(argoRelease(tree, { ...part, settings: contents.settings }, declaration));
  }
  const wanted = tool === "helm" ? "Chart.yaml" : "kustomization.yaml";
  const message = `these settings make Argo CD run ${tool}, but ${quoted(written)} has no ${wanted}`;
  return failedBuild("invalid-source", { at: setting, message, effect });
}

function buildForPlugin(
  folder: string,
  { tool, settings }: ArgoContents,
  at: Location,
  context: BuildContext,
): WholeBuild {
  if (tool === "kustomize") {
    const build = context.kustomize({ folder, restrictsLoading: false });
    const { findings } = notBuilt(at, "what this plugin does besides running kustomize");
    return { ...build, findings: [...build.findings, ...findings], isComplete: false };
  }
  const unbuilt = notBuilt(at, "a plugin makes this source's manifests");
  // It may write the kustomization itself, or find one in a folder beneath.
  const mayBuild =
    walk(
      context.tree,
      folder,
      (below) => (kustomizationFile(context.tree, below) ? "take" : "enter"),
      () => false,
    ).length > 0;
  if (!runsKustomize(settings) || mayBuild || isChart(context.tree, folder)) return unbuilt;
  const message = `this plugin is named for kustomize, but ${quoted(shown(context.tree, folder))} has no kustomization.yaml`;
  return { ...unbuilt, findings: [reported("invalid-source", "rejected", { at, message, severity: "warning" })] };
}

function buildKustomization(
  file: string,
  { folder }: Part,
  contents: ArgoContents,
  { object }: Declaration,
  context: BuildContext,
): WholeBuild {
  const { kustomization, findings } = editKustomization(context.tree, file, (own) => {
    const { kustomization: edited, faults } = withOptions(context.tree, own, folder, contents, object);
    return {
      kustomization: edited,
      findings: faults.map((fault) => reported("invalid-source", "rejected", { effect, ...fault })),
    };
  });
  let build = context.kustomize({ folder, kustomization, restrictsLoading: true });
  if (build.fails && liftsLoadRestrictions(context.tree)) {
    build = context.kustomize({ folder, kustomization, restrictsLoading: false });
  }
  const fails = build.fails || findings.some(({ outcome }) => outcome === "rejected");
  return { ...build, findings: [...build.findings, ...findings], fails };
}

/** `kustomize.buildOptions` stands in a ConfigMap, a patch of it, a chart's values or an operator's resource. */
function liftsLoadRestrictions(tree: Tree): boolean {
  const search = (): boolean =>
    tree.files().some((file) => /LoadRestrictionsNone|load.restrictor[ =]none/.test(tree.text(file) ?? ""));
  return tree.memo.get("argocd-load-restrictions", "", search, ALWAYS);
}

function buildDirectory(tree: Tree, { files, jsonnet, named, placeOf }: ArgoContents): WholeBuild {
  const builds = files.map((file) => readManifests(tree, file));
  const findings = builds.flatMap((build) => build.findings);
  const strays: Reported[] = [];
  const objects = builds
    .flatMap((build) => build.objects)
    .filter(({ value, id }) => {
      if (!headerOf(value).apiVersion.startsWith("kustomize.config.k8s.io/")) return true;
      strays.push(
        reported("invalid-source", "rejected", {
          at: { object: id, path: ["kind"] },
          message: `Argo CD reads this folder as plain manifests, and takes ${quoted(baseName(id.file))} for one`,
          effect: "the cluster serves no such kind, so the sync fails",
          help: "remove the source's `directory` settings and give it a kustomization, or `exclude` this file",
          related: [{ at: placeOf([named[0] ?? "path"]), label: "read as plain manifests because of this" }],
        }),
      );
      return false;
    });
  return {
    objects,
    findings: [...findings, ...strays, ...jsonnet.map((file) => skippedFinding(file, 1, "Jsonnet"))],
    isComplete: jsonnet.length === 0,
    fails: findings.some(({ outcome }) => outcome === "rejected"),
  };
}
