import { child, listAt, stringAt, valueAt } from "../../base/json.ts";
import { quoted } from "../../base/text.ts";
import { type Built, type Gap, wholeGap, withGaps } from "../../model/built.ts";
import { below, type Reported, reported } from "../../model/finding.ts";
import { headerOf } from "../../model/object.ts";
import { trace } from "../../model/trace.ts";
import type { Tree } from "../../model/tree.ts";
import type { Declaration, FluxSource } from "../../model/unit.ts";
import { asWritten, isUnknown } from "../../model/unknown.ts";
import { fluxContents } from "../../plan/contents/flux.ts";
import { fluxLeavesAlone, fluxMark } from "../../updates/marks.ts";
import type { Builder } from "../builder.ts";
import { buildOfBadPath, failedBuild } from "../declared-path.ts";
import { withMetadata } from "../overrides.ts";
import { isEncrypted, maskCiphertext, maskPlaceholders, maskStrings } from "../placeholders.ts";
import { erasesUndefined, mutatesKustomizations } from "./installation.ts";
import { kustomizationOf } from "./kustomization.ts";
import { invalidNames, mishapFindings } from "./mishaps.ts";
import { substitute } from "./substitute.ts";
import { inheritedUnknowns, variablesOf } from "./variables.ts";

const NEVER_SENT: Gap = {
  path: [],
  reason: "patch",
  message: "Flux is told to leave this object alone, so it is checked for types and unknown fields only",
};
const UNKNOWN_CHANGES: Gap = {
  path: [],
  reason: "variable",
  message: "a variable picks its patches or components, so it is checked for types and unknown fields only",
};

/** What kustomize-controller sends for a Flux Kustomization. */
export const buildFlux: Builder<FluxSource> = ({ source }, context) => {
  const { tree } = context;
  const { declaration, folder, top } = source;
  const { spec } = declaration.object;
  const at = below(declaration.at, "spec", "path");
  const written = asWritten(stringAt(spec, "path") ?? "./");
  const effect = "Flux fails with `kustomization path not found`, and applies nothing";
  const bad = buildOfBadPath(tree, { written, at, top, folder, effect });
  if (bad) return bad;
  const contents = fluxContents(tree, source);
  const { hidden } = contents;
  if (hidden.has(folder)) {
    const message = `${quoted(written)} is left out of Flux's copy of the repository`;
    const help = "look at `.sourceignore`, and at the source's `spec.ignore`; Flux follows no links";
    return failedBuild("path-not-found", { at, message, effect, help });
  }

  const { kustomization, findings } = kustomizationOf(tree, source, contents);
  const build = context.kustomize({ folder, kustomization, restrictsLoading: false, hidden });
  const faults = [...findings];
  const postBuild = postBuildOf(tree, source, faults);
  const changes = [child(spec, "patches"), child(spec, "components"), ...listAt(spec, "components")];
  const objects = build.objects
    .filter(({ value }) => headerOf(value).groupKind !== "Kustomization.kustomize.config.k8s.io")
    .map((built) => {
      // A patch whose object is out of view is checked by itself, and may never be sent.
      if (wholeGap(built)?.reason === "patch") return maskPlaceholders(built);
      if (isEncrypted(built.value) && !mayGetSettings(tree, source)) faults.push(...undecrypted(built, declaration));
      let object = postBuild(maskCiphertext(built));
      for (const key of ["labels", "annotations"] as const) {
        const value = valueAt(spec, ["commonMetadata", key]) ?? null;
        object = withMetadata(object, key, { value, at: below(declaration.at, "spec", "commonMetadata", key) });
      }
      if (fluxLeavesAlone(object.value)) return withGaps(object, [NEVER_SENT]);
      return changes.some(isUnknown) ? withGaps(object, [UNKNOWN_CHANGES]) : object;
    });
  return {
    ...build,
    objects,
    findings: [...build.findings, ...faults],
    isComplete: build.isComplete && !changes.some(isUnknown),
    fails: build.fails || faults.some(({ outcome, severity }) => outcome === "rejected" && severity === "error"),
    isFinal: true,
  };
};

/** Something besides what is in view may give it `postBuild` or `decryption`. */
function mayGetSettings(tree: Tree, { hasUnseenParent }: FluxSource): boolean {
  return !!hasUnseenParent || mutatesKustomizations(tree);
}

function postBuildOf(tree: Tree, source: FluxSource, faults: Reported[]): (object: Built) => Built {
  const variables = variablesOf(source, mayGetSettings(tree, source));
  const inherited = inheritedUnknowns(source);
  const names = variables ? invalidNames(variables) : [];
  const maskInherited = (object: Built): Built =>
    maskStrings(object, (text) =>
      [...inherited].some((name) => text.includes(`\${${name}`))
        ? { reason: "variable", cause: "holds a variable" }
        : undefined,
    );
  return (object) => {
    if (!variables || fluxMark(object.value, "substitute", "disabled"))
      return inherited.size > 0 ? maskInherited(object) : object;
    const result = substitute(object, variables, inherited);
    faults.push(...names.splice(0), ...mishapFindings(object, result.mishaps, variables, () => erasesUndefined(tree)));
    return result.object;
  };
}

/** Other kinds may be meant to keep their `sops` field, for an operator that decrypts them in the cluster. */
function undecrypted(object: Built, declaration: Declaration): Reported[] {
  if (valueAt(declaration.object, ["spec", "decryption"])) return [];
  const { groupKind } = headerOf(object.value);
  if (!["Secret", "ConfigMap"].includes(groupKind) || fluxMark(object.value, "decrypt", "disabled")) return [];
  const isSecret = groupKind === "Secret";
  return [
    reported("not-decrypted", isSecret ? "rejected" : "breaks", {
      at: trace(object, ["sops"], "key").at,
      message: `this ${groupKind} is encrypted with SOPS, and its Flux Kustomization has no \`decryption\``,
      effect: isSecret ? "Flux refuses it, and applies nothing" : "the ciphertext is applied as it is",
      help: "add `decryption: {provider: sops, secretRef: {name: ...}}` to the Kustomization",
      related: [{ at: below(declaration.at, "spec"), label: "applied by this Kustomization" }],
    }),
  ];
}
