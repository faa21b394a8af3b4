import type { Member } from "../../api/batch-rule.ts";
import type { Need } from "../../api/references/facts.ts";
import { isDefinite, type Link, type References, referencesIn, type Target } from "../../api/references/view.ts";
import { isList, isObject, type Json, type Path } from "../../base/json.ts";
import { describeObject, splitGroupKind } from "../../model/object.ts";
import type { ClusterId, UnitId } from "../../model/unit.ts";
import { asWritten } from "../../model/unknown.ts";
import { NAME } from "../../packs/names.ts";
import { Lines } from "../../yaml/lines.ts";
import { dotted } from "../cursor.ts";
import { type Destination, destinationOf, isWrittenHere, type Scene, unitsOf } from "../scene.ts";
import type { Names, Offer } from "./names.ts";

/** Anything else in a Secret may be a value that has slipped into its key. */
const PART = /^[\w.-]+$/;

/** A base can use only the names that all its overlays have, so a few of them show those. */
const MOST_OFFERING_UNITS = 4;

/** A reference that is written at the cursor: its name or, with `need`, the key or port that it asks for. */
interface Mention {
  readonly link: Link;
  readonly need?: Need;
}

/**
 * A cluster's references, in two views: of the units that read the file, and of the rest, which typing leaves valid.
 * `only` narrows the first to one unit.
 */
function viewsOf({ project, file }: Scene, cluster: ClusterId, only?: UnitId): References[] {
  const { tree, plan, across } = project();
  const viewOf = (units: readonly UnitId[]): References => referencesIn(across.groupOf(units));
  const key = JSON.stringify([cluster, file]);
  const ownUnits = (): UnitId[] => plan.unitsOf(file).filter((id) => plan.unit(id)?.cluster === cluster);
  const others = (): References => {
    const own = new Set(ownUnits());
    return viewOf(plan.unitsIn(cluster).filter((id) => !own.has(id)));
  };
  return [
    only ? viewOf([only]) : tree.memo.get("own-references", key, () => viewOf(ownUnits())),
    tree.memo.get("other-references", key, others),
  ];
}

/** One for each unit that sends the reference. Only those units are looked at, so a value that is none costs little. */
function mentionsAt(scene: Scene, mostUnits = Infinity): Mention[] {
  const { cursor, file, text } = scene;
  if (cursor.part !== "value") return [];
  const project = scene.project();
  const { line, column } = Lines.of(text).spanOf(cursor);
  const isHere = ({ from }: Link, path: Path | undefined): boolean =>
    path !== undefined &&
    dotted(path.slice(-1)) === dotted(cursor.path.slice(-1)) &&
    destinationOf(project, { ...from.at(...path), part: "value" }).some(
      (at) => at.file === file && at.line === line && at.column <= column + 2 && column <= at.endColumn,
    );
  const units = [...unitsOf(scene).map(({ id }) => id), ...(cursor.outer ? project.plan.declaredBy(file) : [])];
  return referencesIn(project.across.groupOf(units.slice(0, mostUnits))).links.flatMap((link): Mention[] =>
    isHere(link, link.path)
      ? [{ link }]
      : (link.needs ?? []).flatMap((need) => (isHere(link, need.path) ? { link, need } : [])),
  );
}

function targetsOf(scene: Scene, link: Link, which: "targetsOf" | "candidatesFor"): Target[] {
  const all = viewsOf(scene, link.from.batch.cluster, link.from.batch.id).flatMap((view) => view[which](link));
  return all.filter(({ member }) => !scene.project().tree.leadsOutside(member.id.file));
}

/** Within its own build an object goes by the name that is written, and kustomize adds the hash or the prefix. */
function nameFor({ from }: Link, { name, member, isMade }: Target): string {
  const written = !isMade && member.batch.id === from.batch.id ? member.formerly?.at(-1)?.name : undefined;
  return asWritten(written ?? name);
}

function describe({ kind, namespace, member, isMade }: Target): string {
  const what = `${splitGroupKind(kind).kind}${namespace && namespace !== "*" ? ` in ${namespace}` : ""}`;
  return asWritten(isMade ? `${what}, made by ${describeObject({ ...member.header, namespace: undefined })}` : what);
}

/** Those that the cluster's other objects are, or are in. */
function namespaces(scene: Scene): Offer[] {
  const { tree } = scene.project();
  const views = [...new Set(unitsOf(scene).map(({ cluster }) => cluster))].flatMap((cluster) =>
    viewsOf(scene, cluster),
  );
  return views
    .flatMap(({ objects }) => objects.members)
    .flatMap(({ id, header: { groupKind, name, namespace } }) => {
      const found = groupKind === "Namespace" ? name : namespace;
      const isOffered = isDefinite(found) && found !== scene.cursor.text && !tree.leadsOutside(id.file);
      return isOffered ? { name: found, detail: "namespace" } : [];
    });
}

