import { UsageError } from "../base/errors.ts";
import { inFolder, isWithin } from "../base/paths.ts";
import { layersOf, pinsIn } from "../config/config.ts";
import type { Settings } from "../config/settings.ts";
import { schemaSettings } from "../run/schemas.ts";
import type { Session } from "../run/session.ts";
import { PUBLIC_CATALOG } from "../schemas/catalog.ts";
import { LOCK_NAME } from "../schemas/lock.ts";
import type { StoreProject } from "../schemas/restore.ts";
import { Store } from "../schemas/store.ts";
import { liesOutside } from "../system/disk.ts";
import { portable } from "../system/url.ts";
import { say, tell } from "./terminal.ts";

/** The store and lock of the files that have these settings. `catalogs` are a flag's, and replace the config's. */
export function storeProject(
  session: Session,
  settings: Settings,
  root: string,
  catalogs?: readonly string[],
): StoreProject {
  const schemas = schemaSettings(settings, root);
  const lock = inFolder(schemas.projectRoot, LOCK_NAME);
  if (isWithin(root, lock) && liesOutside(root, lock))
    throw new UsageError(`${LOCK_NAME} leads outside the repository`);
  const fromFlag = catalogs?.map((catalog) =>
    catalog === "default" || catalog.includes("://") ? catalog : portable(catalog, process.cwd(), schemas.projectRoot),
  );
  return {
    store: new Store(schemas),
    catalogs: (fromFlag ?? schemas.catalogs).map((catalog) => (catalog === "default" ? PUBLIC_CATALOG : catalog)),
    pins: pinsIn(settings.config, layersOf(settings.config)),
    confinedTo: session.options.untrusted ? root : undefined,
    say,
    warn: tell,
  };
}

/** The store and lock of the working directory. */
export function projectHere(session: Session, catalogs?: readonly string[]): StoreProject {
  return storeProject(session, session.profile.settingsOf(inFolder(session.cwd, ".")), session.root, catalogs);
}
