import {
  type Batch,
  defineBatchRule,
  describeObject,
  type Finding,
  type Member,
  optionalSubchartOf,
} from "../../src/api/index.ts";
import { identityOf, standings } from "./identity.ts";

export default defineBatchRule({
  id: "duplicate-object",
  outcome: "breaks",
  severity: "warning",
  summary: "One batch holds the same object twice.",
  why: "`kubectl apply` and Argo CD keep the last copy, Helm keeps either, and what only the other says is lost. Kustomize, Flux and `kubectl create` refuse the second.",
  cure: "Merge the copies, or rename one.",
  scope: "batch",
  kinds: "*",
  collectors: [standings],
  check(objects, { batch, tree, report }) {
    if (objects.members.length < 2) return;
    const seen = new Map<string, Member>();
    for (const member of objects.members) {
      const identity = member.implied ? undefined : identityOf(member);
      if (!identity) continue;
      // A hook is made and deleted in a phase of its own, so it may borrow a name. Kustomize knows nothing of that.
      const hook = batch.isKustomized ? undefined : objects.factOf(member, standings)?.hook;
      const key = hook ? `${identity} ${hook}` : identity;
      const first = seen.get(key);
      if (!first) seen.set(key, member);
      // Subcharts that values switch on may be alternatives.
      else if (optionalSubchartOf(tree, first.id.file) === optionalSubchartOf(tree, member.id.file))
        report(findingFor(first, member, batch));
    }
  },
});

function refusalOf(first: Member, second: Member, batch: Batch): string | undefined {
  // To kustomize, two versions of a kind are two kinds.
  const isSameVersion = first.header.apiVersion === second.header.apiVersion;
  if (isSameVersion && (batch.isKustomized || batch.applier === "flux")) return "kustomize refuses to build the batch";
  return batch.applier === "kubectl-create" ? "`kubectl create` fails on this copy: it exists already" : undefined;
}

function findingFor(first: Member, second: Member, batch: Batch): Finding {
  const refusal = refusalOf(first, second, batch);
  const where = batch.kind === "file" ? "this file" : batch.label;
  return {
    at: second.at("metadata", "name"),
    message: `${describeObject(second.header)} is in ${where} twice`,
    outcome: refusal ? "rejected" : undefined,
    effect: refusal ?? "only one copy is kept, and what only the other says is lost",
    help: "merge the copies, or rename one",
    related: [{ at: first.at("metadata", "name"), label: "the first copy" }],
  };
}
