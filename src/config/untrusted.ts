import { folderOf } from "../base/paths.ts";
import { listed, quoted } from "../base/text.ts";
import { liesOutside } from "../system/disk.ts";
import { isUrl } from "../system/url.ts";
import type { Config, ConfigValues, Section } from "./config.ts";
import { configPath } from "./settings.ts";

const FLAGS_ONLY = ["render", "renderRemote", "store"] as const;

/** A stranger's config, less all that would run a program, use the network, or reach outside the repository at `root`. */
export function distrusted(config: Config, root = folderOf(config.file)): Config {
  const ignored = new Set<string>();
  const isHarmless = (key: string, path: string): boolean => {
    // A template's variables are filled with names from manifests, which cannot hold a slash.
    const isInside = !isUrl(path) && !/\{\{.*\.\./.test(path) && !liesOutside(root, configPath(config, path));
    if (!isInside) ignored.add(key);
    return isInside;
  };
  const kept = (key: string, paths: readonly string[] | undefined): string[] | undefined =>
    paths?.filter((path) => isHarmless(key, path));
  const section = <S extends Section>(own: S): S => ({
    ...own,
    crds: kept("crds", own.crds),
    packs: kept("packs", own.packs),
    schemaLocations: kept("schemaLocations", own.schemaLocations),
  });
  const { baseline, catalogs, charts, overrides } = config.values;
  for (const key of FLAGS_ONLY) if (config.values[key]) ignored.add(key);
  const values: ConfigValues = {
    ...section(config.values),
    ...Object.fromEntries(FLAGS_ONLY.map((key) => [key, undefined])),
    baseline: baseline !== undefined && isHarmless("baseline", baseline) ? baseline : undefined,
    catalogs: kept("catalogs", catalogs),
    charts: charts?.filter(({ path, values: files = [] }) => [path, ...files].every((it) => isHarmless("charts", it))),
    overrides: overrides?.map(section),
  };
  const names = listed([...ignored].map(quoted), "and");
  const note = `--untrusted ignores what the config's ${names} would run, fetch or reach outside the repository`;
  return { ...config, values, notes: ignored.size > 0 ? [note] : [] };
}
