import { defineRule, type Field, fieldsAt, finalText, quoted, suggesting } from "../../src/api/index.ts";
import { syncOption } from "./applier-keys.ts";
import type { ValueCheck } from "./family.ts";
import { mapsOf, placeOf } from "./key-maps.ts";
import { knownKey } from "./known-keys.ts";

const SYNC_OPTIONS = ["spec", "spec.template.spec"].map((spec) => `${spec}.syncPolicy.syncOptions[*]`);

export default defineRule({
  id: "invalid-key-value",
  outcome: "breaks",
  summary: "A well-known label, annotation or Argo CD sync option has a value that its reader does not take.",
  why: "The server stores any text. Flux, Argo CD and Helm then act as if the key were not there, and ingress-nginx refuses the Ingress or uses its default.",
  cure: "Use one of the values that the finding names.",
  source: "https://kubernetes.io/docs/reference/labels-annotations-taints/",
  kinds: "*",
  check(object, { header, report }) {
    const verify = (field: Field<string>, name: string, reader: string, check: ValueCheck, isOwn: boolean): void => {
      const text = finalText(field);
      const found = text && check(text);
      if (!found) return;
      report({
        at: field.location,
        message: `${name} is ${quoted(text)}, ${found.problem}`,
        effect: `${reader} does not take it`,
        // A chart or an operator may not pass it on as it is.
        severity: isOwn ? undefined : "warning",
        ...suggesting(field, found.meant),
      });
    };
    for (const map of mapsOf(object, header)) {
      const place = placeOf(map);
      if (!place) continue;
      for (const key in map.value) {
        const known = key.includes("/") ? knownKey(key) : undefined;
        if (!known?.check || (known.place ?? place) !== place) continue;
        verify(map.get(key), quoted(key), known.reader, known.check, map.path.length === 2);
      }
    }
    if (!header.apiVersion.startsWith("argoproj.io/")) return;
    for (const field of SYNC_OPTIONS.flatMap((path) => fieldsAt(path, object)))
      verify(field as Field<string>, "the sync option", "Argo CD", syncOption, true);
  },
});
