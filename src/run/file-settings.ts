import { folderOf } from "../base/paths.ts";
import type { ConfigSearch } from "../config/search.ts";
import type { Settings } from "../config/settings.ts";
import type { ApplierName } from "../model/applier.ts";
import { DISK } from "../system/disk.ts";
import type { FileTree } from "../system/file-tree.ts";
import { type Environment, openEnvironment } from "./environment.ts";

/** What the flags and the config say about each file. To the memo, the last three answers are inputs. */
export interface FileSettings {
  of(file: string): Settings;
  environments(): readonly Environment[];
  /** Looks again at the tree, and then at the configs, packs and locks. True when anything has changed. */
  refresh(configs: ConfigSearch): boolean;
  ignores(file: string): boolean;
  applierOf(file: string): ApplierName | undefined;
  environmentOf(file: string): Environment;
}

export function openFileSettings(tree: FileTree, first: ConfigSearch, cwd: string): FileSettings {
  let configs = first;
  let environments = new Map<Settings, Environment>();
  let earlier: readonly Environment[] = [];
  const of = (file: string): Settings => configs.profileIn(folderOf(file)).settingsOf(file);
  // These lie on the disk, whichever commit the tree is of.
  const watch = tree.memo.input("schema-file", (path) => DISK.status(path)?.stamp ?? "", String);
  const environmentFor = (file: string): Environment => {
    const settings = of(file);
    let environment = environments.get(settings);
    if (!environment) {
      const opened = openEnvironment(settings, tree, cwd, watch);
      // An earlier one has its schemas compiled.
      environment = earlier.find((other) => other.fingerprint() === opened.fingerprint()) ?? opened;
      environments.set(settings, environment);
    }
    return environment;
  };
  return {
    of,
    environments: () => [...environments.values()],
    refresh(again) {
      // The tree comes first, since it may name the Kubernetes version.
      const hasChanged = tree.memo.refresh();
      configs = again;
      earlier = [...environments.values()];
      environments = new Map();
      return [hasChanged, ...["ignored", "applier", "environment"].map((name) => tree.memo.refresh(name))].includes(
        true,
      );
    },
    ignores: tree.memo.input("ignored", (file) => configs.profileIn(folderOf(file)).ignores(file), String),
    applierOf: tree.memo.input("applier", (file) => of(file).applier, String),
    environmentOf: tree.memo.input("environment", environmentFor, (environment) => environment.fingerprint()),
  };
}
