import { absolute, baseName, folderOf, inFolder, isWithin } from "../../base/paths.ts";
import { isListed, KUSTOMIZATION_NAMES, kustomizationFile } from "../../model/tree-walk.ts";
import { purposeAt, REMOTE } from "../../plan/links.ts";
import type { Project } from "../../run/project.ts";
import { Lines } from "../../yaml/lines.ts";
import { sketchesOf, type Word } from "../../yaml/sketch.ts";
import { dotted, textAt } from "../cursor.ts";
import { type Destination, type Scene, topOf } from "../scene.ts";
import type { Names, Offer } from "./names.ts";

const ARGO_SOURCE = /^(?:spec\.template\.)?spec\.source(?:s\.\*)?\.(path|helm\.valueFiles\.\*)$/;

/** A path as it is written. */
interface Written {
  /** The folder that it starts at. */
  readonly base: string;
  /** The length of what stands before it in its scalar: a generator's `key=`, or Argo CD's `$values/`. */
  readonly skip: number;
  readonly takes: "folders" | "manifests" | "files";
}

function pathAt({ tree, plan }: Project, file: string, word: Word, words: readonly Word[]): Written | undefined {
  if (word.part !== "value" || word.form === "block" || REMOTE.test(word.text)) return undefined;
  const place = dotted(word.path);
  const sibling = (...path: (string | number)[]): string => textAt({ words }, ...path) ?? "";
  const [group] = sibling("apiVersion").split("/");
  if (group === "kustomize.toolkit.fluxcd.io") {
    if (place === "spec.path") return { base: tree.root, skip: 0, takes: "folders" };
    const base = absolute(tree.root, `./${sibling("spec", "path")}`);
    return place === "spec.components.*" ? { base, skip: 0, takes: "folders" } : undefined;
  }
  if (group === "helm.toolkit.fluxcd.io") {
    const isInGit =
      place === "spec.chart.spec.chart" && sibling(...word.path.slice(0, -1), "sourceRef", "kind") === "GitRepository";
    return isInGit ? { base: tree.root, skip: 0, takes: "folders" } : undefined;
  }
  const field = group === "argoproj.io" ? ARGO_SOURCE.exec(place)?.[1] : undefined;
  if (field) {
    const source = word.path.slice(0, field === "path" ? -1 : -3);
    const reference = /^\$[\w-]+\//.exec(word.text)?.[0];
    if (reference) return { base: tree.root, skip: reference.length, takes: "manifests" };
    const top = plan.topOf(sibling(...source, "repoURL"));
    if (top === undefined) return undefined;
    const base = field === "path" ? top : absolute(top, `./${sibling(...source, "path")}`);
    return { base, skip: 0, takes: field === "path" ? "folders" : "manifests" };
  }
  const purpose = KUSTOMIZATION_NAMES.includes(baseName(file)) ? purposeAt(word.path) : undefined;
  if (!purpose || place === "patches.*") return undefined;
  const skip = word.path.at(-2) === "files" ? word.text.indexOf("=") + 1 : 0;
  const takes = purpose === "component" ? "folders" : purpose.endsWith("input") ? "files" : "manifests";
  return { base: folderOf(file), skip, takes };
}

/** Nothing when it is not there, or not in the repository. */
function resolved({ tree }: Project, base: string, written: string): string | undefined {
  const path = absolute(base, `./${written}`);
  return isWithin(tree.root, path) && isListed(tree, path) && !tree.leadsOutside(path) ? path : undefined;
}

function offers({ project, file, cursor }: Scene): Offer[] {
  const written = cursor.outer ? undefined : pathAt(project(), file, cursor, cursor.words);
  if (!written) return [];
  const { tree } = project();
  const typed = cursor.text.slice(written.skip, Math.max(written.skip, cursor.text.lastIndexOf("/") + 1));
  const folder = resolved(project(), written.base, typed);
  if (!folder) return [];
  const isOther = ({ part, path, start }: Word): boolean =>
    part === "value" &&
    start !== cursor.start &&
    dotted(path) === dotted(cursor.path) &&
    typeof path.at(-1) === "number";
  const listed = new Set(cursor.words.filter(isOther).map(({ text }) => absolute(written.base, `./${text}`)));
  const range = { start: cursor.start + written.skip + typed.length, end: cursor.end };
  return tree.list(folder).flatMap((name): Offer[] => {
    const path = inFolder(folder, name);
    const sort = tree.typeOf(path);
    if (!sort || name === ".git" || listed.has(path) || KUSTOMIZATION_NAMES.includes(name)) return [];
    const fits =
      sort === "folder" ||
      written.takes === "files" ||
      (written.takes === "manifests" && /\.(?:ya?ml|json)$/.test(name));
    return fits && !tree.leadsOutside(path) ? [{ name, detail: sort, sort, range }] : [];
  });
}

function targetOf(project: Project, file: string, word: Word, words: readonly Word[]): string | undefined {
  const written = pathAt(project, file, word, words);
  return written && resolved(project, written.base, word.text.slice(written.skip));
}

function definitions({ project, file, cursor }: Scene): Destination[] {
  const { tree } = project();
  const path = cursor.outer ? undefined : targetOf(project(), file, cursor, cursor.words);
  if (!path || tree.typeOf(path) !== "folder") return path ? [topOf(path)] : [];
  const manifests = tree.list(path).filter((name) => /\.ya?ml$/.test(name));
  const own = kustomizationFile(tree, path) ?? (manifests.includes("Chart.yaml") && inFolder(path, "Chart.yaml"));
  return (own ? [own] : manifests.map((name) => inFolder(path, name))).map(topOf);
}

/** What names the path at the cursor or, anywhere else in a file, that file. */
function uses({ project, file, cursor }: Scene): Destination[] {
  const { tree } = project();
  const own = KUSTOMIZATION_NAMES.includes(baseName(file)) ? folderOf(file) : file;
  const wanted = targetOf(project(), file, cursor, cursor.words) ?? own;
  const declaring = ["Kustomization", "Application", "ApplicationSet", "HelmRelease"].flatMap(tree.mentioning);
  const kustomizations = tree.files().filter((other) => KUSTOMIZATION_NAMES.includes(baseName(other)));
  return [...new Set([...kustomizations, ...declaring])].flatMap((other) => {
    const text = tree.leadsOutside(other) ? "" : (tree.text(other) ?? "");
    if (!text.includes(baseName(wanted)) && !isWithin(wanted, other)) return [];
    return sketchesOf(text).flatMap(({ words }) =>
      words.flatMap((word) =>
        targetOf(project(), other, word, words) === wanted ? { file: other, ...Lines.of(text).spanOf(word) } : [],
      ),
    );
  });
}

/** The paths in kustomizations, and in Flux's and Argo CD's objects. */
export const PATH_NAMES: Names = { offers, definitions, uses };
