import { type Json, type Path, startsWithPath } from "../../base/json.ts";
import { withStrings } from "../../base/json-edit.ts";
import { type Built, type Gap, revise, withGaps } from "../../model/built.ts";
import type { Location } from "../../model/finding.ts";
import { isUnknown, unknownValue } from "../../model/unknown.ts";
import { MAX_OBJECT_SIZE } from "../../yaml/flaw.ts";
import { type Expansion, expand, hasDefault, type Piece, parseEnvsubst } from "./envsubst.ts";
import { escaped, readBack, styleOf } from "./scalars.ts";
import type { Variables } from "./variables.ts";

/** A key or a string of the object, before substitution. */
export interface Place {
  readonly path: Path;
  readonly part?: "key";
  readonly text: string;
}

/** What went wrong at a place, or may have. */
export type Mishap = Place &
  (
    | { readonly cause: "syntax"; readonly start: number }
    /** No source in view defines the variable. */
    | { readonly cause: "undefined"; readonly expansion: Expansion }
    | { readonly cause: "no-longer-yaml"; readonly by?: Location }
  );

interface Pass {
  /** The characters that may still be written. Past that, a variable is not known. */
  budget: number;
  readonly variables: Variables;
  readonly inherited: ReadonlySet<string>;
  readonly mishaps: Mishap[];
  readonly gaps: (Place & { readonly name?: string })[];
  readonly uses: { readonly path: Path; readonly at: Location }[];
}

export interface Substituted {
  readonly object: Built;
  readonly mishaps: readonly Mishap[];
}

/** One object after `postBuild`. A value that rests on what is not known, or on a mishap, becomes a gap. */
export function substitute(object: Built, variables: Variables, inherited: ReadonlySet<string>): Substituted {
  const pass: Pass = { variables, inherited, mishaps: [], gaps: [], uses: [], budget: MAX_OBJECT_SIZE };
  const value = withStrings(object.value, (text, path, part) => inText(text, path, part, pass));
  const { uses, mishaps } = pass;
  const writer = (path: Path): Location | undefined => uses.find((use) => startsWithPath(path, use.path))?.at;
  const revised = revise(object, value, writer, true);
  const gaps = pass.gaps.map(({ path, part, name }): Gap => {
    const isSecret = object.value.kind === "Secret" && path[0] !== "metadata";
    const variable = name && !isSecret ? `\`\${${name}}\`` : "a variable";
    const message = `this ${part ?? "value"} holds ${variable}, whose value is not known, so it was not checked`;
    return { path, part, reason: "variable", message };
  });
  return { object: gaps.length > 0 ? withGaps(revised, gaps) : revised, mishaps };
}

function inText(text: string, path: Path, part: "key" | undefined, pass: Pass): Json {
  if (!(text.includes("${") || text.includes("$$")) || isUnknown(text)) return text;
  const place: Place = { path: [...path], part, text };
  const gap = (written: string, name?: string): string => {
    pass.gaps.push({ ...place, name });
    return unknownValue(written);
  };
  const pieces = parseEnvsubst(text);
  if (typeof pieces === "number") {
    pass.mishaps.push({ ...place, cause: "syntax", start: pieces });
    return gap(text);
  }
  const { results, by } = evaluate(pieces, place, pass);
  if (by) pass.uses.push({ path: place.path, at: by });
  const unknown = pieces[results.indexOf(undefined)];
  if (typeof unknown === "object") {
    const written = (piece: Piece): string => (typeof piece === "string" ? piece : text.slice(piece.start, piece.end));
    return gap(pieces.map((piece, index) => results[index] ?? written(piece)).join(""), unknown.name);
  }
  const style = styleOf(text);
  // What the author wrote was escaped for its quotes. A variable's value is pasted in as it is.
  const pasted = results.map((result = "", index) =>
    typeof pieces[index] === "string" ? escaped(result, style) : result,
  );
  const value = readBack(pasted.join(""), style, part ?? (typeof place.path.at(-1) === "number" ? "item" : "value"));
  if (value !== undefined) return value;
  pass.mishaps.push({ ...place, cause: "no-longer-yaml", by });
  return gap(text);
}

/** The text of each piece, where it can be known. `by` is the first variable that went into them. */
function evaluate(
  pieces: readonly Piece[],
  place: Place,
  pass: Pass,
): { results: (string | undefined)[]; by?: Location } {
  const { variables, inherited, mishaps } = pass;
  let by: Location | undefined;
  const style = styleOf(place.text);
  const resultOf = (piece: Expansion): string | undefined => {
    const args = piece.args.map((arg) => (typeof arg === "string" ? escaped(arg, style) : resultOf(arg)));
    const variable = variables.defined.get(piece.name);
    const isInherited = inherited.has(piece.name);
    if (!variable && !isInherited) mishaps.push({ ...place, cause: "undefined", expansion: piece });
    const value = variable ? variable.value : hasDefault(piece) && !variables.isOpen && !isInherited ? "" : null;
    by ??= variable?.at;
    if (value && hasDefault(piece)) return value;
    if (value === null || !args.every((arg) => arg !== undefined)) return undefined;
    // A replacement multiplies lengths, and a trim tries each of them.
    const cost = value.length * (/^[#%]/.test(piece.operator) ? value.length : 1 + args.join("").length);
    pass.budget -= cost;
    return pass.budget < 0 ? undefined : expand(piece, value, args);
  };
  const results = pieces.map((piece) => (typeof piece === "string" ? piece : resultOf(piece)));
  return { results, by };
}
