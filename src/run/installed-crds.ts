import { UsageError } from "../base/errors.ts";
import { ALWAYS } from "../base/memo.ts";
import { relativeTo } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { kindsOfCrd } from "../model/crd.ts";
import { CRD, groupKindOf, headerOf } from "../model/object.ts";
import type { Diagnostic } from "../model/report.ts";
import type { KindName, SchemaOrigin, SchemaSource } from "../model/schema.ts";
import type { Tree } from "../model/tree.ts";
import { remark } from "../report/locate.ts";
import { keyOf } from "../schemas/kind-key.ts";
import { statOf } from "../system/file-state.ts";
import type { FileTree } from "../system/file-tree.ts";
import { readEntries } from "../yaml/read.ts";
import { CRD_KIND, definitionIn, filesDefining, kindsDefinedIn } from "./crd-files.ts";

/** The CRDs that `--crds` says the cluster has. */
interface InstalledCrds extends SchemaSource {
  defines(groupKind: string): boolean;
  contents(): Contents;
}

interface Reader {
  readonly tree: FileTree;
  readonly cwd: string;
}

interface Contents {
  readonly files: readonly string[];
  /** Files or CRDs among them that give no schema. */
  readonly faults: readonly Diagnostic[];
  readonly notes: readonly string[];
}

const NONE: InstalledCrds = {
  find: () => undefined,
  names: () => [],
  defines: () => false,
  contents: () => ({ files: [], faults: [], notes: [] }),
};

export function installedCrds(repository: Reader, paths: readonly string[]): InstalledCrds {
  if (paths.length === 0) return NONE;
  const { tree, cwd } = repository;
  const key = JSON.stringify([cwd, paths]);
  const contents = (): Contents => tree.memo.get("installed-crds", key, () => contentsOf(repository, paths), ALWAYS);
  const names = (): readonly KindName[] =>
    tree.memo.get("installed-kinds", key, () => contents().files.flatMap((file) => kindsDefinedIn(tree, file)), ALWAYS);
  const groupKinds = (): Set<string> => new Set(names().map(({ group, kind }) => groupKindOf(group, kind)));
  return {
    contents,
    names,
    defines: (groupKind) => tree.memo.get("installed-group-kinds", key, groupKinds).has(groupKind),
    find(name) {
      const search = (): string[] => filesDefining(tree, contents().files, name);
      const [file] = tree.memo.get("installed-definers", `${keyOf(name)} ${key}`, search, ALWAYS);
      return file ? definitionIn(tree, file, name, originOf(file, cwd)) : undefined;
    },
  };
}

function originOf(file: string, cwd: string): SchemaOrigin {
  return { source: "crds-flag", label: relativeTo(cwd, file) };
}

function contentsOf({ tree, cwd }: Reader, paths: readonly string[]): Contents {
  const notes: string[] = [];
  const faults: Diagnostic[] = [];
  const files = paths.flatMap((path) => {
    const type = tree.typeOf(path);
    if (!type) {
      const cause = statOf(path) ? "it is not a regular file; save the CRDs to one first" : "no such file or folder";
      throw new UsageError(`--crds ${relativeTo(cwd, path)}: ${cause}`);
    }
    const found =
      type === "file" ? [path] : tree.walk(path).files.filter((file) => tree.kindsIn(file).includes(CRD_KIND));
    const verdicts = found.map((file) => ({
      file,
      ...tree.memo.get("crd-faults", file, () => inspect(file, tree, originOf(file, cwd)), ALWAYS),
    }));
    for (const { file, problems } of verdicts) {
      for (const { line, message } of problems)
        faults.push(remark(file, line, { rule: "unreadable-file", severity: "error", message }));
    }
    if (verdicts.every(({ count, problems }) => count + problems.length === 0)) {
      notes.push(`--crds ${relativeTo(cwd, path)} holds no CustomResourceDefinition`);
    }
    return found;
  });
  return { files: [...new Set(files)], faults, notes };
}

function inspect(
  file: string,
  tree: Tree,
  origin: SchemaOrigin,
): { count: number; problems: { line: number; message: string }[] } {
  const read = tree.read(file);
  if ("problem" in read)
    return { count: 0, problems: [{ line: 1, message: `cannot read these CRDs: ${read.problem}` }] };
  const problems: { line: number; message: string }[] = [];
  let count = 0;
  for (const {
    value,
    line,
    problems: [first],
  } of readEntries(read.text)) {
    const header = headerOf(value);
    if (value === undefined) {
      if (first) problems.push({ line: first.span.line, message: `cannot read this CRD: ${first.message}` });
    } else if (header.groupKind === CRD) {
      if (kindsOfCrd(value, origin).length) count++;
      else
        problems.push({
          line,
          message: `the CRD ${quoted(header.name ?? "")} gives no schema: it needs a group, a kind and a version with one`,
        });
    }
  }
  return { count, problems };
}
