import { digest } from "../base/digest.ts";
import { stringify } from "../base/json.ts";
import { inFolder } from "../base/paths.ts";
import type { Settings } from "../config/settings.ts";
import { loadRules } from "../config/user-rules.ts";
import type { Setup } from "../engine/results.ts";
import type { Rulebook } from "../engine/rulebook.ts";
import { groupKindOf } from "../model/object.ts";
import type { Diagnostic } from "../model/report.ts";
import { LOCK_NAME } from "../schemas/lock.ts";
import type { CrdFiles } from "./crd-files.ts";
import type { DiskTree } from "./disk-tree.ts";
import { installedCrds } from "./installed-crds.ts";
import { BUNDLED, openSchemas, schemaSettings } from "./schemas.ts";

/** The rules and schemas that one set of settings stands for, in one repository. */
export interface Environment {
  readonly rulebook: Rulebook;
  readonly release: Setup["release"];
  notes(): readonly string[];
  /** Findings about the files that `--crds` names. */
  readonly faults: readonly Diagnostic[];
  setupFor(file: string, lookUp: Setup["lookUp"]): Setup;
  isInstalled(groupKind: string): boolean;
  /** Changes whenever a file's result may, for any reason other than its own text and context. */
  fingerprint(): string;
  /** Downloads the schemas that a URL given by the user was asked for. True when there were any. */
  fetchMissing(): Promise<boolean>;
}

export function openEnvironment(
  settings: Settings,
  { tree, crds, cwd, literal }: { tree: DiskTree; crds: CrdFiles; cwd: string; literal: boolean },
): Environment {
  const { rulebook, sources } = loadRules(settings, cwd);
  const installed = installedCrds(settings.crds, tree, cwd);
  const { release, notes, stored, forFile } = openSchemas(settings, tree.root, installed.crds, crds);
  const { requireSchemas } = settings;
  // These are read past the tree, which must know of them to tell when it is stale.
  const lock = inFolder(schemaSettings(settings, tree.root).projectRoot, LOCK_NAME);
  for (const file of [lock, settings.config?.file ?? lock, ...settings.packs]) tree.stat(file);
  let installedKinds: ReadonlySet<string> | undefined;
  let fingerprint: string | undefined;
  return {
    rulebook,
    release,
    notes: () => [...notes, ...stored.notes, ...installed.notes],
    faults: installed.faults,
    setupFor: (file, lookUp) => ({
      rulebook,
      release,
      schemas: forFile(file),
      bundled: BUNDLED,
      literal,
      requireSchemas,
      lookUp,
    }),
    isInstalled(groupKind) {
      installedKinds ??= new Set(installed.crds.names().map(({ group, kind }) => groupKindOf(group, kind)));
      return installedKinds.has(groupKind);
    },
    fingerprint() {
      fingerprint ??= digest(
        stringify([
          cwd,
          release,
          literal,
          requireSchemas,
          sources,
          stored.fingerprint,
          installed.crds.fingerprint(),
          crds.fingerprint(),
        ]),
      );
      return fingerprint;
    },
    fetchMissing() {
      fingerprint = undefined;
      return stored.fetchMissing();
    },
  };
}
