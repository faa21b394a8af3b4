import type { CustomResourceDefinition } from "../../schemas/types.d.ts";
import { CRD, defineUpdateRule, quoted } from "../../src/api/index.ts";

export default defineUpdateRule<CustomResourceDefinition>({
  id: "stored-version-removed",
  outcome: "rejected",
  summary: "A change removes the version of a CRD in which its resources are stored.",
  why: "The server lists in `status.storedVersions` every version that has ever been the storage version, and each must stay in `spec.versions`.",
  cure: "Do it in two changes. First make another version the storage version, and keep this one with `storage: false`. Then rewrite the stored resources, take the version out of `status.storedVersions`, and remove it.",
  source:
    "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/custom-resource-definition-versioning/#upgrade-existing-objects-to-a-new-stored-version",
  kinds: [CRD],
  checkUpdate(crd, { old, report }) {
    const versions = crd.at("spec").at("versions");
    const names = versions.items().map((version) => version.at("name"));
    if (versions.unknown || names.some(({ unknown }) => unknown)) return;
    for (const version of old.at("spec").at("versions").items()) {
      const name = version.at("name").value;
      if (name === undefined || names.some(({ value }) => value === name)) continue;
      const at = names[0]?.location ?? versions.location;
      if (version.at("storage").value === true) {
        const help = `keep ${quoted(name)} with \`storage: false\`, until the resources are rewritten and it has left \`status.storedVersions\``;
        report({ at, message: `the version ${quoted(name)} is gone, but it was the storage version`, help });
      } else {
        const message = `the version ${quoted(name)} is gone, which the server refuses if \`status.storedVersions\` still lists it`;
        report({ at, outcome: "unchecked", message });
      }
    }
  },
});
