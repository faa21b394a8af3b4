import { folderOf } from "../base/paths.ts";
import type { ConfigSearch } from "../config/search.ts";
import type { Settings } from "../config/settings.ts";
import type { ApplierName } from "../model/applier.ts";
import type { Tree } from "../model/tree.ts";
import { type Environment, openEnvironment } from "./environment.ts";

/** What the flags and the config say about each file. To the memo, the last three answers are inputs. */
export interface FileSettings {
  of(file: string): Settings;
  environments(): readonly Environment[];
  /** Forgets the configs, packs and locks that it has read. */
  reread(configs: ConfigSearch): void;
  ignores(file: string): boolean;
  applierOf(file: string): ApplierName | undefined;
  environmentOf(file: string): Environment;
}

export function openFileSettings(tree: Tree, first: ConfigSearch, cwd: string): FileSettings {
  let configs = first;
  let environments = new Map<Settings, Environment>();
  let earlier: readonly Environment[] = [];
  const of = (file: string): Settings => configs.profileIn(folderOf(file)).settingsOf(file);
  const environmentFor = (file: string): Environment => {
    const settings = of(file);
    let environment = environments.get(settings);
    if (!environment) {
      const opened = openEnvironment(settings, tree.root, cwd);
      // An earlier one has its schemas compiled.
      environment = earlier.find((other) => other.fingerprint() === opened.fingerprint()) ?? opened;
      environments.set(settings, environment);
    }
    return environment;
  };
  return {
    of,
    environments: () => [...environments.values()],
    reread(again) {
      configs = again;
      earlier = [...environments.values()];
      environments = new Map();
    },
    ignores: tree.memo.input("ignored", (file) => configs.profileIn(folderOf(file)).ignores(file), String),
    applierOf: tree.memo.input("applier", (file) => of(file).applier, String),
    environmentOf: tree.memo.input("environment", environmentFor, (environment) => environment.fingerprint()),
  };
}