function offers(scene: Scene, standIn: string): Offer[] {
  const { cursor, text } = scene;
  if (/^(?:namespace|targetNamespace)$/.test(String(cursor.path.at(-1)))) return namespaces(scene);
  const filled = text.slice(0, cursor.start) + standIn + text.slice(cursor.end);
  const here = { ...cursor, end: cursor.start + standIn.length };
  // A reference is known only where its value is a name.
  const isName = NAME.test(cursor.text) && cursor.form !== "bare";
  const mentions = isName
    ? mentionsAt(scene, MOST_OFFERING_UNITS)
    : scene.supposing(filled, () => mentionsAt({ ...scene, text: filled, cursor: here }, MOST_OFFERING_UNITS));
  return mentions.flatMap(({ link, need }): Offer[] => {
    if (!need) {
      return targetsOf(scene, link, "candidatesFor").map((it) => ({ name: nameFor(link, it), detail: describe(it) }));
    }
    return targetsOf(scene, link, "targetsOf").flatMap((target) => {
      const detail = `${need.part} of ${splitGroupKind(target.kind).kind} ${nameFor(link, target)}`;
      const fits = (name: string): boolean => PART.test(name) && !(cursor.path.at(-1) === "name" && /^\d+$/.test(name));
      return (target.parts?.[need.part] ?? []).flatMap((name) => (fits(name) ? { name, detail } : []));
    });
  });
}

/** Where a map has this key, or a list an item of this name or port. */
function pathOfPart(value: Json | undefined, part: string, path: Path = []): Path | undefined {
  const entries = isList(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];
  for (const [step, inner] of entries) {
    if (step === "metadata" || step === "selector") continue;
    const isName =
      /^(?:name|port|secretKey)$/.test(String(step)) && typeof inner !== "object" && String(inner) === part;
    const isKey = step === part && /data$/i.test(String(path.at(-1)));
    const found = isName || isKey ? [...path, step] : pathOfPart(inner, part, [...path, step]);
    if (found) return found;
  }
  return undefined;
}

function definitions(scene: Scene): Destination[] {
  const project = scene.project();
  return mentionsAt(scene).flatMap(({ link, need }) =>
    targetsOf(scene, link, "targetsOf").flatMap(({ at, member }) => {
      const value = at.built ? project.objects.built(at.built)?.value : project.objects.written(at.object);
      const path = need && pathOfPart(value, need.value);
      return destinationOf(project, path ? { ...member.at(...path), part: "key" } : at);
    }),
  );
}

/** Of what the cursor names: the target of a reference, or the object in whose document it is. */
function uses(scene: Scene): Destination[] {
  const project = scene.project();
  const { cursor } = scene;
  const mentions = mentionsAt(scene);
  const placeOf = (link: Link, part: string | undefined): Destination[] => {
    const path = part === undefined ? link.path : link.needs?.find(({ value }) => value === part)?.path;
    return path ? destinationOf(project, link.from.at(...path)) : [];
  };
  if (mentions.length > 0) {
    return mentions.flatMap(({ link, need }) => {
      const views = viewsOf(scene, link.from.batch.cluster);
      const targets = targetsOf(scene, link, "targetsOf");
      const isNamesake = ({ kind, name, namespace }: Link): boolean =>
        kind === link.kind && name === link.name && namespace === link.namespace;
      const links = views.flatMap((view) =>
        targets.length > 0 ? targets.flatMap((it) => view.usersOf(it)) : view.links.filter(isNamesake),
      );
      return links.flatMap((other) => placeOf(other, need?.value));
    });
  }
  const isKey = cursor.part === "key" && cursor.path.length === 2 && /data$/i.test(String(cursor.path[0]));
  const isPort = /^spec\.(?:ports|listeners)\.\*\.(?:name|port)$/.test(dotted(cursor.path)) && cursor.part === "value";
  if (!isKey && !isPort && !/(?:^|\.)(?:name|secretName)$/.test(dotted(cursor.path))) return [];
  const isOwn = (member: Member): boolean =>
    member.id.file === scene.file &&
    member.id.document === cursor.document &&
    (!String(cursor.path[0]).endsWith("Generator") ||
      (member.formerly?.at(-1) ?? member.header).name === cursor.text) &&
    isWrittenHere(scene, member.at("metadata", "name"));
  return [...new Set(unitsOf(scene).map(({ cluster }) => cluster))].flatMap((cluster) => {
    const view = referencesIn(project.across.groupOf(project.plan.unitsIn(cluster)));
    const links = view.objects.members.filter(isOwn).flatMap((member) => view.referrersOf(member));
    return links.flatMap((link) => placeOf(link, isKey || isPort ? cursor.text : undefined));
  });
}

/** The names of objects, and of their keys and ports, from the `refers` of the packs. */
export const OBJECT_NAMES: Names = { offers, definitions, uses };
