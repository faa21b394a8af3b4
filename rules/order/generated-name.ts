import { defineBatchRule, defineCollector, type Json, schedules, syncOption } from "../../src/api/index.ts";
import { APPLIER_NAMES } from "./wording.ts";

const nameless = defineCollector<true, Record<"metadata", Json>>({
  id: "nameless",
  kinds: "*",
  collect(object, { header }) {
    if (header.name) return undefined;
    const metadata = object.at("metadata");
    return (metadata.get("name").empty && metadata.get("generateName").filled) || undefined;
  },
});

export default defineBatchRule({
  id: "generated-name",
  outcome: "rejected",
  summary: "An object has `generateName` and no name, and its applier needs one.",
  why: "Only a plain create can ask the server for a name. Apply finds objects by name, and so does kustomize.",
  cure: "Give the object a name, use `kubectl create`, or make it an Argo CD hook.",
  scope: "batch",
  kinds: "*",
  collectors: [nameless, schedules],
  check(objects, { batch, report }) {
    const { applier } = batch;
    // kustomize has refused it already.
    if (batch.isKustomized || !applier || applier === "kubectl-create") return;
    for (const { member } of objects.facts(nameless)) {
      const schedule = objects.factOf(member, schedules);
      const creates = schedule?.argoHook ?? schedule?.helmHook ?? syncOption("Replace", schedule, batch) !== false;
      if (applier === "argocd" && creates) continue;
      const helm = applier === "helm";
      const who = helm ? "Helm 4" : APPLIER_NAMES[applier];
      report({
        at: member.at("metadata", "generateName"),
        message: `${who} needs a \`name\`, and cannot use \`generateName\` in its place`,
        help: "give it a `name`",
        // Helm 3 creates objects, where Helm 4 applies them.
        severity: helm ? "warning" : "error",
      });
    }
  },
});
