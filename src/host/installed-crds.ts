import { UsageError } from "../base/errors.ts";
import { relativeTo } from "../base/paths.ts";
import { quoted } from "../base/text.ts";
import { remark } from "../engine/locate.ts";
import { kindsOfCrd } from "../model/crd.ts";
import { CRD, headerOf } from "../model/object.ts";
import type { Diagnostic } from "../model/report.ts";
import type { SchemaOrigin } from "../model/schema.ts";
import { statOf } from "../system/file-state.ts";
import { readEntries } from "../yaml/read.ts";
import { CRD_KIND, CrdFiles } from "./crd-files.ts";
import type { DiskTree } from "./disk-tree.ts";

/** The CRDs that `--crds` says the cluster has. */
interface InstalledCrds {
  readonly crds: CrdFiles;
  /** Files or CRDs among them that give no schema. */
  readonly faults: readonly Diagnostic[];
  readonly notes: readonly string[];
}

export function installedCrds(paths: readonly string[], tree: DiskTree, cwd: string): InstalledCrds {
  const originOf = (file: string): SchemaOrigin => ({ source: "crds-flag", label: relativeTo(cwd, file) });
  const notes: string[] = [];
  const faults: Diagnostic[] = [];
  const files = paths.flatMap((path) => {
    const type = tree.typeOf(path);
    if (!type) {
      const cause = statOf(path) ? "it is not a regular file; save the CRDs to one first" : "no such file or folder";
      throw new UsageError(`--crds ${relativeTo(cwd, path)}: ${cause}`);
    }
    const found =
      type === "file" ? [path] : tree.folders.walk(path).files.filter((file) => tree.kindsIn(file).includes(CRD_KIND));
    const verdicts = found.map((file) => ({
      file,
      ...tree.remember("crd-faults", file, () => inspect(file, tree, originOf(file))),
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
  return { crds: new CrdFiles(tree, [...new Set(files)], originOf), faults, notes };
}

function inspect(
  file: string,
  tree: DiskTree,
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
