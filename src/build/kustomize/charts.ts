import { isObject, stringAt } from "../../base/json.ts";
import { absolute } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import type { Built } from "../../model/built.ts";
import type { Release } from "../../model/release.ts";
import type { BuildContext } from "../builder.ts";
import type { Generated } from "./generators.ts";
import type { Loader } from "./loader.ts";
import { resourceOf } from "./resource.ts";
import type { Setting } from "./setting.ts";
import { readSettings } from "./settings-file.ts";

/** What `helmChartInflationGenerator` calls the settings of `helmCharts`. */
const LEGACY_KEYS: Readonly<Record<string, string>> = {
  name: "chartName",
  version: "chartVersion",
  repo: "chartRepoUrl",
  valuesFile: "values",
  valuesInline: "valuesLocal",
};
const MERGES = ["", "merge", "override", "replace"];

/** The objects of one chart. `namespace` is the kustomization's or an overlay's, for a chart that names none. */
export function inflate(
  entry: Setting,
  home: Setting,
  namespace: string,
  context: BuildContext,
  loader: Loader,
): Generated[] {
  const isLegacy = entry.path[0] === "helmChartInflationGenerator";
  const at = (key: string): Setting => entry.at((isLegacy && LEGACY_KEYS[key]) || key);
  const [name, version, repo] = [at("name"), at("version").text, at("repo").text];
  if (!name.text) loader.fail({ at: entry.where(), message: "a chart must have a `name`" });
  const values = valuesOf(at, loader);
  const folder = absolute(
    loader.folder,
    `${home.text || "charts"}/${version && repo ? `${name.text}-${version}/` : ""}${name.text}`,
  );
  const settings = {
    name: at("releaseName").text || undefined,
    namespace: at("namespace").text || namespace || undefined,
    values,
    apiVersions: at("apiVersions")
      .items()
      .map(({ text }) => text),
    kubeVersion: at("kubeVersion").text || undefined,
    skipsCrds: !at("includeCRDs").isTrue,
    at: name.where(),
  };
  const isHere = name.text && loader.typeOf(folder) === "folder";
  const pin = { repository: repo, name: name.text, version: version || undefined };
  if (isHere) loader.log.releases.add({ ...settings, folder: context.tree.real(folder) });
  else if (repo && name.text) loader.log.releases.add({ ...settings, pin, chartName: name.text });
  const release = isHere
    ? context.helm({ ...settings, folder: context.tree.real(folder) })
    : context.pulledChart?.(pin, settings);
  if (!release) {
    if (repo) loader.leaveOut(name, "remote", `the chart ${quoted(name.text)} is not in the repository`);
    else if (name.text) loader.find(name, `${home.text || "charts"}/${name.text}`);
    loader.log.lacksObjects = true;
    return [];
  }
  const { log } = loader;
  for (const finding of release.findings) log.findings.add(finding);
  for (const [file, reason] of release.skipped ?? []) log.skipped.set(file, reason);
  log.fails ||= release.fails ?? false;
  log.lacksObjects ||= !release.isComplete;
  log.takesNamespace ||= !at("namespace").text;
  const isSkipped = ({ value }: Built): boolean => {
    const hook = stringAt(value, "metadata", "annotations", "helm.sh/hook");
    return hook !== undefined && (at("skipHooks").isTrue || (at("skipTests").isTrue && /\btest\b/.test(hook)));
  };
  return release.objects
    .filter((object) => !isSkipped(object))
    .map((object) => ({ resource: { ...resourceOf(object), isFromHelm: true }, entry }));
}

/** The values are read even for a chart that is out of view, since a fault in them fails the build all the same. */
function valuesOf(at: (key: string) => Setting, loader: Loader): Release["values"] {
  const inFile = (path: Setting): { file: string }[] => {
    const content = loader.text(path);
    if (!content) return [];
    const { root, findings } = readSettings(content.file, content.text);
    if (!root) loader.log.add(findings);
    return [{ file: content.file }];
  };
  const [merge, inline] = [at("valuesMerge"), at("valuesInline")];
  if (!MERGES.includes(merge.text)) {
    loader.fail({ at: merge.where(), message: "`valuesMerge` must be `merge`, `override` or `replace`" });
  }
  const own =
    isObject(inline.value) && inline.entries().length > 0 ? [{ inline: inline.value, at: inline.where() }] : [];
  const isReplaced = merge.text === "replace" && own.length > 0;
  const file = at("valuesFile").text && !isReplaced ? inFile(at("valuesFile")) : [];
  const first = merge.text === "merge" ? [...own, ...file] : [...file, ...own];
  return [...first, ...at("additionalValuesFiles").items().flatMap(inFile)];
}
