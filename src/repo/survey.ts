import { memoised } from "../base/lazy.ts";
import type { ApplierName, Batch } from "../model/batch.ts";
import { unknownValue } from "../model/unknown.ts";
import type { FileContext, Role } from "./context.ts";
import { isInside, shown, walk } from "./paths.ts";
import { MOST_ROUTES } from "./routes.ts";
import { surroundings } from "./surroundings.ts";
import type { Tree } from "./tree.ts";

export interface SurveyOptions {
  readonly literal: boolean;
  /** The applier that a flag or the config gives a file. */
  applierOf(file: string): ApplierName | undefined;
  /** Folders given together with `--applier`. */
  readonly batchFolders: readonly string[];
}

export interface Survey {
  contextOf(file: string): FileContext;
  /** A lone file has one batch, of kind `file`. */
  batchesOf(file: string): readonly Batch[];
  /** The batches whose objects a patch or a kustomization changes. */
  batchesChangedBy(file: string): readonly Batch[];
}

/** What the repository says about each file. Nothing is read until it is asked for. */
export function surveyRepository(tree: Tree, options: SurveyOptions): Survey {
  const around = options.literal ? undefined : surroundings(tree, (file) => options.applierOf(file));
  const plainContext = memoised((role: Role) =>
    memoised((applier: ApplierName | undefined): FileContext => ({ role, uses: [{ applier, changes: [] }] })),
  );
  const isLone = (file: string): boolean => !around?.routesOf(file).length;
  const batchFolderOf = (file: string): string | undefined => options.batchFolders.find((top) => isInside(file, top));

  const loneContext = (file: string, role: Role): FileContext => {
    const [applier, changes] = [options.applierOf(file), role === "loose" ? around?.defaultsOf(file) : undefined];
    return changes?.length ? { role, uses: [{ applier, changes }] } : plainContext(role)(applier);
  };

  const folderBatch = memoised((folder: string): Batch => {
    const files = walk(tree, folder, () => "enter").filter((file) => isLone(file) && batchFolderOf(file) === folder);
    return {
      id: folder,
      kind: "folder",
      label: shown(tree, folder),
      applier: options.applierOf(files[0] ?? folder),
      entries: files.map((file) => ({ file, use: 0 })),
      crdFiles: files.filter((file) => file.includes("/crds/", folder.length)),
    };
  });

  return {
    contextOf(file) {
      if (!around) return plainContext("literal")(options.applierOf(file));
      const role = around.roleOf(file, !isLone(file) || batchFolderOf(file) !== undefined);
      const context = isLone(file) ? loneContext(file, role) : { role, uses: around.usesOf(file) };
      if (around.routesOf(file).length >= MOST_ROUTES && role === "manifest") return { ...context, hasMoreUses: true };
      if (role === "patch") return { ...context, targetKinds: around.targetKindsOf(file) };
      if (role === "loose" && isLone(file) && around.isCommentedOut(file)) {
        // Whoever puts it back may give it a namespace.
        const changes = [{ op: "namespace", namespace: unknownValue() } as const];
        return { role, uses: [{ applier: options.applierOf(file), changes }] };
      }
      return role === "kustomization" ? { ...context, faults: around.faultsOf(file) } : context;
    },
    batchesChangedBy: (file) => around?.batchesChangedBy(file) ?? [],
    batchesOf(file) {
      if (around && !isLone(file)) return around.batchesOf(file);
      const folder = batchFolderOf(file);
      if (folder !== undefined) return [folderBatch(folder)];
      const entries = [{ file, use: 0 }];
      return [{ id: file, kind: "file", label: shown(tree, file), applier: options.applierOf(file), entries }];
    },
  };
}
