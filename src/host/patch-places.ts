import { stringAt } from "../base/json.ts";
import { memoised } from "../base/lazy.ts";
import type { Finding, Location, Related, Reported } from "../model/finding.ts";
import type { ObjectId } from "../model/object.ts";
import type { PatchPlace } from "../model/patch-marks.ts";
import type { Tree } from "../repo/tree.ts";
import { createLocator } from "../yaml/locate.ts";
import { readEntries } from "../yaml/read.ts";

/** The file in which the value at a location is written. */
export function fileOf(at: Location): string {
  return at.writtenAt?.file ?? at.object.file;
}

/** Adds the changes that had a part in a finding to its related places. A fix cannot follow a value into a patch. */
export function withChanges(finding: Reported): Reported {
  const { at, related = [] } = finding;
  const more = [finding, ...related].flatMap(({ at: { object, path, alteredAt } }: Pick<Finding, "at">): Related[] =>
    alteredAt ? [{ at: { object, path, writtenAt: alteredAt }, label: "changed by this" }] : [],
  );
  if (more.length === 0 && !at.writtenAt) return finding;
  return { ...finding, related: [...related, ...more], fix: at.writtenAt ? undefined : finding.fix };
}

/** Turns a place in a patch into a location in its file. */
export function patchLocator(tree: Tree): (place: PatchPlace) => Location {
  const documentsOf = memoised((text: string) =>
    [...readEntries(text)].filter(({ value }) => value !== undefined && value !== null),
  );
  const idIn = (file: string, text: string, ordinal: number): ObjectId => {
    const { document = 0, item } = documentsOf(text)[ordinal] ?? {};
    return { file, document, item };
  };
  return ({ file, ordinal, inline, holder = 0, path, part }) => {
    const whole = tree.text(file) ?? "";
    if (!inline) return { object: idIn(file, whole, ordinal), path, part };
    const text = stringAt(tree.objects(file)[holder], ...inline) ?? "";
    const inside = createLocator(text).spanOf({ object: idIn(file, text, ordinal), path, part });
    return { object: idIn(file, whole, holder), path: inline, inside };
  };
}
