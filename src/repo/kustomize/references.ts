import { child, isObject, type Json, type JsonObject, listAt, type Path } from "../../base/json.ts";

export type Purpose = "resource" | "component" | "patch" | "generator-input" | "plugin" | "kustomize-config";

/** A path that a kustomization names. */
export interface Reference {
  readonly written: string;
  readonly at: Path;
  readonly purpose: Purpose;
}

/** Where a kustomization names paths. `*` is every item of a list. */
const PLACES: readonly (readonly [Purpose, ...string[]])[] = [
  ["resource", "resources", "*"],
  ["resource", "bases", "*"],
  ["component", "components", "*"],
  ["patch", "patches", "*"],
  ["patch", "patches", "*", "path"],
  ["patch", "patchesStrategicMerge", "*"],
  ["patch", "patchesJson6902", "*", "path"],
  ...["configMapGenerator", "secretGenerator"].flatMap((key) => [
    ["generator-input", key, "*", "files", "*"] as const,
    ["generator-input", key, "*", "envs", "*"] as const,
    ["generator-input", key, "*", "env"] as const,
  ]),
  ["generator-input", "helmCharts", "*", "valuesFile"],
  ["generator-input", "helmCharts", "*", "additionalValuesFiles", "*"],
  ["plugin", "generators", "*"],
  ["plugin", "transformers", "*"],
  ["plugin", "validators", "*"],
  ["kustomize-config", "configurations", "*"],
  ["kustomize-config", "crds", "*"],
  ["kustomize-config", "openapi", "path"],
  ["kustomize-config", "replacements", "*", "path"],
];

export function isRemote(written: string): boolean {
  return /^(?:[a-z][a-z\d+]*:(?:\/\/|:)|[\w-]+@[\w.-]+[:/]|(?:github\.com|gitlab\.com|bitbucket\.org)[/:])|\?(?:ref|version)=/i.test(
    written,
  );
}

/** Patches and plugins' settings may stand where a path would. */
export function isInline(written: string): boolean {
  return /\n|: |^\s*[[{]/.test(written);
}

export function referencesOf(kustomization: JsonObject): Reference[] {
  const found: Reference[] = [];
  const visit = (value: Json | undefined, steps: readonly string[], at: Path, purpose: Purpose): void => {
    const [step, ...rest] = steps;
    if (step === "*") listAt(value).forEach((item, index) => visit(item, rest, [...at, index], purpose));
    else if (step !== undefined) visit(child(value, step), rest, [...at, step], purpose);
    else if (typeof value === "string" && value && !isInline(value)) {
      // A generator's file may be given as `key=path`.
      found.push({ written: at.at(-2) === "files" ? value.slice(value.indexOf("=") + 1) : value, at, purpose });
    }
  };
  for (const [purpose, key, ...steps] of PLACES) {
    if (key && kustomization[key]) visit(kustomization[key], steps, [key], purpose);
  }
  return found;
}

export function objectsAt(value: Json | undefined, ...path: Path): JsonObject[] {
  return listAt(value, ...path).filter(isObject);
}

export function stringsAt(value: Json | undefined, ...path: Path): string[] {
  return listAt(value, ...path).filter((item) => typeof item === "string");
}
