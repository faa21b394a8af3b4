import { child, isList, isObject, type Json, type Path, startsWithPath, valueAt } from "../../base/json.ts";
import { type Built, formsOf } from "../../model/built.ts";
import { headerOf } from "../../model/object.ts";
import { trace } from "../../model/trace.ts";
import { unitsTouchedBy } from "../../run/findings.ts";
import { type Cursor, dotted, textAt } from "../cursor.ts";
import { type Destination, destinationOf, presentPart, type Scene } from "../scene.ts";

const ENTRY = /^(?:spec\.(?:source\.kustomize\.)?)?patches(?:Json6902|StrategicMerge)?\.\*/;

/** The objects that the patch at the cursor changes, each as it is before that patch. */
export function patchedBy(scene: Scene): Built[] {
  const { cursor, file } = scene;
  const project = scene.project();
  const { path } = cursor.outer ?? cursor;
  const depth = ENTRY.exec(dotted(path))?.[0].split(".").length;
  if (depth === undefined && project.plan.roleOf(file) !== "patch") return [];
  const entry = path.slice(0, depth ?? 0);
  const isOwn = ({ value, previous, writer }: Built): boolean => {
    const written = previous && writer?.(firstChange(previous.value, value));
    const at = written && project.writerOf(written);
    return at?.object.file === file && at.object.document === cursor.document && startsWithPath(at.path, entry);
  };
  const objects = unitsTouchedBy(project, [file]).flatMap((unit) => project.builds.whole(unit).objects);
  const changed = objects.flatMap((built) => [...formsOf(built)].find(isOwn)?.previous ?? []);
  if (changed.length > 0) return changed;
  // A patch that is being written may change nothing yet.
  const [kind, name] =
    depth === undefined || cursor.outer
      ? [textAt(cursor, "kind"), textAt(cursor, "metadata", "name")]
      : [textAt(cursor, ...entry, "target", "kind"), textAt(cursor, ...entry, "target", "name")];
  const isNamed = ({ value, id }: Built): boolean =>
    id.file !== file && value.kind === kind && headerOf(value).name === name;
  return objects.flatMap((built) => [...formsOf(built)].findLast(isNamed) ?? []);
}

function firstChange(before: Json | undefined, after: Json | undefined): Path {
  if (typeof before !== "object" || typeof after !== "object" || !before || !after) return [];
  const steps = isList(after) ? [...after.keys()] : Object.keys({ ...after, ...(isObject(before) && before) });
  const step = steps.find((one) => child(before, one) !== child(after, one));
  return step === undefined ? [] : [step, ...firstChange(child(before, step), child(after, step))];
}

/** The cursor's path in an object that it patches. Items are matched by name, as a merge does. */
function pathIn({ value }: Built, cursor: Cursor): Path {
  const path: (string | number)[] = [];
  for (const [depth, step] of cursor.path.entries()) {
    const list = valueAt(value, path);
    const name = textAt(cursor, ...cursor.path.slice(0, depth + 1), "name");
    path.push(isList(list) && name ? list.findIndex((item) => child(item, "name") === name) : step);
  }
  const present = presentPart(value, path);
  return present.length > 0 && !ENTRY.test(dotted(cursor.path)) ? present : ["metadata", "name"];
}

/** From a patch to what it patches. */
export function patchTargets(scene: Scene): Destination[] {
  return patchedBy(scene).flatMap((built) =>
    destinationOf(scene.project(), trace(built, pathIn(built, scene.cursor)).at),
  );
}
