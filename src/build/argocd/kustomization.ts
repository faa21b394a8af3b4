import { child, isObject, type Json, type JsonObject, listAt, type Path, stringAt } from "../../base/json.ts";
import { absolute } from "../../base/paths.ts";
import { quoted } from "../../base/text.ts";
import { type Built, revise } from "../../model/built.ts";
import type { Finding, Location } from "../../model/finding.ts";
import { trace } from "../../model/trace.ts";
import type { Tree } from "../../model/tree.ts";
import { asWritten, isUnknown, unmasked } from "../../model/unknown.ts";
import type { ArgoContents } from "../../plan/contents/argocd.ts";
import { setEntry, setSetting, writerAt } from "../overrides.ts";

/** The `kustomize edit` commands that Argo CD runs for one source. */
interface Editing {
  readonly options: JsonObject;
  placeOf(...path: Path): Location;
  /** Fills in the variables of Argo CD's build environment. */
  expand(text: string): string;
  /** The commands that fail. */
  readonly faults: Finding[];
}

export function withOptions(
  tree: Tree,
  own: Built,
  folder: string,
  contents: ArgoContents,
  application: Json,
): { kustomization: Built; faults: readonly Finding[] } {
  const options = contents.settings.kustomize;
  if (!isObject(options)) return { kustomization: own, faults: [] };
  const editing: Editing = {
    options,
    placeOf: (...path) => contents.placeOf(["kustomize", ...path]),
    expand: (text) => withEnvironment(text, application, contents.settings),
    faults: [],
  };
  let result = withPairs(
    withPairs(withReplicas(withImages(own, editing), editing), editing, "commonLabels"),
    editing,
    "commonAnnotations",
  );
  for (const key of ["namePrefix", "nameSuffix", "namespace"]) {
    const value = stringAt(options, key);
    if (value) result = setSetting(result, key, { value, at: editing.placeOf(key) });
  }
  for (const [index, value] of listAt(options, "patches").entries()) {
    result = setEntry(result, "patches", { value, at: editing.placeOf("patches", index) });
  }
  for (const [index, value] of listAt(options, "components").entries()) {
    if (typeof value !== "string" || isUnknown(value) || listAt(result.value, "components").includes(value)) continue;
    if (options.ignoreMissingComponents === true && !tree.typeOf(absolute(folder, value))) continue;
    result = setEntry(result, "components", { value, at: editing.placeOf("components", index) });
  }
  return { kustomization: result, faults: editing.faults };
}

/** What only the cluster knows, such as the revision, stays a variable. */
function withEnvironment(text: string, application: Json, source: JsonObject): string {
  const known: JsonObject = {
    ARGOCD_APP_NAME: stringAt(application, "metadata", "name") ?? null,
    ARGOCD_APP_NAMESPACE: stringAt(application, "spec", "destination", "namespace") ?? null,
    ARGOCD_APP_PROJECT_NAME: stringAt(application, "spec", "project") ?? null,
    ARGOCD_APP_SOURCE_PATH: source.path ?? null,
    ARGOCD_APP_SOURCE_TARGET_REVISION: source.targetRevision ?? null,
  };
  const expanded = text.replace(/\$(?:\$|(\w+)|\{(\w+)\})/g, (_, bare?: string, braced?: string) => {
    const name = bare ?? braced;
    return name === undefined ? "$" : (stringAt(known, name) ?? `\${${name}}`);
  });
  return asWritten(expanded);
}

function setNamed(
  kustomization: Built,
  key: string,
  name: string,
  entry: (old: Json | undefined) => Json,
  at: Location,
): Built {
  const entries = listAt(kustomization.value, key);
  const index = entries.findIndex((other) => child(other, "name") === name);
  return setEntry(kustomization, key, { value: entry(entries[index]), at }, index);
}

/** `name:tag`, `name@digest` or `old=new:tag`. A `*` keeps that part of the entry which it replaces. */
function withImages(start: Built, { options, placeOf, expand, faults }: Editing): Built {
  let result = start;
  for (const [index, image] of listAt(options, "images").entries()) {
    if (typeof image !== "string") continue;
    const at = placeOf("images", index);
    const [, old, name = "", newTag, digest] =
      /^(?:([^=]*)=)?(.*?)(?::([^:/@]*))?(?:@(.*))?$/s.exec(expand(image)) ?? [];
    if (old === undefined && !newTag && !digest) {
      const message = `${quoted(asWritten(image))} has no tag, digest or \`=\`, so kustomize cannot set it`;
      if (!/\$|\{\{/.test(image)) faults.push({ at, message, help: "write `name:tag`, or `old=new`" });
      continue;
    }
    const parts = Object.entries({ name: old ?? name, newName: old === undefined ? undefined : name, newTag, digest });
    const entry = (earlier: Json | undefined): Json =>
      Object.fromEntries(
        parts.map(([key, part]) => [key, part === "*" ? child(earlier, key) : part]).filter(([, part]) => part),
      );
    result = setNamed(result, "images", old ?? name, entry, at);
  }
  return result;
}

function withReplicas(start: Built, { options, placeOf, faults }: Editing): Built {
  let result = start;
  for (const [index, replica] of listAt(options, "replicas").entries()) {
    const [name, count] = [stringAt(replica, "name"), child(replica, "count")];
    if (name === undefined || count === undefined || isUnknown(name) || isUnknown(count)) continue;
    const at = placeOf("replicas", index);
    if (/^[-+]?\d+$/.test(String(count)))
      result = setNamed(result, "replicas", name, () => ({ name, count: Number(count) }), at);
    else faults.push({ at: placeOf("replicas", index, "count"), message: "a replica count must be a whole number" });
  }
  return result;
}

function withPairs(kustomization: Built, editing: Editing, key: "commonLabels" | "commonAnnotations"): Built {
  const { options, placeOf, expand, faults } = editing;
  const written = unmasked(options[key] ?? null);
  if (!isObject(written) || Object.keys(written).length === 0) return kustomization;
  const isLabels = key === "commonLabels";
  const expands = isLabels || options.commonAnnotationsEnvsubst === true;
  const pairs = Object.fromEntries(
    Object.entries(written).map(([name, value]) => [
      name,
      expands && typeof value === "string" ? expand(value) : value,
    ]),
  );
  const { value } = kustomization;
  if (isLabels && options.labelWithoutSelector === true) {
    const entry = { pairs, includeTemplates: options.labelIncludeTemplates === true };
    return revise(kustomization, { ...value, labels: [...listAt(value, "labels"), entry] }, writerAt(placeOf(key), 3));
  }
  const own = isObject(value[key]) ? value[key] : {};
  const force = isLabels ? "forceCommonLabels" : "forceCommonAnnotations";
  for (const name of options[force] === true ? [] : Object.keys(pairs).filter((one) => Object.hasOwn(own, one))) {
    faults.push({
      at: { ...placeOf(key, name), part: "key" },
      message: `the kustomization already sets ${quoted(name)}`,
      help: `set \`${force}: true\` to replace it`,
      related: [{ at: trace(kustomization, [key, name], "key").at, label: "set here" }],
    });
  }
  return revise(kustomization, { ...value, [key]: { ...own, ...pairs } }, writerAt(placeOf(key), 2));
}
