import { posix } from "node:path";
import { isObject, type JsonObject, valueAt } from "../../base/json.ts";
import { withKey } from "../../base/json-edit.ts";
import { NOBODY } from "../../model/built.ts";
import { textOf } from "./identity.ts";
import { changed, type Resource } from "./resource.ts";
import type { Setting } from "./setting.ts";

const ORIGIN = "config.kubernetes.io/origin";
const TRANSFORMATIONS = "alpha.config.kubernetes.io/transformations";

/** Where a file is, as `buildMetadata` tells it: the entries that led to it, joined. Absent when none is asked for. */
export type Trail = string | undefined;

function asksFor(root: Setting, option: string): boolean {
  return root
    .at("buildMetadata")
    .items()
    .some(({ text }) => text === option);
}

export function firstTrail(root: Setting): Trail {
  return asksFor(root, "originAnnotations") || asksFor(root, "transformerAnnotations") ? "" : undefined;
}

export function trailTo(trail: Trail, path: string): Trail {
  return trail === undefined ? undefined : posix.join(trail, path);
}

function inMetadata(resource: Resource, key: string, change: (map: JsonObject) => JsonObject): Resource {
  const { value } = resource.built;
  const { metadata } = value;
  if (!isObject(metadata)) return resource;
  const next = withKey(metadata, key, change(isObject(metadata[key]) ? metadata[key] : {}));
  return changed(resource, withKey(value, "metadata", next), NOBODY);
}

function annotation({ built }: Resource, key: string): string {
  return textOf(valueAt(built.value, ["metadata", "annotations", key]));
}

function annotated(resource: Resource, key: string, text: string): Resource {
  return inMetadata(resource, "annotations", (map) => withKey(map, key, text));
}

export function fromFile(resource: Resource, trail: Trail): Resource {
  return trail === undefined ? resource : annotated(resource, ORIGIN, `path: ${trail}\n`);
}

/** The origin of what a generator or transformer of a kustomization's own does. */
export function ownOrigin(file: Trail, kind: string): string | undefined {
  return file === undefined
    ? undefined
    : `configuredIn: ${file}\nconfiguredBy:\n  apiVersion: builtin\n  kind: ${kind}\n`;
}

/** The same, for one that is given as an object. */
export function pluginOrigin(config: Resource): string | undefined {
  const { kind, name, namespace } = config.id;
  const own = ownOrigin(/^path: (.*)/.exec(annotation(config, ORIGIN))?.[1], kind);
  return own && `${own}  name: ${name}\n${namespace && `  namespace: ${namespace}\n`}`;
}

export function generatedBy(resource: Resource, origin: string | undefined): Resource {
  return origin && !annotation(resource, ORIGIN) ? annotated(resource, ORIGIN, origin) : resource;
}

/** kustomize notes every transformer on every object, changed or not. */
export function transformedBy(resources: readonly Resource[], origin: string | undefined): readonly Resource[] {
  if (!origin) return resources;
  const item = `- ${origin.replace(/\n(?=.)/g, "\n  ")}`;
  return resources.map((resource) =>
    annotation(resource, ORIGIN)
      ? annotated(resource, TRANSFORMATIONS, annotation(resource, TRANSFORMATIONS) + item)
      : generatedBy(resource, origin),
  );
}

/** Leaves the marks that the kustomization asks for, and no others, even where a file has written them. */
export function withBuildMetadata(resources: readonly Resource[], root: Setting): readonly Resource[] {
  const unwanted = Object.entries({ originAnnotations: ORIGIN, transformerAnnotations: TRANSFORMATIONS })
    .filter(([option]) => !asksFor(root, option))
    .map(([, key]) => key);
  const cleaned = (map: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(map).filter(([key]) => !unwanted.includes(key)));
  const signed = (map: JsonObject): JsonObject => withKey(map, "app.kubernetes.io/managed-by", "kustomize-v5.8.1");
  const signs = asksFor(root, "managedByLabel");
  return resources.map((resource) => {
    const own = unwanted.some((key) => annotation(resource, key))
      ? inMetadata(resource, "annotations", cleaned)
      : resource;
    return signs ? inMetadata(own, "labels", signed) : own;
  });
}
