import { child, identityOf, isList, isObject, type Json, type JsonObject, listAt, type Path } from "../../base/json.ts";
import { mergePatch } from "../../base/merge-patch.ts";
import { quoted } from "../../base/text.ts";
import { maySelect } from "../../model/selectors.ts";
import { holdsUnknown, isUnknown } from "../../model/unknown.ts";
import { entryOf, isOpen, opened } from "../../template/values.ts";
import { readEntries } from "../../yaml/read.ts";
import type { Expansion } from "./expansion.ts";
import { gitParameters } from "./git.ts";
import { filled, flattened } from "./render.ts";

/** A matrix of two long lists has their product. */
const MOST_APPLICATIONS = 10_000;
/** One set of parameters stands for all that cannot be known: there may be any number of them. */
const ANY: readonly JsonObject[] = [opened({})];

/** The key that says which generator this is, such as `git`. */
export function typeOf(generator: Json): string | undefined {
  return isObject(generator)
    ? Object.keys(generator).find((key) => key !== "selector" && generator[key] !== null)
    : undefined;
}

/** One set of parameters for each Application. `outer` is what the first generator of a matrix gave. */
export function parametersOf(
  generator: Json,
  path: Path,
  expansion: Expansion,
  outer?: JsonObject,
): readonly JsonObject[] {
  const type = typeOf(generator);
  const written = type === undefined ? undefined : child(generator, type);
  if (type === undefined || !isObject(written)) return ANY;
  const here = [...path, type];
  const { values, template: _, generators, ...rest } = written;
  const settings = outer ? expansion.fill(rest, outer, here) : rest;
  const made = isObject(settings)
    ? generate(type, { ...settings, generators: generators ?? [] }, here, expansion, outer)
    : undefined;
  const selector = child(generator, "selector");
  return (made ?? ANY)
    .map((parameters) => withValues(parameters, values, expansion, outer))
    .filter((parameters) => !selector || maySelect(selector, flattened(parameters)));
}

function generate(
  type: string,
  settings: JsonObject,
  path: Path,
  expansion: Expansion,
  outer?: JsonObject,
): readonly JsonObject[] | undefined {
  if (type === "list") return list(settings, path, expansion);
  if (type === "git") return gitParameters(settings, path, expansion);
  if (type !== "matrix" && type !== "merge") return undefined;
  const inner = listAt(settings, "generators");
  const nth = (index: number, given = outer): readonly JsonObject[] =>
    parametersOf(inner[index] ?? null, [...path, "generators", index], expansion, given);
  if (inner.length < 2 || (type === "matrix" && inner.length > 2)) {
    const message = `a ${type} takes ${type === "matrix" ? "exactly" : "at least"} two generators, and this has ${inner.length}`;
    if (isList(settings.generators)) expansion.report([...path, "generators"], { message });
    return undefined;
  }
  if (type === "merge")
    return merge(
      [...inner.keys()].map((index) => nth(index)),
      settings,
      path,
      expansion,
    );
  const pairs: JsonObject[] = [];
  for (const first of nth(0)) {
    for (const second of nth(1, { ...outer, ...first })) pairs.push(paired(first, second, path, expansion));
    if (pairs.length > MOST_APPLICATIONS) return undefined;
  }
  return pairs;
}

function list(
  { elements, elementsYaml }: JsonObject,
  path: Path,
  { isGo, report }: Expansion,
): readonly JsonObject[] | undefined {
  if (isUnknown(elements) || isUnknown(elementsYaml)) return undefined;
  const written = listAt(elements).map((element, index) => {
    if (isGo || !isObject(element)) return element;
    const { values, ...rest } = element;
    const entries = [...Object.entries(rest), ...Object.entries(isObject(values) ? values : {})];
    for (const [place, [key, value]] of entries.entries()) {
      if (typeof value === "string") continue;
      const at = [...path, "elements", index, ...(place < Object.keys(rest).length ? [] : ["values"]), key];
      report(at, {
        message: `without \`goTemplate\`, ${quoted(key)} must be a string`,
        help: "quote it, or set `goTemplate: true`",
      });
    }
    return flattened(element);
  });
  const more = typeof elementsYaml === "string" ? readEntries(elementsYaml).next().value?.value : undefined;
  return [...written, ...listAt(more)].map((element) => (isObject(element) ? element : opened({})));
}

function paired(first: JsonObject, second: JsonObject, path: Path, { isGo, report }: Expansion): JsonObject {
  if (isGo) return mergePatch(second, first);
  const differs = (key: string): boolean => ![first[key], second[key]].some(isUnknown) && first[key] !== second[key];
  const clash = Object.keys(second).find((key) => Object.hasOwn(first, key) && differs(key));
  if (clash !== undefined) {
    const help = clash.startsWith("path") ? "give one of them a `pathParamPrefix`" : undefined;
    report(path, { message: `both generators of this matrix give ${quoted(clash)}, with different values`, help });
  }
  return { ...first, ...second };
}

function merge(
  [bases = [], ...overrides]: readonly (readonly JsonObject[])[],
  settings: JsonObject,
  path: Path,
  { report }: Expansion,
): JsonObject[] {
  const keys = listAt(settings, "mergeKeys").filter((key) => typeof key === "string");
  const keyOf = (parameters: JsonObject): string | undefined => {
    const values = keys.map((key) => entryOf(parameters, key) ?? null);
    return holdsUnknown(values) ? undefined : identityOf(values);
  };
  const [, ...indexes] = [bases, ...overrides].map((sets, index) => {
    const byKey = new Map<string | undefined, JsonObject>();
    for (const set of sets) {
      const key = keyOf(set);
      const message = `this generator gives two sets of parameters with the merge keys ${quoted(key ?? "")}`;
      if (key !== undefined && byKey.has(key)) report([...path, "generators", index], { message });
      byKey.set(key, set);
    }
    return byKey;
  });
  return bases.map((base) =>
    indexes.reduce((merged, byKey, index) => {
      const key = keyOf(base);
      // Where it is not known which set pairs with this one, neither is any parameter that they may override.
      if (key === undefined || byKey.has(undefined)) return (overrides[index] ?? []).reduce(doubted, merged);
      return mergePatch(merged, byKey.get(key) ?? {});
    }, base),
  );
}

function doubted(base: JsonObject, override: JsonObject): JsonObject {
  return opened(Object.fromEntries(Object.entries(base).filter(([key]) => !Object.hasOwn(override, key))));
}

/** A generator's `values` are templates over its own parameters. */
function withValues(
  parameters: JsonObject,
  values: Json | undefined,
  { isGo, render }: Expansion,
  outer?: JsonObject,
): JsonObject {
  if (!isObject(values)) return parameters;
  const known = { ...parameters, ...outer };
  const rendered = filled(values, (text) => render(text, known));
  return {
    ...parameters,
    ...(isGo
      ? { values: isOpen(parameters) && isObject(rendered) ? opened(rendered) : rendered }
      : flattened(rendered, "values")),
  };
}
