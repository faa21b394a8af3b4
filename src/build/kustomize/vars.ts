import { isList, isObject, type Json, type Path } from "../../base/json.ts";
import { withItems, withKey } from "../../base/json-edit.ts";
import { quoted } from "../../base/text.ts";
import { type Gap, type Writer, wholeGap } from "../../model/built.ts";
import { splitApiVersion } from "../../model/object.ts";
import { edited } from "./changes.ts";
import { nameOf } from "./duplicates.ts";
import { lookUp, stepsOf } from "./field-paths.ts";
import { editFields, type FieldSpec, gvkOf, Misfit } from "./field-specs.ts";
import { describe, type Identity } from "./identity.ts";
import { compareKinds } from "./order.ts";
import { gapOfCopy, notFound, UNKNOWN_SOURCE } from "./replacement-source.ts";
import { identitiesOf, obscured, type Resource } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

/** The entries of `vars`, by name. */
export type Vars = ReadonlyMap<string, Setting>;

interface Resolved {
  readonly value?: Json;
  readonly gap?: Gap;
}

export function addVars(vars: Vars, entries: Iterable<Setting>, site: Site): Vars {
  let all: Map<string, Setting> | undefined;
  for (const entry of entries) {
    all ??= new Map(vars);
    const name = entry.at("name");
    const first = all.get(name.text);
    if (!first) all.set(name.text, entry);
    else {
      const related = first === entry ? undefined : [{ at: first.at("name").where(), label: "first declared here" }];
      site.fail({ at: name.where(), message: `the var ${quoted(name.text)} is in the build twice`, related });
    }
  }
  return all ?? vars;
}

/** Ties each var to its object, which may still be renamed or changed before the value is taken. */
export function bindVars(resources: readonly Resource[], entries: readonly Setting[], site: Site): readonly Resource[] {
  return entries.reduce((all, entry) => {
    const reference = entry.at("objref");
    const [apiVersion, name, namespace] = ["apiVersion", "name", "namespace"].map((key) => reference.at(key).text);
    const written = gvkOf(reference);
    const { group, version } = splitApiVersion(apiVersion ?? "");
    const gvk = { kind: written.kind, group: group || written.group, version: version || written.version };
    const fits = (id: Identity): boolean =>
      id.name === name && compareKinds(id, gvk) === 0 && (!namespace || id.scope === namespace);
    const [match, other] = all.filter((resource) => identitiesOf(resource).some(fits));
    if (match && other) {
      const related = [match, other].map((one) => ({ at: nameOf(one), label: `it fits ${describe(one.id)}` }));
      site.fail({ at: reference.where(), message: "the `objref` of a var must fit one object, not several", related });
    }
    return all.map((one) => (one === match ? { ...one, vars: [...one.vars, entry.at("name").text] } : one));
  }, resources);
}

function resolve(name: string, entry: Setting, resources: readonly Resource[], site: Site): Resolved {
  const source = resources.find(({ vars }) => vars.includes(name));
  if (!source) {
    if (!site.lacksObjects) site.fail(notFound(entry.at("objref"), `the object of the var ${quoted(name)}`, resources));
    return { gap: UNKNOWN_SOURCE };
  }
  const path = entry.at("fieldref").at("fieldPath");
  // Here `ports[0]` is an index too.
  const steps = stepsOf(path.text || "metadata.name").flatMap((step) => /^(.*)\[(\d+)\]$/.exec(step)?.slice(1) ?? step);
  const found = lookUp(source.built.value, steps);
  if (!found && !wholeGap(source.built)) {
    const message = `${describe(source.id)} has no ${quoted(path.text)} for the var ${quoted(name)}`;
    site.fail({ at: path.where(), message, related: [{ at: nameOf(source), label: "the object" }] });
  }
  return found ? { value: found.value ?? "", gap: gapOfCopy(source, found.path) } : { gap: UNKNOWN_SOURCE };
}

/** Fills in `$(NAME)`. Once a build has any var, `$$` also becomes `$` in every field that may hold one. */
export function resolveVars(
  resources: readonly Resource[],
  vars: Vars,
  specs: readonly FieldSpec[],
  site: Site,
): readonly Resource[] {
  if (vars.size === 0) return resources;
  const values = new Map([...vars].map(([name, entry]) => [name, resolve(name, entry, resources, site)]));
  return resources.map((resource) => {
    const used = new Map<string, string>();
    let gap: Gap | undefined;
    const expand = (text: Json, path: Path): Json => {
      if (typeof text !== "string" || !text.includes("$")) return text;
      let whole: Json | undefined;
      const expanded = text.replace(/\$(?:\$|\(([^)]*)\))/g, (written, name: string | undefined) => {
        if (name === undefined) return "$";
        const value = values.get(name)?.value;
        gap ??= values.get(name)?.gap;
        if (value === undefined || typeof value === "object") return written;
        used.set(path.join(), name);
        if (written === text) whole = value;
        return String(value);
      });
      return whole ?? expanded;
    };
    const writer: Writer = (path) =>
      vars
        .get(used.get(path.join()) ?? "")
        ?.at("name")
        .writer(path);
    const edit = { apply: (field: Json, path: Path) => inField(field, path, expand) };
    const change = { site, purpose: "fill in `vars`", writer, adds: true };
    const result = edited(resource, change, (value) => editFields(value, resource.id, specs, edit));
    return gap ? obscured(result, gap) : result;
  });
}

function inField(field: Json, path: Path, expand: (text: Json, path: Path) => Json): Json {
  if (isObject(field)) {
    return Object.entries(field).reduce((map, [key, item]) => withKey(map, key, expand(item, [...path, key])), field);
  }
  if (!isList(field)) return expand(field, path);
  return withItems(field, (item, index) => {
    if (typeof item !== "string") throw new Misfit([...path, index], "must be a string");
    return expand(item, [...path, index]);
  });
}
