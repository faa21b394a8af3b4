import { kustomize } from "../../src/build/kustomize/index.ts";
import { wholeGap } from "../../src/model/built.ts";
import type { Location } from "../../src/model/finding.ts";
import { createLocator } from "../../src/yaml/locate.ts";
import { treeOf } from "../support/tree.ts";

export type Files = Record<string, string | Uint8Array>;

/** Builds the kustomization at the top of a new repository. */
export function built(files: Files) {
  const tree = treeOf(files);
  const unused = () => {
    throw new Error("no other builder is needed");
  };
  const build = kustomize({ folder: tree.root, restrictsLoading: true }, { tree, kustomize: unused, helm: unused });
  /** `file:line`, with the line within a string after a `+`. */
  const place = (at: Location) => {
    const { line } = at.span ?? createLocator(tree.text(at.object.file) ?? "").spanOf({ ...at, inside: undefined });
    return `${at.object.file.slice(tree.root.length + 1)}:${line}${at.inside ? `+${at.inside.line}` : ""}`;
  };
  const findings = [...build.findings, ...build.uses.flatMap(({ idle }) => idle ?? [])];
  const values = build.objects.filter((object) => !wholeGap(object)).map(({ value }) => value);
  return { ...build, root: tree.root, findings, values, place };
}
