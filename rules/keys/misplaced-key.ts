import {
  defineRule,
  type Field,
  type Finding,
  isObject,
  type Json,
  podTemplateOf,
  quoted,
  WORKLOADS,
} from "../../src/api/index.ts";
import { mapsOf } from "./key-maps.ts";
import { knownKey } from "./known-keys.ts";

const PLACES = ["labels", "annotations"] as const;
const NOUNS = { labels: "a label", annotations: "an annotation" } as const;
/** external-dns reads a DNSEndpoint's spec, and none of these annotations on it. */
const RECORD_SETTINGS = /^external-dns\.(?:alpha\.)?kubernetes\.io\/(ttl|cloudflare-[\w-]+|aws-[\w-]+)$/;

export default defineRule({
  id: "misplaced-key",
  outcome: "breaks",
  severity: "warning",
  summary: "A well-known label is written as an annotation or the other way round, or a pod's is on its workload.",
  why: "Each key is read from one place. Anywhere else it is stored, and does nothing.",
  cure: "Move it to where the finding says.",
  source: "https://kubernetes.io/docs/reference/labels-annotations-taints/",
  kinds: "*",
  check(object, { header, report }) {
    for (const holder of mapsOf(object, header)) {
      for (const place of PLACES) {
        if (!holder.value?.[place]) continue;
        for (const field of membersOf(holder.get(place))) {
          const key = String(field.key);
          const known = knownKey(key);
          if (!known?.place || known.place === place || mayHold(holder.get(known.place), key)) continue;
          const message = `${quoted(key)} is ${NOUNS[place]} here, and must be ${NOUNS[known.place]}`;
          report(ignored(field, message, `move it to ${quoted(known.place)}`));
        }
      }
    }
    const metadata = object.get("metadata");
    if (header.kind !== "Pod" && WORKLOADS.includes(header.groupKind)) {
      const pod = podTemplateOf(object).get("metadata");
      for (const field of PLACES.flatMap((place) => membersOf(metadata.get(place)))) {
        const key = String(field.key);
        if (!knownKey(key)?.isOnPods || PLACES.some((place) => mayHold(pod.get(place), key))) continue;
        const message = `${quoted(key)} is read from pods, and is on the ${header.kind}`;
        report(ignored(field, message, "move it to the `metadata` of the pod template"));
      }
    }
    if (header.groupKind === "DNSEndpoint.externaldns.k8s.io") {
      const endpoints = object.get("spec").get<Json[]>("endpoints").items();
      for (const field of membersOf(metadata.get("annotations"))) {
        const setting = RECORD_SETTINGS.exec(String(field.key))?.[1];
        const home = setting === "ttl" ? "recordTTL" : "providerSpecific";
        if (!setting || endpoints.some((endpoint) => !endpoint.get(home).absent)) continue;
        const message = `${quoted(field.key)} is not read from a DNSEndpoint`;
        report(ignored(field, message, `set ${quoted(home)} in each endpoint`));
      }
    }
  },
});

function membersOf(map: Field<Json>): Field<Json>[] {
  return isObject(map.value) ? Object.keys(map.value).flatMap((key) => (key.includes("/") ? [map.get(key)] : [])) : [];
}

function mayHold(map: Field<Json>, key: string): boolean {
  return !map.get(key).absent;
}

function ignored(field: Field<Json>, message: string, help: string): Finding {
  const effect = `${knownKey(String(field.key))?.reader ?? "its controller"} does not read it there`;
  return { at: field.keyLocation, message, effect, help };
}
