import type { Json } from "../../base/json.ts";
import { ALWAYS } from "../../base/memo.ts";
import { apiVersionOf, maturityOf, splitApiVersion } from "../../model/object.ts";
import type { KindName, KindSchema, SchemaSource } from "../../model/schema.ts";
import { crdsOfKind } from "../../run/crd-files.ts";
import type { Project } from "../../run/project.ts";
import { schemaOfVersion, storedDescriptions } from "../../schemas/descriptions.ts";
import { isUrl } from "../../system/url.ts";
import { type Scene, unitsOf } from "../scene.ts";
import { builtinGuide, type Guide, guideWith, merged, schemaGuide } from "./guide.ts";

const HEADER = /^apiVersion: *["']?([\w./-]+)["']?\r?\nkind: *["']?([A-Z]\w*)/gm;

export interface Kind {
  readonly apiVersion: string;
  readonly kind: string;
}

function schemasFor(scene: Scene): SchemaSource | undefined {
  const [unit] = unitsOf(scene);
  return unit && scene.project().each.setups(unit, scene.file).schemas;
}

function nameOf({ apiVersion, kind }: Kind): KindName {
  return { ...splitApiVersion(apiVersion), kind };
}

export function schemaOfKind(scene: Scene, kind: Kind): KindSchema | undefined {
  const found = schemasFor(scene)?.find(nameOf(kind));
  const { source, file } = found?.origin ?? {};
  return source === "repository" && file && scene.project().tree.leadsOutside(file) ? undefined : found;
}

/** The kinds that have a schema and are served, and those that other files use. Later versions come first. */
export function knownKinds(scene: Scene, isWanted: (kind: Kind) => boolean): Kind[] {
  const { tree } = scene.project();
  const schemas = schemasFor(scene);
  const named = (schemas?.names() ?? []).map(({ group, version, kind }) => ({
    apiVersion: apiVersionOf(group, version),
    kind,
  }));
  const builtin = scene.project().settings.environmentOf(scene.file).builtin;
  const writtenIn = (file: string): string[] =>
    tree.leadsOutside(file) ? [] : Array.from(tree.text(file)?.matchAll(HEADER) ?? [], ([, a, b]) => `${a} ${b}`);
  const ofFile = tree.memo.define("headers", writtenIn, ALWAYS);
  const used = tree.memo.get("other-headers", scene.file, () => [
    ...new Set(tree.files().flatMap((file) => (file === scene.file ? [] : ofFile(file)))),
  ]);
  // What a file gets wrong about a built-in group is not handed on.
  const groups = new Set(builtin.names().map(({ group }) => group));
  const others = used
    .map((header) => header.split(" "))
    .flatMap(([apiVersion = "", kind = ""]) =>
      groups.has(splitApiVersion(apiVersion).group) ? [] : { apiVersion, kind },
    );
  const all = [...named, ...others].filter((kind) => isWanted(kind) && builtin.find(nameOf(kind))?.served !== false);
  const distinct = new Map(all.map((kind) => [`${kind.apiVersion} ${kind.kind}`, kind]));
  return [...distinct.values()].sort((a, b) => maturityOf(nameOf(b).version) - maturityOf(nameOf(a).version));
}

/** For an object whose kind has no schema, what every object has. */
export function kindGuide(scene: Scene, kind: Kind): Guide | undefined {
  const found = schemaOfKind(scene, kind);
  const common = schemaOfKind(scene, { apiVersion: "v1", kind: "ConfigMap" });
  const headers = ["apiVersion", "kind", "metadata"].map((key) => {
    const guide = common && builtinGuide(common.schema, "v1").at(key);
    const named = key === "metadata" ? guideWith({ name: required(guide?.at("name")) }) : undefined;
    return [key, required(merged(guide, named))] as const;
  });
  const header = guideWith(Object.fromEntries(headers));
  if (!found) return header;
  if (found.builtin) return merged(header, builtinGuide(found.schema, kind.apiVersion));
  const prose = proseOnly(schemaGuide(descriptionsOf(scene.project(), found)));
  return merged(header, schemaGuide(found.jsonSchema ?? found.schema), prose);
}

function required(guide: Guide | undefined): Guide | undefined {
  return guide && { ...guide, isRequired: true };
}

/** An overlay may have changed the CRD, so the written one gives nothing but its words. */
function proseOnly(guide: Guide | undefined): Guide | undefined {
  return (
    guide && { schema: {}, description: guide.description, keys: () => [], at: (step) => proseOnly(guide.at(step)) }
  );
}

function descriptionsOf({ tree }: Project, { origin, descriptionsFile, kind, version }: KindSchema): Json | undefined {
  const isOwn = origin.source === "schema-location" && !isUrl(origin.label);
  if (descriptionsFile)
    return isOwn && tree.leadsOutside(descriptionsFile) ? undefined : storedDescriptions(descriptionsFile);
  if (!origin.file || tree.leadsOutside(origin.file)) return undefined;
  const crd = crdsOfKind(tree, origin.file, kind).at(-1);
  return schemaOfVersion(crd, version);
}
