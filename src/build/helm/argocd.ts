import { child, isObject, type Json, listAt, type Path, stringAt } from "../../base/json.ts";
import { absolute, isWithin } from "../../base/paths.ts";
import type { Location } from "../../model/finding.ts";
import type { Tree } from "../../model/tree.ts";
import type { ArgoSource, Declaration } from "../../model/unit.ts";
import { asWritten, holdsUnknown, isUnknown } from "../../model/unknown.ts";
import { readEntries } from "../../yaml/read.ts";
import type { Parameter, Release } from "../builder.ts";

/** The release that one source of an Application makes of a chart in the repository. */
export function argoRelease(tree: Tree, part: ArgoSource["parts"][number], { object, at }: Declaration): Release {
  const helm = child(part.settings, "helm");
  const locate = (...path: Path): Location => ({ ...at, path: [...at.path, ...part.path, "helm", ...path] });
  const files = valueFiles(tree, part.folder, helm);
  const parameters = listAt(helm, "parameters").map(
    (parameter, index): Parameter => ({
      name: stringAt(parameter, "name") ?? "",
      value: stringAt(parameter, "value") ?? "",
      isString: child(parameter, "forceString") === true,
      at: locate("parameters", index, "value"),
    }),
  );
  const hasUnknownParameter = parameters.some(({ name }) => isUnknown(name)) || listAt(helm, "fileParameters").length;
  const key = isObject(child(helm, "valuesObject")) ? "valuesObject" : "values";
  const written = child(helm, key);
  const inline = typeof written === "string" ? readEntries(asWritten(written)).next().value?.value : written;
  return {
    folder: part.folder,
    name: known(stringAt(helm, "releaseName") ?? stringAt(object, "metadata", "name")),
    namespace: known(stringAt(helm, "namespace") ?? stringAt(object, "spec", "destination", "namespace")),
    values: [...files.present.map((file) => ({ file })), ...(isObject(inline) ? [{ inline, at: locate(key) }] : [])],
    parameters,
    apiVersions: listAt(helm, "apiVersions").filter((version) => typeof version === "string"),
    skipsCrds: child(helm, "skipCrds") === true,
    unknown: files.unknown ?? (hasUnknownParameter ? "parameters that are not known" : undefined),
    at: { ...at, path: [...at.path, ...part.path] },
  };
}

function known(text: string | undefined): string | undefined {
  return holdsUnknown(text) ? undefined : text;
}

function valueFiles(tree: Tree, chart: string, helm: Json | undefined): { present: string[]; unknown?: string } {
  const present: string[] = [];
  for (const path of listAt(helm, "valueFiles")) {
    if (typeof path !== "string") continue;
    // `$name/` is the top of another source, which is most often this repository again.
    const file = /^[/$]/.test(path)
      ? absolute(tree.root, path.replace(/^(?:\$[\w-]+)?\/*/, ""))
      : absolute(chart, path);
    const isElsewhere = isUnknown(path) || path.includes("://");
    if (!isElsewhere && isWithin(tree.root, file) && tree.typeOf(file) === "file") present.push(file);
    else if (isElsewhere || child(helm, "ignoreMissingValueFiles") !== true) {
      return { present, unknown: `values from ${asWritten(path)}, which is not here` };
    }
  }
  return { present };
}
