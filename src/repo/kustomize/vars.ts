import { stringAt } from "../../base/json.ts";
import type { Change } from "../context.ts";
import { baseName, KUSTOMIZATION_NAMES } from "../paths.ts";
import type { Tree } from "../tree.ts";
import { objectsAt } from "./references.ts";

/** A var reaches the whole build from wherever it is declared, so any in the repository may reach an object. */
export function varChanges(tree: Tree): Change[] {
  const names = tree
    .files()
    .filter((file) => KUSTOMIZATION_NAMES.includes(baseName(file)) && /^vars:/m.test(tree.text(file) ?? ""))
    .flatMap((file) => objectsAt(tree.objects(file)[0], "vars").flatMap((entry) => stringAt(entry, "name") ?? []));
  return names.length > 0 ? [{ op: "vars", names: [...new Set(names)] }] : [];
}
