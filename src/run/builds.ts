import { digest } from "../base/digest.ts";
import { UsageError } from "../base/errors.ts";
import { stringify } from "../base/json.ts";
import { perObject } from "../base/lazy.ts";
import { buildArgo } from "../build/argocd/index.ts";
import type { BuildContext } from "../build/builder.ts";
import { withExpectations } from "../build/expectations.ts";
import { buildFiles } from "../build/files.ts";
import { buildFlux } from "../build/flux/index.ts";
import { helm } from "../build/helm/index.ts";
import { buildRelease, installed } from "../build/helm/release.ts";
import { kustomize } from "../build/kustomize/index.ts";
import { maskPlaceholders } from "../build/placeholders.ts";
import { internalError } from "../engine/failure.ts";
import type { Build, WholeBuild } from "../model/built.ts";
import type { DeclaredRelease } from "../model/release.ts";
import type { Tree } from "../model/tree.ts";
import type { ReleaseSource, Role, Unit } from "../model/unit.ts";
import { wholeLine } from "../yaml/problems.ts";

/** Gives each unit to its builder. */
export interface Builds {
  readonly context: BuildContext;
  /** It is kept, and equal units are built once. */
  whole(unit: Unit): WholeBuild;
  /** For one pass over the objects. Those of plain files are read on the way, and not kept. */
  once(unit: Unit): Build;
}

/** Builds with no program. */
export function inProcess(tree: Tree): BuildContext {
  const context: BuildContext = {
    tree,
    kustomize: (request) => kustomize(request, context),
    helm: (release) => helm(release, context),
  };
  return context;
}

/** What some builders must ask of the plan, which in turn asks for builds. */
export interface Answers {
  readonly roleOf: (file: string) => Role;
  readonly releaseOf?: (source: ReleaseSource) => DeclaredRelease | undefined;
}

export function openBuilds(context: BuildContext, answers: Answers): Builds {
  const { tree } = context;
  const keyOf = perObject((unit: Unit) => digest(stringify([unit.source, restrictsLoading(unit)])));
  const whole = (unit: Unit): WholeBuild =>
    tree.memo.get("build", keyOf(unit), () => {
      try {
        const build = buildUnit(unit, context, answers);
        return { ...build, objects: Array.from(build.objects, build.isFinal ? (object) => object : masked) };
      } catch (error) {
        if (error instanceof UsageError) throw error;
        const findings = [internalError(`the build of ${unit.label}`, wholeLine(unit.anchor, 1), error)];
        return { objects: [], findings, isComplete: false };
      }
    });
  return { context, whole, once: (unit) => (isPlain(unit) ? buildUnit(unit, context, answers) : whole(unit)) };
}

/** Its objects are sent as they are written. */
export function isPlain({ source }: Unit): boolean {
  return source.kind === "file" || source.kind === "folder";
}

function buildUnit(unit: Unit, context: BuildContext, { roleOf, releaseOf }: Answers): Build {
  const { source } = unit;
  switch (source.kind) {
    case "file":
      return withExpectations(
        buildFiles(context.tree, [source.file], () => source.role),
        source.expects,
      );
    case "folder":
      return buildFiles(context.tree, source.files, source.role === "literal" ? () => "literal" : roleOf);
    case "kustomization":
      return withExpectations(
        context.kustomize({ folder: source.folder, restrictsLoading: restrictsLoading(unit) }),
        source.expects,
      );
    case "chart":
      return installed(context.helm(source), source);
    case "release":
      return buildRelease(releaseOf?.(source), context);
    case "flux":
      return buildFlux({ ...unit, source }, context);
    case "argocd":
      return buildArgo({ ...unit, source }, context);
  }
}

/** Flux lifts the restriction and Argo CD may, and either can live in another repository. */
function restrictsLoading({ source, applier }: Unit): boolean {
  return source.kind === "kustomization" && !!applier?.startsWith("kubectl");
}

/** A base's objects reach many units unchanged. */
const masked = perObject(maskPlaceholders);
