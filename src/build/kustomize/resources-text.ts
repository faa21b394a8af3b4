import type { Path } from "../../base/json.ts";
import { once } from "../../base/lazy.ts";
import type { Writing } from "../../model/built.ts";
import { type Reported, reported } from "../../model/finding.ts";
import type { ObjectId } from "../../model/object.ts";
import type { Tree } from "../../model/tree.ts";
import { Lines, shifted } from "../../yaml/lines.ts";
import { Places } from "../../yaml/places.ts";
import { problemFinding } from "../../yaml/problems.ts";
import type { Problem } from "../../yaml/read.ts";
import type { ScalarNode } from "../../yaml/tree.ts";
import type { Setting } from "./setting.ts";

/** One document of a text, or one item of a List. */
export type Owner = Pick<ObjectId, "document" | "item">;

/** YAML that kustomize reads: a file, or a string within a kustomization. */
export interface Text {
  readonly text: string;
  /** Absent for a string. */
  readonly file?: string;
  idOf(owner: Owner): ObjectId;
  where(owner: Owner, path: Path, part?: "key" | "value"): Writing;
  scalar(owner: Owner, path: Path): ScalarNode | undefined;
  findingOf(problem: Problem, owner: Owner): Reported;
}

export function fileText(tree: Tree, file: string): Text {
  return tree.memo.get("kustomize-text", file, (): Text => {
    const text = tree.text(file) ?? "";
    const places = new Places(text, "kustomize");
    const idOf = ({ document, item }: Owner): ObjectId => ({ file, document, item });
    return {
      text,
      file,
      idOf,
      where: (owner, path, part) => ({ object: idOf(owner), path, part, isVerbatim: true }),
      scalar: (owner, path) => scalarIn(places, owner, path),
      findingOf: (problem, owner) => problemFinding(problem, idOf(owner)),
    };
  });
}

/** `text` is the part of the setting that kustomize reads, where it trims it. */
export function inlineText(setting: Setting, text = setting.text): Text {
  const places = new Places(text, "kustomize");
  const lines = Lines.of(setting.text);
  const skipped = setting.text.indexOf(text);
  const string = once((): Writing => ({ ...setting.where(), isVerbatim: false }));
  return {
    text,
    idOf: () => setting.object.id,
    where: (owner, path, part) => ({
      ...string(),
      inside: lines.spanOf(shifted(places.rangeOf(owner, path, part), skipped)),
    }),
    scalar: (owner, path) => scalarIn(places, owner, path),
    findingOf({ rule, outcome, severity, message, effect, help, span }) {
      const start = Lines.of(text).offsetOf(span) + skipped;
      const length = span.endLine === span.line ? span.endColumn - span.column : 1;
      const at = { ...string(), inside: lines.spanOf({ start, end: start + length }) };
      return reported(rule, outcome, { at, severity, message, effect, help });
    },
  };
}

function scalarIn(places: Places, owner: Owner, path: Path): ScalarNode | undefined {
  const place = places.find(owner, path);
  const node = place?.node.kind === "alias" ? place.node.target : place?.node;
  return place?.exact && node?.kind === "scalar" ? node : undefined;
}
