import type { WholeBuild } from "../../model/built.ts";
import { HELM_RELEASE } from "../../model/gitops-kinds.ts";
import { headerOf } from "../../model/object.ts";
import type { DeclaredRelease, Release } from "../../model/release.ts";
import { holdsUnknown } from "../../model/unknown.ts";
import type { BuildContext } from "../builder.ts";
import { withDefaultNamespace } from "../overrides.ts";
import { postRendered } from "./post-render.ts";

const LONGEST_NAME = 53;
const NOTHING: WholeBuild = { objects: [], findings: [], isComplete: false };

/** What a HelmRelease or an Application installs. Its values are checked where it is declared, and not again here. */
export function buildRelease(declared: DeclaredRelease | undefined, context: BuildContext): WholeBuild {
  if (!declared?.declaration) return NOTHING;
  const { folder, pin, declaration } = declared;
  const isFlux = headerOf(declaration.object).groupKind === HELM_RELEASE;
  const release = isFlux ? { ...declared, name: declared.name && shortened(declared.name) } : declared;
  const build = folder ? context.helm({ ...release, folder }) : pin && context.pulledChart?.(pin, release);
  if (!build) return NOTHING;
  const sent = isFlux && !build.fails ? postRendered(build, declaration, context.tree) : build;
  // A chart's own `${...}` is sent as it is. One that was in the release may have been filled in before.
  const isFinal =
    !holdsUnknown(declaration.object) &&
    (declared.values ?? []).every((one) => "inline" in one && !holdsUnknown(one.inline));
  return { ...installed(sent, release), isFinal, releases: undefined };
}

/** Helm prints objects as their templates have them, and installs those with no namespace in the release's. */
export function installed(build: WholeBuild, { namespace, at }: Pick<Release, "namespace" | "at">): WholeBuild {
  return { ...build, objects: build.objects.map((object) => withDefaultNamespace(object, namespace, at)) };
}

/** Flux ends a name that is too long for Helm in a digest, of which only the length matters here. */
function shortened(name: string): string {
  return name.length > LONGEST_NAME ? `${name.slice(0, 40)}-${"0".repeat(12)}` : name;
}
