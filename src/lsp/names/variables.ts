import { isObject, valueAt } from "../../base/json.ts";
import type { Location } from "../../model/finding.ts";
import { below } from "../../model/finding.ts";
import { Lines, type Range } from "../../yaml/lines.ts";
import { dotted } from "../cursor.ts";
import { type Destination, destinationOf, type Scene, unitsOf } from "../scene.ts";
import type { Names } from "./names.ts";

const SUBSTITUTE = ["spec", "postBuild", "substitute"];
const NAME = /^[_a-zA-Z]\w*$/;

/** The name after the `${` that the cursor is in. */
function variableAt({ text, offset }: Scene): (Range & { name: string }) | undefined {
  const before = /(?<!\$)\$\{(\w*)$/.exec(text.slice(Math.max(0, offset - 200), offset))?.[1];
  if (before === undefined) return undefined;
  const name = before + (/^\w*/.exec(text.slice(offset, offset + 200))?.[0] ?? "");
  return { name, start: offset - before.length, end: offset - before.length + name.length };
}

/** Those that Flux fills in for the file. */
function inReach(scene: Scene): { name: string; at: Location; detail: string }[] {
  const { tree } = scene.project();
  const all = unitsOf(scene).flatMap(({ source, label }) => {
    if (source.kind !== "flux") return [];
    const { declaration, variableSources } = source;
    const inline = valueAt(declaration.object, SUBSTITUTE);
    const own = Object.keys(isObject(inline) ? inline : {}).map((name) => ({
      name,
      at: below(declaration.at, ...SUBSTITUTE, name),
    }));
    const taken = variableSources.flatMap((from) =>
      from ? Object.entries(from.variables).map(([name, { path }]) => ({ name, at: below(from.at, ...path) })) : [],
    );
    return [...own, ...taken].map((variable) => ({ ...variable, detail: `variable of ${label}` }));
  });
  return all.filter(({ name, at }) => NAME.test(name) && !tree.leadsOutside(at.object.file));
}

function uses(scene: Scene): Destination[] {
  const { cursor } = scene;
  const isKey =
    cursor.part === "key" && /^(?:data|stringData|spec\.postBuild\.substitute)\.\w+$/.test(dotted(cursor.path));
  const name = variableAt(scene)?.name ?? (isKey ? cursor.text : "");
  if (!NAME.test(name)) return [];
  const { tree } = scene.project();
  const use = new RegExp(String.raw`(?<=(?<!\$)\$\{)${name}\b`, "g");
  return tree.files().flatMap((file) => {
    const text = tree.text(file) ?? "";
    if (!text.includes(`\${${name}`) || tree.leadsOutside(file)) return [];
    const lines = Lines.of(text);
    return Array.from(text.matchAll(use), ({ index }) => ({
      file,
      ...lines.spanOf({ start: index, end: index + name.length }),
    }));
  });
}

/** Flux's `${VARIABLES}`. Their values are never shown. */
export const VARIABLE_NAMES: Names = {
  offers(scene) {
    const range = variableAt(scene);
    if (!range) return [];
    const closer = /[}:]/.test(scene.text.charAt(range.end)) ? "" : "}";
    return inReach(scene).map(({ name, detail }) => ({ name, detail, range, closer, sort: "variable" }));
  },
  definitions(scene) {
    const wanted = variableAt(scene)?.name;
    const found = wanted ? inReach(scene).filter(({ name }) => name === wanted) : [];
    return found.flatMap(({ at }) => destinationOf(scene.project(), { ...at, part: "key" }));
  },
  uses,
};
