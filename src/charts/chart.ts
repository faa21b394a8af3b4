import { isObject, type Json, type JsonObject, listAt, stringAt, valueAt } from "../base/json.ts";
import type { ChartFiles, ChartPin } from "../model/chart.ts";
import { decodeText } from "../yaml/encoding.ts";
import { readEntries } from "../yaml/read.ts";
import { readValues } from "./merge.ts";

/** How a chart takes in another. */
export interface Link {
  /** The key of its values in its parent's: its alias, or else its name. */
  readonly key: string;
  readonly name: string;
  /** Paths into the parent's values. The first that holds a boolean decides. */
  readonly conditions: readonly (readonly string[])[];
  readonly tags: readonly string[];
  /** Parts of its defaults that become defaults of the parent. */
  readonly imports: readonly { readonly from: readonly string[]; readonly to: readonly string[] }[];
}

export interface Chart {
  readonly name: string;
  readonly version: string;
  readonly isLibrary: boolean;
  /** Its own, without those of its subcharts. */
  readonly files: ChartFiles;
  /** Absent when `values.yaml` cannot be read. */
  readonly defaults?: JsonObject;
  /** `chart` is absent for a dependency that is declared, and is not in `charts/`. */
  readonly subcharts: readonly { readonly link: Link; readonly chart?: Chart }[];
}

const DEEPEST_SUBCHART = 10;

export function textOf(files: ChartFiles, name: string): string | undefined {
  const bytes = files.get(name);
  return bytes && new TextDecoder().decode(bytes);
}

/** Helm's YAML parser goes by a byte order mark, while its templates and schemas are UTF-8 or nothing. */
function yamlOf(files: ChartFiles, name: string): string {
  const decoded = decodeText(files.get(name) ?? new Uint8Array());
  return "text" in decoded ? decoded.text : "";
}

export function documentOf(files: ChartFiles, name: string): Json | undefined {
  const [first] = readEntries(yamlOf(files, name));
  return first?.value;
}

const dependenciesIn = (files: ChartFiles, ...names: string[]): JsonObject[] =>
  names.flatMap((name) => listAt(documentOf(files, name), "dependencies").filter(isObject));

/** The dependencies of a chart, or of the subchart whose files begin with `prefix`. */
export function declaredDependencies(files: ChartFiles, prefix = ""): JsonObject[] {
  return dependenciesIn(files, `${prefix}Chart.yaml`, `${prefix}requirements.yaml`);
}

/** Helm takes `version: 1.2` as text. */
function versionOf(entry: Json | undefined): string | undefined {
  const version = valueAt(entry, ["version"]);
  return typeof version === "string" || typeof version === "number" ? String(version) : undefined;
}

const stepsOf = (path = ""): string[] => path.split(".").filter(Boolean);

function linkOf(entry: JsonObject): Link {
  const name = stringAt(entry, "name") ?? "";
  const conditions = (stringAt(entry, "condition") ?? "").trim().split(",").filter(Boolean);
  return {
    key: stringAt(entry, "alias") || name,
    name,
    conditions: conditions.map(stepsOf),
    tags: listAt(entry, "tags").filter((tag) => typeof tag === "string"),
    imports: listAt(entry, "import-values").map((item) =>
      typeof item === "string"
        ? { from: ["exports", ...stepsOf(item)], to: [] }
        : { from: stepsOf(stringAt(item, "child")), to: stepsOf(stringAt(item, "parent")) },
    ),
  };
}

export function loadChart(all: ChartFiles, depth = 0): Chart {
  const files = new Map<string, Uint8Array>();
  const folders = new Map<string, Map<string, Uint8Array>>();
  for (const [name, bytes] of all) {
    const [, folder, inner = ""] = /^charts\/([^/]+)\/(.+)/.exec(name) ?? [];
    if (folder === undefined) files.set(name, bytes);
    else folders.set(folder, (folders.get(folder) ?? new Map()).set(inner, bytes));
  }
  const held = [...folders.values()]
    .filter((inner) => inner.has("Chart.yaml") && depth < DEEPEST_SUBCHART)
    .map((inner) => loadChart(inner, depth + 1));
  const declared = declaredDependencies(files).map((entry) => {
    const named = held.filter(({ name }) => name === entry.name);
    return { link: linkOf(entry), chart: named.find(({ version }) => version === versionOf(entry)) ?? named[0] };
  });
  const undeclared = held.filter(({ name }) => !declared.some(({ link }) => link.name === name));
  const metadata = documentOf(files, "Chart.yaml");
  return {
    name: stringAt(metadata, "name") || "(unnamed)",
    version: versionOf(metadata) ?? "",
    isLibrary: stringAt(metadata, "type") === "library",
    files,
    defaults: readValues(yamlOf(files, "values.yaml")),
    subcharts: [...declared, ...undeclared.map((chart) => ({ link: linkOf({ name: chart.name }), chart }))],
  };
}

/** What `helm dependency build` would fetch for a chart of the repository, at the versions of its lock. */
export function missingDependencies(files: ChartFiles): ChartPin[] {
  const missing = new Set(loadChart(files).subcharts.flatMap(({ link, chart }) => (chart ? [] : link.name)));
  const locked = dependenciesIn(files, "Chart.lock", "requirements.lock");
  return declaredDependencies(files).flatMap((entry) => {
    const [name = "", repository = ""] = [stringAt(entry, "name"), stringAt(entry, "repository")];
    if (!missing.has(name) || !/^(?:https?|oci):\/\//.test(repository)) return [];
    const isExact = /^v?\d+\.\d+\.\d+(?:[-+]\S*)?$/.test(versionOf(entry) ?? "");
    const lock = isExact ? undefined : locked.find((other) => other.name === name);
    return { repository, name, version: versionOf(lock ?? entry) };
  });
}
