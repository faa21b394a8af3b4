import { globPattern } from "../../base/glob.ts";
import { child, isList, isObject, type Json, type JsonObject, listAt, type Path, stringAt } from "../../base/json.ts";
import { baseName, folderOf, inFolder, relativeTo } from "../../base/paths.ts";
import { compareText, quoted } from "../../base/text.ts";
import type { Tree } from "../../model/tree.ts";
import { holdsUnknown } from "../../model/unknown.ts";
import { readEntries } from "../../yaml/read.ts";
import { filesMatching } from "../contents/value-files.ts";
import { isDefaultBranch } from "../sources.ts";
import type { Expansion } from "./expansion.ts";
import { flattened, normalized } from "./render.ts";

/** The parameters of a Git generator. Nothing when it reads another repository. */
export function gitParameters(git: JsonObject, path: Path, expansion: Expansion): JsonObject[] | undefined {
  const top = expansion.topOf(stringAt(git, "repoURL") ?? "");
  const key = listAt(git, "directories").length > 0 ? "directories" : "files";
  if (top === undefined || holdsUnknown(git[key])) return undefined;
  const { tree } = expansion;
  const isCurrent = isDefaultBranch(stringAt(git, "revision"));
  const find = key === "directories" ? foldersOf : filesOf;
  const entries = listAt(git, key).map((entry) => {
    const glob = stringAt(entry, "path") ?? "";
    return { glob, excludes: child(entry, "exclude") === true, found: find(tree, top, glob) };
  });
  if (entries.every(({ found, excludes }) => excludes || found.length === 0) && !isCurrent) return undefined;
  for (const [index, { glob, excludes, found }] of entries.entries()) {
    if (!excludes && found.length === 0 && isCurrent) expansion.unmatched([...path, key, index, "path"], top, glob);
  }
  const excluded = new Set(entries.flatMap(({ excludes, found }) => (excludes ? found : [])));
  const places = [...new Set(entries.flatMap(({ found }) => found))]
    .filter((place) => !excluded.has(place))
    .sort(compareText);
  return places.flatMap((place) => {
    if (key === "directories") return [withPath({}, relativeTo(top, place), undefined, git, expansion)];
    const folder = relativeTo(top, folderOf(place));
    return contentsOf(place, path, expansion).map((content) =>
      withPath(content, folder, baseName(place), git, expansion),
    );
  });
}

/** Go's `path.Match` against every folder but the hidden ones: no `**`, no braces, and no `./` or last slash. */
function foldersOf(tree: Tree, top: string, glob: string): string[] {
  let folders = [top];
  for (const step of glob.split("/")) {
    const pattern = globPattern(step.replace(/\*+/g, "*").replace(/[{}]/g, "\\$&"), "[^/]*");
    folders = folders
      .flatMap((folder) =>
        tree.list(folder).flatMap((name) => (name[0] !== "." && pattern.test(name) ? inFolder(folder, name) : [])),
      )
      .filter((folder) => tree.typeOf(folder) === "folder" && !tree.ignored(folder));
  }
  return folders;
}

/** By default Argo CD asks `git ls-files`, where a `*` crosses folders. Under its newer globbing, `**` may be no folder. */
function filesOf(tree: Tree, top: string, written: string): string[] {
  const glob = written.replace(/^\.\//, "");
  const found = filesMatching(tree, top, /[*?[]/.test(glob) ? glob : `${glob.replace(/\/$/, "")}{,/*}`, ".*");
  return found.length > 0 ? found : filesMatching(tree, top, glob, "[^/]*");
}

function contentsOf(file: string, path: Path, { tree, report }: Expansion): JsonObject[] {
  const [entry] = readEntries(tree.text(file) ?? "");
  const value: Json | undefined = entry ? entry.value : {};
  const contents = isList(value) ? value : [value];
  if (contents.every(isObject)) return [...contents];
  report(path, {
    message: `${quoted(relativeTo(tree.root, file))} is neither a map of parameters nor a list of such maps`,
  });
  return [];
}

function withPath(
  content: JsonObject,
  path: string,
  file: string | undefined,
  git: JsonObject,
  { isGo }: Expansion,
): JsonObject {
  const basename = baseName(path);
  const parts = {
    basename,
    basenameNormalized: normalized(basename),
    ...(file === undefined ? {} : { filename: file, filenameNormalized: normalized(file) }),
  };
  const segments = path.split("/");
  const prefix = stringAt(git, "pathParamPrefix");
  if (isGo) {
    const own = { path: { path, segments, ...parts } };
    return { ...content, ...(prefix ? { [prefix]: own } : own) };
  }
  const name = prefix ? `${prefix}.path` : "path";
  const steps = Object.fromEntries(segments.map((step, index) => [`${name}[${index}]`, step]));
  return { ...flattened(content), [name]: path, ...flattened(parts, name), ...steps };
}
