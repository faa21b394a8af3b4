import type { Json, Path } from "../../base/json.ts";
import { resolvePlain } from "../../yaml/scalars.ts";
import { editEmbedded } from "./embedded.ts";
import type { PathEdit } from "./field-paths.ts";
import { Misfit } from "./field-specs.ts";
import { textOf } from "./identity.ts";
import type { Source } from "./replacement-source.ts";
import type { Setting } from "./setting.ts";

/** How a replacement writes its source into a target's fields. `spellingAt` gives a scalar of the target as written. */
export function copying(source: Source, options: Setting, spellingAt: (path: Path) => string): PathEdit {
  const creates = options.at("create").isTrue;
  const delimiter = options.at("delimiter").text;
  // Within a string's own JSON or YAML the delimiter counts for nothing, and a value of the wrong type is not refused.
  const embedded: PathEdit = {
    creates,
    apply: (old) => (takesWhole(old, source) ? source.value : (typed(old, source.text, false) ?? old ?? null)),
    enter: () => undefined,
  };
  return {
    creates,
    apply(old, path) {
      if (takesWhole(old, source)) {
        if (delimiter) throw new Misfit(path, "is no single value that a `delimiter` could split");
        return source.value;
      }
      const before = old === undefined || typeof old === "string" ? textOf(old) : spellingAt(path);
      const text = delimiter ? spliced(before.split(delimiter), options, source.text).join(delimiter) : source.text;
      if (path.length === 3 && path[0] === "metadata" && path[1] === "annotations") return text;
      const value = typed(old, text, /[.e]/i.test(before));
      if (value === undefined) throw new Misfit(path, `is ${typeOf(old)} and stays one, and the new value is not`);
      return value;
    },
    enter(text, rest, path) {
      if (text !== null) return editEmbedded(text, rest, embedded);
      // What is created beneath a `null` is lost. Beneath a null that is written as nothing, the build fails.
      return creates && spellingAt(path) ? null : undefined;
    },
  };
}

function takesWhole(old: Json | undefined, { value }: Source): boolean {
  return old !== null && typeof (old ?? value) === "object";
}

/** An index before the first part adds a prefix, and one past the last a suffix. */
function spliced(parts: readonly string[], options: Setting, text: string): string[] {
  const index = Number(options.at("index").text);
  return parts.toSpliced(Math.max(index, 0), index < 0 ? 0 : 1, text);
}

/** A scalar keeps its type and takes the new text. A new field has the type that the text has without quotes. */
function typed(old: Json | undefined, text: string, takesFractions: boolean): Json | undefined {
  if (typeof old === "string") return text;
  const value = resolvePlain(text, "kustomize");
  const isNumber = typeof old === "number" && typeof value === "number" && (takesFractions || !Number.isInteger(old));
  return old === undefined || isNumber || typeOf(value) === typeOf(old) ? value : undefined;
}

function typeOf(value: Json | undefined): string {
  if (typeof value === "bigint" || Number.isInteger(value)) return "a whole number";
  return value === null ? "a null" : `a ${typeof value}`;
}
