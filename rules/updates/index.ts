import { describeRule } from "../../src/api/index.ts";
import changeNotApplied from "./change-not-applied.ts";
import { claimNotExpandable, claimShrunk } from "./claim-resize.ts";
import { crdFieldRemoved, crdNarrowed, crdVersionWithdrawn } from "./crd-upgrade.ts";
import immutableField from "./immutable-field.ts";
import storedVersionRemoved from "./stored-version-removed.ts";

const CRDS = "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definitions/";

export default [
  changeNotApplied,
  claimNotExpandable,
  claimShrunk,
  crdFieldRemoved,
  crdNarrowed,
  crdVersionWithdrawn,
  immutableField,
  storedVersionRemoved,
  describeRule({
    id: "left-behind",
    outcome: "rejected",
    summary: "A manifest is valid by itself, but not together with what an apply leaves in the stored object.",
    why: "An apply removes only what the last one wrote. A default that the server filled in stays, and may not fit the new settings: `rollingUpdate` beside `type: Recreate`, for one.",
    cure: "Write the old value out and apply that first, so that the next apply removes it; or patch it away in the cluster.",
    source: "https://kubernetes.io/docs/reference/using-api/server-side-apply/#field-management",
  }),
  describeRule({
    id: "merge-key-missing",
    outcome: "rejected",
    summary:
      "An object has a list item without the field by which client-side apply pairs items, so it can be created and never updated.",
    why: "kubectl stops with `does not contain declared merge key`. A template that leaves `imagePullSecrets: [{}]` is the usual cause.",
    cure: "Give the item that field, or remove it.",
    source:
      "https://kubernetes.io/docs/tasks/manage-kubernetes-objects/update-api-object-kubectl-patch/#notes-on-the-strategic-merge-patch",
  }),
  describeRule({
    id: "cel-transition-rule",
    outcome: "rejected",
    summary: "A change to a custom resource breaks a CEL rule that compares the new value with the old.",
    why: "Such a rule runs on an update, where the field has a value both before and after. Defaults count as values.",
    cure: "Undo the change, give the resource a new name, or have it deleted and created again.",
    source: `${CRDS}#transition-rules`,
  }),
  describeRule({
    id: "ratcheted",
    outcome: "breaks",
    severity: "warning",
    summary: "A custom resource no longer fits its CRD, and is accepted only because it is already stored.",
    why: "The server forgives an invalid value that an update leaves as it is. The same manifest is refused by a new cluster, or after the resource is deleted.",
    cure: "Change the value to fit the new schema.",
    source: `${CRDS}#validation-ratcheting`,
  }),
  describeRule({
    id: "data-deleted",
    outcome: "breaks",
    summary: "A change makes the applier delete a claim, a Namespace, a CRD or another object that holds data.",
    why: "Flux, Argo CD and Helm delete what leaves their manifests, and a renamed object has left. A deleted Flux Kustomization or Application takes its objects with it, and a forced update is a deletion too. It is a warning when the data may be saved by something out of view.",
    cure: "Keep the object and its name, or first commit the annotation that the finding gives. If the deletion is meant, name the object in `--allow-deletion`, or in the config's `allowDeletion`.",
    source: "https://fluxcd.io/flux/components/kustomize/kustomizations/#prune",
  }),
  describeRule({
    id: "not-listed",
    outcome: "dropped",
    severity: "warning",
    summary: "A change adds a manifest or a kustomization that nothing lists, though those beside it are listed.",
    why: "kustomize takes in only what a kustomization names, so the new objects never reach a cluster, and nothing says so. The same holds for a generator or a transformer that a kustomization stops naming, while its file stays.",
    cure: "List it as its neighbours are. To leave it out on purpose, list it in a comment.",
    source: "https://kubectl.docs.kubernetes.io/references/kustomize/kustomization/resource/",
  }),
  describeRule({
    id: "change-unchecked",
    outcome: "unchecked",
    summary: "What a change does to the cluster could not be judged.",
    why: "The earlier commit cannot be had, or did not build; or an object moves to another version of its API.",
    cure: "The finding says what is lacking.",
  }),
].map((rule) => ({ ...rule, isAboutChange: true }));
