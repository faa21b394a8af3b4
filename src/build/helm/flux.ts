import {
  child,
  isObject,
  type Json,
  listAt,
  objectsAt,
  type Path,
  stringAt,
  stringsAt,
  valueAt,
} from "../../base/json.ts";
import { absolute, isWithin } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { UNKNOWN_VALUES } from "../../charts/merge.ts";
import { parameterPath, parameterValue, withValueAt } from "../../charts/parameters.ts";
import { type Built, wholeGap } from "../../model/built.ts";
import type { ChartPin } from "../../model/chart.ts";
import type { Location } from "../../model/finding.ts";
import { below } from "../../model/finding.ts";
import { headerOf } from "../../model/object.ts";
import type { DeclaredRelease, InlineValues } from "../../model/release.ts";
import { trace } from "../../model/trace.ts";
import type { Tree } from "../../model/tree.ts";
import { isChart } from "../../model/tree-walk.ts";
import type { Declaration } from "../../model/unit.ts";
import { isUnknown, unknownValue } from "../../model/unknown.ts";
import { objectsIn } from "../../yaml/objects.ts";
import { isUnseen, unseenValues, valuesInText } from "./values.ts";

const SOURCES = "source.toolkit.fluxcd.io";

export interface Found {
  readonly built: Built;
  readonly at: Location;
}

/** What a HelmRelease can see of its cluster. */
export interface ClusterView {
  readonly tree: Tree;
  configMap(name: string, namespace: string | undefined): Found | undefined;
  /** As `sourceIn` gives it. */
  source(groupKind: string, name: string, namespace: string | undefined): Json | undefined;
  /** Whether the URL of a git repository is this one's. */
  isOwn(url: string): boolean;
}

type ChartOf = Pick<DeclaredRelease, "pin" | "folder" | "unseen" | "chartName" | "values">;

/** The fields of a Flux source that say which chart it gives. */
const SOURCE_FIELDS = ["url", "ref", "insecure", "chart", "version", "sourceRef", "valuesFiles"];

/** All that a release needs to know of a source. */
export function sourceIn(found: Found | undefined): Json | undefined {
  if (!found || wholeGap(found.built)) return undefined;
  const { value } = found.built;
  const { namespace } = headerOf(value);
  const fields = Object.entries(isObject(value.spec) ? value.spec : {}).filter(([key]) => SOURCE_FIELDS.includes(key));
  return { metadata: namespace === undefined ? {} : { namespace }, spec: Object.fromEntries(fields) };
}

function resolve(
  reference: Json | undefined,
  from: Json,
  { source }: ClusterView,
): { kind: string; object?: Json; unseen: string } {
  const [kind = "HelmRepository", name = ""] = [stringAt(reference, "kind"), stringAt(reference, "name")];
  const object = source(`${kind}.${SOURCES}`, name, stringAt(reference, "namespace") ?? headerOf(from).namespace);
  return { kind, object, unseen: `its ${kind} ${quoted(name)} is not in view` };
}

function pinned(pin: ChartPin): ChartOf {
  const chartName = isUnknown(pin.name) ? undefined : pin.name.split("/").at(-1);
  if (!Object.values(pin).some(isUnknown)) return { pin, chartName };
  return { chartName, unseen: "a variable names its chart or its version" };
}

function fromRegistry(repository: Json): ChartOf {
  const url = (stringAt(repository, "spec", "url") ?? "").replace(/\/+$/, "");
  const reference = valueAt(repository, ["spec", "ref"]);
  const [digest, semver, semverFilter, tag = "latest"] = ["digest", "semver", "semverFilter", "tag"].map((key) =>
    stringAt(reference, key),
  );
  const version = digest
    ? { digest }
    : semver
      ? { version: semver, semverFilter }
      : { tag: isUnknown(reference) ? unknownValue() : tag };
  const slash = url.lastIndexOf("/");
  const isInsecure = valueAt(repository, ["spec", "insecure"]) === true || undefined;
  return pinned({ repository: url.slice(0, Math.max(slash, 1)), name: url.slice(slash + 1), ...version, isInsecure });
}

function fromGit(path: string, source: Json | undefined, { tree, isOwn }: ClusterView): string | undefined {
  const url = stringAt(source, "spec", "url");
  const isPinned = ["tag", "semver", "commit"].some((key) => valueAt(source, ["spec", "ref", key]));
  const folder = absolute(tree.root, path.replace(/^\/+/, ""));
  // Many repositories have a chart at their top, so that one needs the URL's word.
  const isHere = folder !== tree.root || (url !== undefined && isOwn(url));
  return !isPinned && isHere && isWithin(tree.root, folder) && isChart(tree, folder) ? folder : undefined;
}

