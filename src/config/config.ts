import type { ErrorObject } from "ajv";
import validate from "../../schemas/config.schema.json?validator";
import { UsageError } from "../base/errors.ts";
import { formatPath, type Json, type Path, valueAt } from "../base/json.ts";
import { pointerPath } from "../base/pointer.ts";
import { didYouMean } from "../base/spelling.ts";
import { listed, quoted } from "../base/text.ts";
import type { ApplierName } from "../model/applier.ts";
import type { Severity } from "../model/finding.ts";
import { readText } from "../system/read.ts";
import { createLocator } from "../yaml/locate.ts";
import { Places } from "../yaml/places.ts";
import { readEntries } from "../yaml/read.ts";

export const CONFIG_NAMES = [".kubevet.yaml", ".kubevet.yml"] as const;
export const CONFIG_VERSION = 1;

/** The settings that may differ by path. */
export interface Section {
  readonly kubernetesVersion?: string | number;
  readonly applier?: ApplierName;
  readonly crds?: readonly string[];
  readonly schemaLocations?: readonly string[];
  readonly schemas?: Readonly<Record<string, string | number>>;
  readonly packs?: readonly string[];
  /** YAML reads a bare `off` as false. */
  readonly rules?: Readonly<Record<string, Severity | "off" | false>>;
  readonly freshCluster?: boolean;
  readonly requireSchemas?: boolean;
}

/** One release of a chart, for `--render`. */
interface ChartSettings {
  readonly path: string;
  readonly values?: readonly string[];
  readonly release?: string;
  readonly namespace?: string;
  readonly apiVersions?: readonly string[];
}

export interface ConfigValues extends Section {
  readonly customRules?: readonly Json[];
  readonly ignore?: readonly string[];
  readonly allowDeletion?: readonly string[];
  readonly literal?: boolean;
  readonly render?: boolean;
  readonly renderRemote?: boolean;
  readonly renderTimeout?: number;
  readonly charts?: readonly ChartSettings[];
  readonly failOn?: "error" | "warning";
  readonly format?: string;
  readonly baseline?: string;
  readonly catalogs?: readonly string[];
  readonly store?: string;
  readonly overrides?: readonly (Section & { readonly paths: readonly string[] })[];
}

export interface Config {
  readonly file: string;
  readonly text: string;
  readonly values: ConfigValues;
  /** What of it is ignored, and why. */
  readonly notes?: readonly string[];
  /** An error that names the file and the line of a setting. */
  fault(path: Path, message: string, part?: "key"): UsageError;
  /** A scalar in the characters that were typed: a bare `1.30` is a version, not the number 1.3. */
  typed(path: Path): string;
}

/** `shown` is the file's name in messages. */
export function readConfig(file: string, shown: string): Config {
  const read = readText(file);
  if ("problem" in read) throw new UsageError(`${shown}: cannot read the config: ${read.problem}`);
  const { text } = read;
  const [entry, second] = readEntries(text);
  const [problem] = entry?.problems ?? [];
  if (problem) throw new UsageError(`${shown}:${problem.span.line}:${problem.span.column}: ${problem.message}`);
  if (second) throw new UsageError(`${shown}:${second.line}: the config must be one YAML document`);

  const values = entry?.value ?? {};
  const locator = createLocator(text);
  const document = entry?.document ?? 0;
  const fault: Config["fault"] = (path, message, part) => {
    const { line, column } = locator.spanOf({ object: { file, document }, path, part });
    return new UsageError(`${shown}:${line}:${column}: ${message}`);
  };
  const version = valueAt(values, ["version"]);
  if (/^v?1\.\d/.test(typeof version === "object" ? "" : String(version))) {
    throw fault(["version"], "`version` is that of this file's format; did you mean `kubernetesVersion`?", "key");
  }
  if (typeof version === "number" && version > CONFIG_VERSION) {
    throw fault(["version"], `this config has format version ${version}, which needs a newer kubevet`);
  }
  const error = validate(values) ? undefined : validate.errors?.[0];
  if (error) throw explain(error, values, fault);
  return {
    file,
    text,
    values: values as ConfigValues,
    fault,
    typed(path) {
      const node = new Places(text).find({ document }, path)?.node;
      const written = node?.kind === "alias" ? node.target : node;
      const value = valueAt(values, path);
      return typeof value !== "string" && written?.kind === "scalar" ? written.text : String(value);
    },
  };
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: "a list",
  number: "a number",
  object: "a mapping",
  boolean: "true or false",
};

function explain(error: ErrorObject, values: Json, fault: Config["fault"]): UsageError {
  const path = pointerPath(error.instancePath, values);
  const name = path.length ? quoted(formatPath(path)) : "the config";
  const params: Record<string, unknown> = error.params;
  const known = Object.keys((error.parentSchema?.properties as object | undefined) ?? {});
  // A misspelled key also makes a required one missing.
  const isAboutKeys = error.keyword === "additionalProperties" || error.keyword === "required";
  const key = isAboutKeys ? Object.keys(error.data as object).find((other) => !known.includes(other)) : undefined;
  if (key !== undefined) {
    return fault(
      [...path, key],
      `${name} has no setting ${quoted(key)}${didYouMean(key, known) || `; it takes ${listed(known, "and")}`}`,
      "key",
    );
  }
  if (error.keyword === "enum") {
    const allowed = (params.allowedValues as unknown[]).filter(Boolean).map(String);
    const written = typeof error.data === "string" ? error.data : "";
    const advice = allowed.includes(written) ? ", without quotes" : didYouMean(written, allowed);
    return fault(path, `${name} must be ${listed(allowed.map(quoted))}${written && advice}`);
  }
  if (error.keyword === "required") return fault(path, `${name} needs ${quoted(String(params.missingProperty))}`);
  if (error.keyword === "minimum" || error.keyword === "maximum") return fault(path, `${name} ${error.message}`);
  const [type] = String(params.type).split(",");
  return fault(path, `${name} must be ${TYPE_NAMES[type ?? ""] ?? "a string"}`);
}

/** The top of a config, or one of its overrides. */
export interface Layer {
  readonly section: Section & { readonly paths?: readonly string[] };
  readonly path: Path;
}

/** The top comes first. */
export function layersOf(config: Config | undefined): [Layer, ...Layer[]] {
  const overrides = (config?.values.overrides ?? []).map((section, index) => ({ section, path: ["overrides", index] }));
  return [{ section: config?.values ?? {}, path: [] }, ...overrides];
}

/** The versions of stored schemas that these layers ask for, in their order. */
export function pinsIn(config: Config | undefined, layers: readonly Layer[]): { name: string; version: string }[] {
  return layers.flatMap(({ section, path }) =>
    Object.keys(section.schemas ?? {}).map((name) => ({
      name,
      version: config?.typed([...path, "schemas", name]) ?? "",
    })),
  );
}
