import type { Path } from "../../base/json.ts";
import { baseName } from "../../base/paths.ts";
import { pointerKeys } from "../../base/pointer.ts";
import { CONFIG_NAMES } from "../../config/config.ts";
import { headerOf } from "../../model/object.ts";
import { KUSTOMIZATION_NAMES } from "../../model/tree-walk.ts";
import { type Cursor, keysAt, textAt } from "../cursor.ts";
import { patchedBy } from "../names/patches.ts";
import type { Scene } from "../scene.ts";
import { configGuide } from "./config.ts";
import { type Guide, guideAt, guideWith, listOf, merged, schemaGuide } from "./guide.ts";
import { type Kind, kindGuide, knownKinds } from "./kinds.ts";
import { kustomizationGuide } from "./kustomization.ts";
import { valuesAround } from "./releases.ts";
import { valuesGuide } from "./values.ts";

/** What describes the text around a cursor. */
export interface Guidance {
  readonly root?: Guide;
  /** The cursor's, from `root`. */
  readonly path: Path;
  /** Set in an object, or in a merge patch of one. Either part may be empty. */
  readonly kind?: Kind;
  /** Set in a JSON patch: what its pointers lead into. */
  readonly patched?: Guide;
}

const OBJECT_KEYS = /^(?:apiVersion|kind|metadata|spec|data|stringData)$/;
const OPERATION = {
  required: ["op", "path"],
  properties: {
    op: { type: "string", enum: ["add", "replace", "remove", "copy", "move", "test"] },
    path: {
      type: "string",
      description: "The field, as `/spec/replicas`. `-` is the end of a list, and `~1` a slash.",
    },
    from: { type: "string", description: "The field to copy or move." },
    value: { description: "What to write there." },
  },
};

export function isKustomization({ file, cursor }: Scene): boolean {
  const group = textAt(cursor.outer ?? cursor, "apiVersion")?.split("/")[0];
  return KUSTOMIZATION_NAMES.includes(baseName(file)) && group !== "kustomize.toolkit.fluxcd.io";
}

export function isConfig({ file }: Scene): boolean {
  return CONFIG_NAMES.some((name) => name === baseName(file));
}

export function guidanceFor(scene: Scene): Guidance {
  const { cursor } = scene;
  const { path, outer } = cursor;
  if (isConfig(scene)) return { root: configGuide(), path };
  const values = valuesAround(scene);
  if (values) return { root: valuesGuide(scene, values.chart), path: values.path };
  if (!outer && isKustomization(scene)) return { root: kustomizationGuide(), path };
  const isPatch = outer ? outer.path.at(-1) !== "values" : scene.project().plan.roleOf(scene.file) === "patch";
  if (isPatch && typeof path[0] === "number") return operationsGuidance(scene);
  const top =
    path[0] === "items" && path.length > 2 && textAt(cursor, "kind")?.endsWith("List") ? path.slice(0, 2) : [];
  const written = {
    apiVersion: textAt(cursor, ...top, "apiVersion") ?? "",
    kind: textAt(cursor, ...top, "kind") ?? "",
  };
  const isObject = written.apiVersion || written.kind || keysAt(cursor, []).every((key) => OBJECT_KEYS.test(key));
  if (!isPatch && (outer || !isObject)) return { path };
  const kind = (isPatch && !(written.apiVersion && written.kind) && targetKind(scene)) || written;
  const root = kindGuide(scene, kind.apiVersion || !kind.kind ? kind : (newestOf(scene, kind.kind) ?? kind));
  return { root, path: path.slice(top.length), kind };
}

function newestOf(scene: Scene, kind: string, group?: string): Kind | undefined {
  return knownKinds(scene, (known) => known.kind === kind && known.apiVersion.startsWith(group ?? ""))[0];
}

/** What a patch is applied to: by its `target`, or else by what it changes in a build. */
function targetKind(scene: Scene): Kind | undefined {
  const { outer } = scene.cursor;
  const target = (key: string): string | undefined => outer && textAt(outer, ...outer.path.slice(0, -1), "target", key);
  const kind = target("kind");
  if (kind) return newestOf(scene, kind, target("group"));
  const [first] = patchedBy(scene);
  return first && headerOf(first.value);
}

function operationsGuidance(scene: Scene): Guidance {
  const { cursor } = scene;
  const kind = targetKind(scene);
  const patched = kind && kindGuide(scene, kind);
  const value = guideAt(patched, pointerOf(cursor));
  return { root: listOf(merged(schemaGuide(OPERATION), guideWith({ value }))), path: cursor.path, patched };
}

function pointerOf(cursor: Cursor): Path {
  return stepsOf(textAt(cursor, cursor.path[0] ?? 0, "path") ?? "/\0");
}

export function stepsOf(pointer: string): Path {
  return pointerKeys(pointer).map((key) => (/^(?:\d+|-)$/.test(key) ? Number(key) || 0 : key));
}