/** `spec` is a HelmChart's, or the template of one in `holder`. */
function fromTemplate(spec: Json | undefined, holder: Json, at: Location, cluster: ClusterView): ChartOf {
  const [name = "", version] = [stringAt(spec, "chart"), stringAt(spec, "version")];
  const { kind, object, unseen } = resolve(child(spec, "sourceRef"), holder, cluster);
  // These take the place of the chart's own values.yaml, and are among its files.
  const files = stringsAt(spec, "valuesFiles");
  const unread = files.some((file) => !/^(?:\.\/)?values\.yaml$/.test(file)) ? [unseenValues(at)] : [];
  if (kind === "HelmRepository") {
    const repository = stringAt(object, "spec", "url");
    if (!repository) return { chartName: name, unseen, values: unread };
    const isInsecure = valueAt(object, ["spec", "insecure"]) === true || undefined;
    return {
      ...pinned({ repository, name, version: version === "*" ? undefined : version || undefined, isInsecure }),
      values: unread,
    };
  }
  const { tree } = cluster;
  const folder = kind === "GitRepository" ? fromGit(name, object, cluster) : undefined;
  if (!folder)
    return {
      chartName: name.split("/").at(-1),
      unseen: `its chart is in a ${kind} that is not this one`,
      values: unread,
    };
  const paths = files.map((file) => absolute(tree.root, file.replace(/^\/+/, "")));
  const present = paths.filter((file) => isWithin(tree.root, file) && tree.typeOf(file) === "file");
  const keepsDefaults = paths.length === 0 || paths.includes(absolute(folder, "values.yaml"));
  return { folder, values: [...(keepsDefaults ? [] : [unseenValues(at)]), ...present.map((file) => ({ file }))] };
}

function chartOf(release: Json, at: Location, cluster: ClusterView): ChartOf {
  const reference = valueAt(release, ["spec", "chartRef"]);
  if (!reference) return fromTemplate(valueAt(release, ["spec", "chart", "spec"]), release, at, cluster);
  const { kind, object, unseen } = resolve(reference, release, cluster);
  if (!object) return { unseen, chartName: stringAt(reference, "name") };
  if (kind === "OCIRepository") return fromRegistry(object);
  if (kind === "HelmChart") return fromTemplate(child(object, "spec"), object, at, cluster);
  return { unseen: `its chart comes from an ${kind}` };
}

/** A Secret's values are never read: a finding would show them. */
function takenFrom(
  reference: Json,
  at: Location,
  namespace: string | undefined,
  { configMap, tree }: ClusterView,
): InlineValues {
  const found =
    child(reference, "kind") === "ConfigMap" ? configMap(stringAt(reference, "name") ?? "", namespace) : undefined;
  const path = ["data", stringAt(reference, "valuesKey") ?? "values.yaml"];
  const text = found && !wholeGap(found.built) ? stringAt(found.built.value, ...path) : undefined;
  const target = stringAt(reference, "targetPath");
  if (target) {
    const steps = parameterPath(target);
    if (!steps || steps.some((step) => typeof step === "number")) return unseenValues(at);
    const isText = child(reference, "literal") === true || /^(["']).*\1$/s.test(text ?? "");
    const value = text === undefined ? unknownValue() : parameterValue(text.replace(/^(["'])(.*)\1$/s, "$2"), isText);
    return { inline: withValueAt({}, steps, value), at, locate: () => below(at, "targetPath") };
  }
  if (!found || text === undefined) return unseenValues(at);
  const values = valuesInText(text, below(found.at, ...path));
  const file = trace(found.built, path).at.textOf;
  if (!file || values.inline === UNKNOWN_VALUES) return values;
  const documents = objectsIn(tree, file);
  const placeOf = (inner: Path): Location => ({
    object: (documents.findLast(({ value }) => valueAt(value, inner) !== undefined) ?? documents[0])?.id ?? {
      file,
      document: 0,
    },
    path: inner,
  });
  return { inline: values.inline, at: placeOf([]), locate: (inner, part) => ({ ...placeOf(inner), part }) };
}

/** Flux merges `valuesFrom` in its order and then `values`, but a `targetPath` wins over both. */
export function fluxRelease(declaration: Declaration, cluster: ClusterView): DeclaredRelease {
  const { object } = declaration;
  const { spec } = object;
  const { name, namespace } = headerOf(object);
  const place = below(declaration.at, "spec");
  const at = child(spec, "chartRef") ? below(place, "chartRef", "name") : below(place, "chart", "spec", "chart");
  const chart = chartOf(object, at, cluster);
  const taken = objectsAt(spec, "valuesFrom").map((reference, index) => ({
    label: `${stringAt(reference, "kind")} ${stringAt(reference, "name")}`,
    isTargeted: Boolean(reference.targetPath),
    values: takenFrom(reference, below(place, "valuesFrom", index), namespace, cluster),
  }));
  const inline = child(spec, "values");
  const isHidden =
    isUnknown(inline) || (isUnknown(child(spec, "valuesFrom")) && listAt(spec, "valuesFrom").length === 0);
  const values = [
    ...(chart.values ?? []),
    ...(isHidden ? [unseenValues(place)] : []),
    ...taken.flatMap((one) => (one.isTargeted && !isUnseen(one.values) ? [] : one.values)),
    ...(isObject(inline) ? [{ inline, at: below(place, "values") }] : []),
    ...taken.flatMap((one) => (one.isTargeted && !isUnseen(one.values) ? one.values : [])),
  ];
  const absent = taken.find((one) => isUnseen(one.values))?.label;
  const target = stringAt(spec, "targetNamespace");
  const names = [stringAt(spec, "releaseName") ?? (target ? `${target}-${name}` : name), target ?? namespace];
  const [releaseName, releaseNamespace] = names.map((text) => ([text, name].some(isUnknown) ? undefined : text));
  return {
    ...chart,
    name: releaseName,
    namespace: releaseNamespace,
    values,
    unknown: absent
      ? `values from the ${absent}, which is not read`
      : values.some(isUnseen)
        ? "values that are not in view"
        : undefined,
    skipsCrds: stringAt(spec, "install", "crds") === "Skip" || valueAt(spec, ["install", "skipCRDs"]) === true,
    skipsSchema: valueAt(spec, ["install", "disableSchemaValidation"]) === true,
    at,
    declaration,
  };
}
