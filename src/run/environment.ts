import { digest } from "../base/digest.ts";
import { stringify } from "../base/json.ts";
import type { Settings } from "../config/settings.ts";
import { loadRules } from "../config/user-rules.ts";
import type { Rulebook } from "../engine/rulebook.ts";
import type { Watch } from "../schemas/located.ts";
import type { FileTree } from "../system/file-tree.ts";
import { openSchemas, type Schemas } from "./schemas.ts";

/** The rules and the stored schemas that one set of settings stands for. */
export interface Environment extends Schemas {
  readonly settings: Settings;
  readonly rulebook: Rulebook;
  /** Changes whenever a result may, for any reason other than the repository's files. */
  fingerprint(): string;
  /** Downloads the schemas that a URL given by the user was asked for. True when there were any. */
  fetchMissing(): Promise<boolean>;
}

export function openEnvironment(settings: Settings, tree: FileTree, cwd: string, watch: Watch): Environment {
  const { rulebook, sources } = loadRules(settings, cwd);
  const schemas = openSchemas(settings, tree, watch);
  const { release, stored } = schemas;
  const { config, severities, allowDeletion: _allowed, ...plain } = settings;
  let fingerprint: string | undefined;
  return {
    ...schemas,
    notes: [...(config?.notes ?? []), ...schemas.notes],
    settings,
    rulebook,
    fingerprint() {
      fingerprint ??= digest(
        stringify([cwd, release, plain, config?.file, [...severities], sources, stored.fingerprint]),
      );
      return fingerprint;
    },
    fetchMissing() {
      fingerprint = undefined;
      return stored.fetchMissing();
    },
  };
}
