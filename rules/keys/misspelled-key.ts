import {
  defineRule,
  type Field,
  type Finding,
  fieldsAt,
  finalText,
  type Json,
  nearest,
  quoted,
  suggesting,
  unsafeFix,
} from "../../src/api/index.ts";
import { mapsOf, placeOf } from "./key-maps.ts";
import { keyMeantBy, knownKey } from "./known-keys.ts";

const OTHER_KEY_MAPS = ["matchLabels", "nodeSelector", "parameters"];
const FINALIZERS = ["", "/background", "/foreground"].map((end) => `resources-finalizer.argocd.argoproj.io${end}`);

export default defineRule({
  id: "misspelled-key",
  outcome: "breaks",
  severity: "warning",
  summary: "A label or an annotation is one slip away from a key that Kubernetes or a well-known controller reads.",
  why: "The server stores any key, and the controller passes over one that it does not know. A selector on such a key matches nothing.",
  cure: "Use the key that the finding suggests.",
  source: "https://kubernetes.io/docs/reference/labels-annotations-taints/",
  kinds: "*",
  check(object, { header, report }) {
    for (const map of mapsOf(object, header)) {
      const members = map.value ?? {};
      if (placeOf(map) || OTHER_KEY_MAPS.includes(String(map.key))) {
        for (const key in members) {
          const meant = key.includes("/") && keyMeantBy(key);
          if (!meant || meant in members) continue;
          const at = map.get(key).keyLocation;
          const fix = unsafeFix(`rename to ${quoted(meant)}`, { at, op: "rename", key: meant });
          report({ at, ...wordsFor(key, meant), suggestion: meant, fix });
        }
      }
      // A requirement of a selector, a toleration, or a spread.
      const name = "topologyKey" in members ? "topologyKey" : "operator" in members || "effect" in members ? "key" : "";
      const key = name && finalText(map.get(name));
      const meant = key && keyMeantBy(key);
      if (meant) report({ at: map.get(name).location, ...wordsFor(key, meant), ...suggesting(map.get(name), meant) });
    }
    if (header.apiVersion.startsWith("argoproj.io/")) for (const finding of finalizerSlips(object)) report(finding);
  },
});

function wordsFor(key: string, meant: string): Pick<Finding, "message" | "effect"> {
  return {
    message: `${quoted(key)} is not a known key, and is near ${quoted(meant)}`,
    effect: `it means nothing to ${knownKey(meant)?.reader}`,
  };
}

function finalizerSlips(object: Field<Json>): Finding[] {
  const finalizers = ["metadata", "spec.template.metadata"].flatMap((path) =>
    fieldsAt(`${path}.finalizers[*]`, object),
  );
  return finalizers.flatMap((field) => {
    const text = finalText(field) ?? "";
    const meant = nearest(text, FINALIZERS);
    if (!meant || meant === text) return [];
    return {
      at: field.location,
      message: `${quoted(text)} is not a known finalizer, and is near ${quoted(meant)}`,
      effect: "Argo CD never removes it, so deleting the object hangs",
      ...suggesting(field as Field<string>, meant),
    };
  });
}
