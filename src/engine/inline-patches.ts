import type { JsonObject } from "../base/json.ts";
import type { Reported } from "../model/finding.ts";
import { headerOf, type ObjectId } from "../model/object.ts";
import { inlinePatchesOf } from "../repo/inline-patches.ts";
import { createLocator } from "../yaml/locate.ts";
import { checkPatch } from "./object.ts";
import type { Setup } from "./results.ts";
import { withoutSecretValue } from "./secrets.ts";

/** Finds wrong types and unknown fields in the patches that a document holds as strings. */
export function checkInlinePatches(
  value: JsonObject,
  id: ObjectId,
  isKustomization: boolean,
  setup: Setup,
): Reported[] {
  return inlinePatchesOf(value, isKustomization).flatMap(({ at, text, document, patch }) => {
    const { findings, hasSchema } = checkPatch({ id: { file: id.file, document }, sent: patch, use: 0 }, setup);
    // Beside a `target`, a patch's own apiVersion and kind count for nothing.
    const faults = hasSchema ? findings.filter(({ outcome }) => outcome === "dropped" || outcome === "rejected") : [];
    return faults.map((fault) => {
      const finding = withoutSecretValue(fault, patch, headerOf(patch).kind);
      const inside = createLocator(text).spanOf(finding.at);
      return { ...finding, at: { object: id, path: at, inside }, related: undefined, fix: undefined };
    });
  });
}
