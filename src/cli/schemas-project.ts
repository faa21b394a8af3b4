import { inFolder } from "../base/paths.ts";
import { layersOf, pinsIn } from "../config/config.ts";
import type { Settings } from "../config/settings.ts";
import { printable } from "../output/text.ts";
import { schemaSettings } from "../run/schemas.ts";
import type { Session } from "../run/session.ts";
import { PUBLIC_CATALOG } from "../schemas/catalog.ts";
import type { StoreProject } from "../schemas/restore.ts";
import { Store } from "../schemas/store.ts";
import { portable } from "../system/url.ts";
import { print, tell } from "./terminal.ts";

export function say(message: string): void {
  print(`${printable(message)}\n`);
}

/** The store and lock of the files that have these settings. `catalogs` are a flag's, and replace the config's. */
export function storeProject(settings: Settings, root: string, catalogs?: readonly string[]): StoreProject {
  const schemas = schemaSettings(settings, root);
  const fromFlag = catalogs?.map((catalog) =>
    catalog === "default" || catalog.includes("://") ? catalog : portable(catalog, process.cwd(), schemas.projectRoot),
  );
  return {
    store: new Store(schemas),
    catalogs: (fromFlag ?? schemas.catalogs).map((catalog) => (catalog === "default" ? PUBLIC_CATALOG : catalog)),
    pins: pinsIn(settings.config, layersOf(settings.config)),
    say,
    warn: tell,
  };
}

/** The store and lock of the working directory. */
export function projectHere(session: Session, catalogs?: readonly string[]): StoreProject {
  return storeProject(session.profile.settingsOf(inFolder(session.cwd, ".")), session.root, catalogs);
}
