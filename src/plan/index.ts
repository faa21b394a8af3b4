import { inFolder, isWithin } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { isManifestName, shown, walk } from "../model/tree-walk.ts";
import type { ClusterId, Role, Unit, UnitId } from "../model/unit.ts";
import { partId, splitPartId } from "./parts.ts";
import { fileUnit } from "./plain-units.ts";
import type { Plan, PlanOptions } from "./plan.ts";
import { readRepository } from "./repository.ts";

/** Nothing is read until it is asked for. What the options add to the repository's own word is never kept. */
export function openPlan(tree: Tree, options: PlanOptions): Plan {
  const { literal, folders, streams } = options;
  const repository = literal ? undefined : readRepository(tree, options);
  const takenIn = (file: string): readonly UnitId[] => (streams.has(file) ? [] : (repository?.takersOf(file) ?? []));
  const batchOf = (file: string): string | undefined =>
    streams.has(file) ? undefined : folders.find((folder) => isWithin(folder, file));

  function unitsOf(file: string): readonly UnitId[] {
    const takers = takenIn(file);
    if (takers.length > 0) return takers;
    const folder = batchOf(file);
    return [folder === undefined ? partId("file", file) : partId("folder", folder)];
  }

  function folderUnit(id: UnitId, folder: string): Unit {
    const files = walk(tree, folder, () => "enter").filter((file) => unitsOf(file)[0] === id);
    const source = { kind: "folder", folder, files, role: literal ? "literal" : "loose" } as const;
    return { id, label: shown(tree, folder), cluster: id, source, anchor: files[0] ?? folder };
  }

  function unitAsFound(id: UnitId): Unit | undefined {
    const { kind, path } = splitPartId(id);
    if (kind === "folder") return folderUnit(id, path);
    if (kind !== "file" || (repository && !streams.has(path))) return repository?.unit(id);
    const lone = fileUnit(tree, path, streams.has(path) ? "stream" : "literal");
    return literal ? { ...lone, source: { ...lone.source, role: "literal" } } : lone;
  }

  function unit(id: UnitId): Unit | undefined {
    const found = unitAsFound(id);
    const applier = found && options.applierOf(found.anchor);
    return applier && applier !== found.applier ? { ...found, applier } : found;
  }

  function unitsIn(cluster: ClusterId): readonly UnitId[] {
    const declared = repository?.declaredIn(cluster) ?? [];
    if (cluster.includes(" > ") && declared.length > 0) return declared;
    const { kind, path } = splitPartId(cluster);
    if (kind !== "files") return repository?.isApplied(cluster) ? declared : [cluster, ...declared];
    const files = tree.list(path).map((name) => inFolder(path, name));
    const lone = files.filter((file) => isManifest(file) && unitsOf(file)[0] === partId("file", file));
    return [...lone.map((file) => partId("file", file)), ...declared];
  }

  const isManifest = (file: string): boolean =>
    isManifestName(file) && tree.typeOf(file) === "file" && !tree.ignored(file);

  function roleOf(file: string): Role {
    if (!repository) return "literal";
    if (streams.has(file)) return "stream";
    return repository.roleOf(file) ?? (batchOf(file) === undefined ? repository.loneRoleOf(file) : "loose");
  }

  return {
    units: () => (repository?.units() ?? []).flatMap((id) => unit(id) ?? []),
    unit,
    unitsOf,
    declaredBy: (file) => repository?.declaredBy(file) ?? [],
    unlistedFiles: () => repository?.unlistedFiles() ?? [],
    unitsIn,
    roleOf,
    topOf: (url) => (repository?.isOwn(url) ? tree.root : undefined),
  };
}
