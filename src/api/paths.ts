import { fitsGlob } from "../base/glob.ts";
import { child, isList, isObject, type Json, type JsonObject, stringAt } from "../base/json.ts";
import type { Field } from "../model/field.ts";
import { isBuiltinGroup } from "../model/groups.ts";
import { splitApiVersion } from "../model/object.ts";
import { containersOf, podTemplateOf } from "./workloads.ts";

const EVERY = Symbol("every item or value");
type Step = string | number | typeof EVERY;

const STEP = /(?:^|(?<!^)\.)([^.[\]"\s]+)|\[(\d+|\*)\]|\["([^"]*)"\]/gy;
const parsed = new Map<string, readonly Step[] | undefined>();

/** Reads `spec.ports[*].name` or `metadata.labels["a.io/b"]`. Undefined when it is no path. */
export function parsePath(path: string): readonly Step[] | undefined {
  if (!parsed.has(path)) {
    const matches = [...path.matchAll(STEP)];
    const steps = matches.map(([, word, index, key]) => word ?? key ?? (index === "*" ? EVERY : Number(index)));
    parsed.set(path, path !== "" && matches.map(([text]) => text).join("") === path ? steps : undefined);
  }
  return parsed.get(path);
}

export const PATH_ROOTS: Readonly<
  Record<string, (object: Field<Json>, self: Field<Json>) => readonly Field<unknown>[]>
> = {
  $pod: (object) => [podTemplateOf(object)],
  $containers: containersOf,
  $subPaths: subPathsOf,
  $addresses: (object) => addressesIn(object),
  $spec: (object) => (isBuiltinGroup(groupOf(object)) ? [] : activeMapsIn(object.get("spec"), object)),
  $values: (object) => activeMapsIn(object.get("spec").get("values"), object),
};

/** The fields at a path that are there, or unknown. */
export function fieldsAt(path: string, object: Field<Json>, self: Field<Json> = object): Field<Json>[] {
  const steps = parsePath(path) ?? [];
  const [first] = steps;
  const root = typeof first === "string" && Object.hasOwn(PATH_ROOTS, first) ? PATH_ROOTS[first] : undefined;
  if (first === "self") return follow([self], steps.slice(1));
  if (first === "^") {
    const levels = steps.findLastIndex((step) => step === "^") + 1;
    let holder: Field<Json> | undefined = self;
    for (let level = 0; level < levels; level++) holder = holder?.holder;
    return holder ? follow([holder], steps.slice(levels)) : [];
  }
  return root ? follow(root(object, self) as Field<Json>[], steps.slice(1)) : follow([object], steps);
}

export function follow(from: Field<Json>[], steps: readonly Step[]): Field<Json>[] {
  const found: Field<Json>[] = [];
  const visit = (field: Field<Json>, depth: number): void => {
    if (field.absent) return;
    const step = steps[depth];
    if (step === undefined || field.unknown) found.push(field);
    else if (typeof step === "string" && !step.includes("*")) visit(field.get(step), depth + 1);
    else for (const member of membersOf(field, step)) visit(member, depth + 1);
  };
  for (const field of from) visit(field, 0);
  return found;
}

function membersOf(field: Field<Json>, step: Step): Field<Json>[] {
  if (typeof step === "string") {
    const keys = isObject(field.raw) ? Object.keys(field.raw) : [];
    return keys.filter((key) => fitsGlob(key, step)).map((key) => field.get(key));
  }
  const items = (field as Field<readonly Json[]>).items();
  if (step !== EVERY) return items.slice(step, step + 1);
  return isList(field.raw) ? items : (field as Field<Record<string, Json>>).entries().map(({ value }) => value);
}

const mapsByRoot = new WeakMap<Field<unknown>, readonly Field<JsonObject>[]>();

/** Every map in an object, the object first: for what may stand anywhere, as in a chart's values. */
export function mapsIn(root: Field<unknown>): readonly Field<JsonObject>[] {
  const known = mapsByRoot.get(root);
  if (known) return known;
  const maps: Field<JsonObject>[] = [];
  const visit = (field: Field<unknown>): void => {
    const { raw } = field;
    if (isObject(raw)) {
      maps.push(field as Field<JsonObject>);
      for (const key in raw) if (typeof raw[key] === "object") visit(field.get(key));
    } else for (const item of (field as Field<readonly Json[]>).items()) visit(item);
  };
  visit(root);
  mapsByRoot.set(root, maps);
  return maps;
}

function groupOf(object: Field<Json>): string {
  return splitApiVersion(stringAt(object.raw, "apiVersion") ?? "").group;
}

const activeMaps = new WeakMap<Field<unknown>, readonly Field<JsonObject>[]>();

/** The maps of an object at or beneath one field, without those that `enabled: false` turns off. */
function activeMapsIn(top: Field<Json>, root: Field<Json>): readonly Field<JsonObject>[] {
  if (!isObject(top.raw)) return [];
  const isActive = (field: Field<Json> | undefined): boolean =>
    field !== undefined && child(field.raw, "enabled") !== false && (field.raw === top.raw || isActive(field.holder));
  const known = activeMaps.get(root);
  if (known?.[0]?.raw === top.raw) return known;
  const maps = mapsIn(root).filter(isActive);
  activeMaps.set(root, maps);
  return maps;
}

/** For the name of a volume's ConfigMap or Secret, the keys that its mounts pick with `subPath`. */
function subPathsOf(workload: Field<Json>, self: Field<Json>): Field<unknown>[] {
  const source = self.holder;
  const volume = source?.holder?.holder?.key === "volumes" ? source.holder.get("name").value : undefined;
  if (volume === undefined || !source?.get("items").empty) return [];
  const mounts = containersOf(workload).flatMap((container) => container.at("volumeMounts").items());
  return mounts.flatMap((mount) => (mount.at("name").value === volume ? mount.at("subPath") : []));
}

/** Where a Service's DNS name is a certificate's or a pattern, or is the object's own affair. */
const NOT_DIALLED = new Set(["metadata", "status", "dnsNames", "commonName", "description", "schema", "expr"]);

/** The strings that may hold the DNS name of a Service. */
function addressesIn(object: Field<Json>): Field<Json>[] {
  const holds = (value: Json | undefined): boolean =>
    typeof value === "string"
      ? value.includes(".svc")
      : typeof value === "object" && Object.values(value ?? {}).some(holds);
  const within = (field: Field<Json>): Field<Json>[] => {
    if (NOT_DIALLED.has(String(field.key)) || child(field.raw, "enabled") === false || !holds(field.raw)) return [];
    return typeof field.raw === "string" ? [field] : membersOf(field, EVERY).flatMap(within);
  };
  return stringAt(object.raw, "kind") === "CustomResourceDefinition" ? [] : within(object);
}
