import type { JsonObject } from "../base/json.ts";
import { baseName } from "../base/paths.ts";
import { type Built, formsOf, wholeGap } from "../model/built.ts";
import { KUSTOMIZATION_NAMES, shown } from "../model/tree-walk.ts";
import type { Unit } from "../model/unit.ts";
import { yamlStream } from "../output/objects.ts";
import { printable } from "../output/text.ts";
import { maskedObject } from "../report/secrets.ts";
import type { Project } from "../run/project.ts";
import { objectsIn } from "../yaml/objects.ts";
import { patchedBy } from "./names/patches.ts";
import { type Scene, unitsOf } from "./scene.ts";

/**
 * What each unit sends for the object at the cursor, as YAML. In a patch, that is what it patches, and elsewhere in a
 * kustomization, all of its build. The scene's tree must be confined.
 */
export function builtAt(scene: Scene): string {
  const { file, cursor } = scene;
  const project = scene.project();
  const patched = new Set(patchedBy(scene));
  const isWanted = (built: Built): boolean =>
    patched.size > 0
      ? [...formsOf(built)].some((form) => patched.has(form))
      : KUSTOMIZATION_NAMES.includes(baseName(file)) ||
        (built.id.file === file && built.id.document === cursor.document);
  const declared = patched.size > 0 ? project.plan.declaredBy(file).flatMap((id) => project.plan.unit(id) ?? []) : [];
  const units = new Map([...unitsOf(scene), ...declared].map((unit) => [unit.id, unit]));
  const parts = [...units.values()].flatMap((unit) => {
    const { objects, fails } = project.builds.whole(unit);
    const wanted = unit.isUmbrella
      ? []
      : objects.filter((built) => isWanted(built) && wholeGap(built)?.reason !== "patch");
    const sources = wanted.length > 0 ? secretSources(project, unit, objects) : [];
    return wanted.map(({ value, gaps = [] }) => {
      const remarks = [
        `Sent by ${senderOf(project, unit)}`,
        ...(fails ? ["This build fails, so nothing is sent yet."] : []),
        ...new Set(gaps.map(({ reason }) => `Not known in full: ${GAPS[reason]}.`)),
      ];
      return remarks.map((remark) => `# ${printable(remark)}\n`).join("") + yamlStream([maskedObject(value, sources)]);
    });
  });
  return parts.join("---\n") || "# No build sends an object from here.\n";
}

/** Each cluster mostly has a Flux Kustomization or an Application of the same name. */
function senderOf({ tree }: Project, { label, source }: Unit): string {
  return "declaration" in source ? `${label} (${shown(tree, source.declaration.at.object.file)})` : label;
}

const GAPS = {
  variable: "a variable is filled in later",
  encrypted: "it is decrypted later",
  remote: "a part comes from a URL",
  plugin: "a plugin has a hand in it",
  template: "it holds a template",
  patch: "it is a patch",
  expected: "whoever takes it in adds to it",
} as const;

/** A replacement can copy from a Secret in any of its forms, and from one that is never sent. */
function secretSources({ tree, plan }: Project, { id }: Unit, objects: readonly Built[]): JsonObject[] {
  const kustomizations = tree.files().filter((file) => KUSTOMIZATION_NAMES.includes(baseName(file)));
  const written = [...tree.mentioning("Secret"), ...kustomizations]
    .filter((file) => plan.unitsOf(file).includes(id))
    .flatMap((file) => objectsIn(tree, file));
  return [...objects.flatMap((built) => [...formsOf(built)]), ...written].map(({ value }) => value);
}
