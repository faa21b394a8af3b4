import { stringAt } from "../../base/json.ts";
import { type Built, type Gap, wholeGap, withGaps } from "../../model/built.ts";
import { below } from "../../model/finding.ts";
import { headerOf } from "../../model/object.ts";
import type { ArgoSource, Declaration } from "../../model/unit.ts";
import type { Builder } from "../builder.ts";
import { withDefaultNamespace } from "../overrides.ts";
import { buildSource } from "./sources.ts";

const NEVER_SENT: Gap = {
  path: [],
  reason: "patch",
  message: "Argo CD never applies a `Skip` hook, so it is checked for types and unknown fields only",
};

/**
 * What Argo CD sends for an Application. It is never final: a plugin that is set up out of view may claim any folder,
 * and fill in its placeholders.
 */
export const buildArgo: Builder<ArgoSource> = ({ source }, context) => {
  const { declaration, parts, hasOthers } = source;
  const builds = parts.map((part) => buildSource(part, declaration, context));
  const placed = builds.map(({ objects }) => objects.map((object) => inDestination(object, declaration)));
  // A later source may replace an earlier one's object on purpose.
  const lastSource = new Map(
    placed.flatMap((objects, index) => objects.map((object) => [keyOf(object), index] as const)),
  );
  const objects = placed
    .flatMap((made, index) => made.filter((object) => !keyOf(object) || lastSource.get(keyOf(object)) === index))
    .map((object) => (isSkipped(object) ? withGaps(object, [NEVER_SENT]) : object));
  return {
    objects,
    findings: builds.flatMap(({ findings }) => findings),
    skipped: new Map(builds.flatMap(({ skipped }) => [...(skipped ?? [])])),
    isComplete: !hasOthers && builds.every(({ isComplete }) => isComplete),
    releases: builds.flatMap(({ releases }) => releases ?? []),
    fails: builds.some(({ fails }) => fails),
    uses: builds.flatMap(({ uses = [] }) => uses),
    isKustomized: builds.every(({ isKustomized }) => isKustomized),
  };
};

function keyOf(object: Built): string | undefined {
  const { groupKind, namespace, name } = headerOf(object.value);
  return name && !wholeGap(object) ? `${groupKind} ${namespace} ${name}` : undefined;
}

function isSkipped({ value }: Built): boolean {
  return stringAt(value, "metadata", "annotations", "argocd.argoproj.io/hook")?.trim() === "Skip";
}

function inDestination(object: Built, { object: application, at }: Declaration): Built {
  const path = ["spec", "destination", "namespace"];
  return withDefaultNamespace(object, stringAt(application, ...path), below(at, ...path));
}
