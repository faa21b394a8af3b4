import type { PersistentVolumeClaim } from "../../schemas/types.d.ts";
import { defineRule, type Json, quoted, stringAt } from "../../src/api/index.ts";

/** The classes that well-known provisioners install. */
const PROVISIONED =
  /^(?:longhorn|local-path|gp[23]|(?:rook-)?ceph-(?:block|filesystem)|openebs-hostpath|nfs-client|managed-csi|standard-rwo|premium-rwo|ocs-storagecluster-\S+)$/;

export default defineRule<PersistentVolumeClaim>({
  id: "claim-selector-unmet",
  outcome: "breaks",
  severity: "warning",
  summary: "A claim has a `selector` and a class with a provisioner, and the repository has no volume of that class.",
  why: "A provisioner makes no volume for a claim with a selector, so the claim stays pending unless someone has made one by hand.",
  cure: "Remove the selector.",
  source: "https://github.com/kubernetes-csi/external-provisioner/blob/master/pkg/controller/controller.go",
  kinds: ["PersistentVolumeClaim"],
  check(claim, { lookUp, report }) {
    const spec = claim.at("spec");
    const name = spec.at("storageClassName").value;
    if (!spec.at("selector").filled || !spec.at("volumeName").empty || !name) return;
    const provisioners = lookUp(`StorageClass.storage.k8s.io/${name}`).map((one) => stringAt(one, "provisioner") ?? "");
    const isProvisioned =
      provisioners.length > 0
        ? provisioners.every((one) => /csi|longhorn|local-path/.test(one))
        : PROVISIONED.test(name);
    const mayFit = (volume: Json): boolean => {
      const own = stringAt(volume, "spec", "storageClassName") ?? "";
      return own === name || own.includes("$");
    };
    if (!isProvisioned || lookUp("PersistentVolume").some(mayFit)) return;
    report({
      at: spec.at("selector").location,
      message: `the class ${quoted(name)} makes no volume for a claim with a selector`,
      effect: "the claim stays pending, and its pods do not start",
    });
  },
});
