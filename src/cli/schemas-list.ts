import { compareText } from "../base/text.ts";
import { storedArchive } from "../schemas/charts/stored.ts";
import { chartFolder } from "../schemas/layout.ts";
import { labelOf, readLock, type SchemaSet, setsOf } from "../schemas/lock.ts";
import { compareVersions } from "../schemas/lock-update.ts";
import { describeContents } from "../schemas/manage.ts";
import { describeSource, type StoreProject } from "../schemas/restore.ts";

export function list({ store, pins, say }: StoreProject): void {
  const lock = readLock(store.projectRoot);
  const sets = setsOf(lock).sort((a, b) => compareText(a.name, b.name) || compareVersions(a.version, b.version));
  if (sets.length + lock.charts.size === 0) {
    say("no schemas yet: `kubevet schemas pull` fetches those that this repository lacks");
    return;
  }
  const stateOf = (set: SchemaSet): string[] => [
    ...(lock.schemas.get(set.name)?.current === set.version ? ["current"] : []),
    ...(pins.some((pin) => labelOf(pin) === labelOf(set)) ? ["pinned"] : []),
    ...(store.read(set) ? [] : ["not in the store"]),
  ];
  const head = ["SCHEMAS", "STATE", "HOLDS", "SOURCE"];
  const rows = [
    head,
    ...sets.map((set) => [
      labelOf(set),
      stateOf(set).join(", ") || "-",
      describeContents(set),
      describeSource(set.source),
    ]),
    ...Array.from(lock.charts, ([label, chart]) => [
      label,
      storedArchive(chartFolder(store.root, chart), chart) ? "-" : "not in the store",
      `chart ${chart.version}`,
    ]),
  ];
  const widths = head.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  for (const row of rows)
    say(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    );
  say(`store: ${store.root}`);
}
