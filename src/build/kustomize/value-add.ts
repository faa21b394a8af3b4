import { posix } from "node:path";
import { isObject, type Json, type Path } from "../../base/json.ts";
import { baseName } from "../../base/paths.ts";
import { edited } from "./changes.ts";
import { editPath } from "./field-paths.ts";
import { mustBeScalar, splitPath } from "./field-specs.ts";
import { textOf } from "./identity.ts";
import type { Loader } from "./loader.ts";
import { inNamespace } from "./namespace.ts";
import { selectTargets } from "./patch-targets.ts";
import type { Resource } from "./resource.ts";
import type { Setting } from "./setting.ts";
import { loadSettings } from "./settings-file.ts";
import type { Transformer } from "./site.ts";

/** A ValueAddTransformer. Its value is the name of the kustomization's folder, unless it gives one. */
export function valueAddTransformer(config: Setting, loader: Loader): Transformer {
  const text = config.at("value").text.trim() || baseName(loader.folder);
  const file = config.at("targetFilePath");
  const lists = [config, file.text ? loadSettings(file, loader) : undefined];
  const targets = lists.flatMap((list) => list?.at("targets").items() ?? []);
  if (targets.length === 0 && !file.text) loader.fail({ at: config.where(), message: "it must have `targets`" });

  function add(resources: readonly Resource[], target: Setting): readonly Resource[] {
    const [selector, path] = [target.at("selector"), target.at("fieldPath").text];
    const position = Number(target.at("filePathPosition").text);
    if (!path || position < 0) {
      loader.fail({ at: target.where(), message: "a target needs a `fieldPath`, and no negative `filePathPosition`" });
      return resources;
    }
    const apply = (old: Json | undefined, at: Path): Json => {
      mustBeScalar(old ?? null, at);
      return position > 0 ? withPart(textOf(old), position - 1, text) : text;
    };
    const chosen = new Set(selector.isSet ? selectTargets(selector, resources, loader) : resources);
    const change = { site: loader, setting: target, purpose: "add a value" };
    return resources.map((resource) =>
      edited(resource, change, (value) => {
        if (!chosen.has(resource)) return value;
        if (path === "metadata/namespace") return inNamespace(resource, text, [], {});
        const result = editPath(value, splitPath(path, "/"), { creates: true, apply, enter: () => undefined });
        return isObject(result) ? result : value;
      }),
    );
  }
  return (resources) => targets.reduce(add, resources);
}

function withPart(path: string, index: number, part: string): string {
  return posix.join(path.startsWith("/") ? "/" : "", ...path.split("/").filter(Boolean).toSpliced(index, 0, part));
}
