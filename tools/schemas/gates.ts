import { child, isObject, type Json, listAt, type Path, stringify, valueAt } from "../../src/base/json.ts";
import { headerOf } from "../../src/model/object.ts";
import type { StoredType } from "../../src/schemas/builtin.ts";
import type { BuiltinApi } from "../../src/schemas/openapi.ts";
import type { ApiServer } from "../cluster.ts";
import { PROBES, type Probe } from "./probes.ts";

/** Marks each field that a server with every gate on keeps, and that one with the defaults drops or refuses. */
export async function markGatedFields(api: BuiltinApi, standard: ApiServer, everything: ApiServer): Promise<void> {
  for (const probe of PROBES) {
    const { apiVersion, kind } = headerOf(probe.base);
    const stored = api.kinds[apiVersion]?.[kind];
    const fields = stored && structAt(api, stored.type, probe.path.slice(0, -1));
    const key = String(probe.path.at(-1));
    const type = fields?.[key];
    if (!stored || !fields || !type) continue;
    const group = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
    const url = `${group}${stored.namespaced ? "/namespaces/default" : ""}/${probe.resource}?dryRun=All`;
    const loss = await lossOf(probe, url, everything);
    if (loss) throw new Error(`the probe of ${kind}'s ${key} fails even with every gate on: ${loss}`);
    if (!(await lossOf(probe, url, standard))) continue;
    fields[key] = { ...(typeof type === "string" ? { ref: type } : type), gate: probe.gate };
  }
}

async function lossOf({ base, path, value }: Probe, url: string, server: ApiServer): Promise<string | undefined> {
  const { status, body } = await server.send("POST", url, stringify(withValue(base, path, value)));
  if (status !== 201) return body;
  const kept = valueAt(JSON.parse(body), path);
  // A list or a map may have gained defaults.
  return (typeof value === "object" ? kept !== undefined : kept === value) ? undefined : "it was dropped";
}

function withValue(parent: Json | undefined, [step, ...rest]: Path, value: Json): Json {
  if (step === undefined) return value;
  const changed = withValue(child(parent, step), rest, value);
  return typeof step === "number"
    ? listAt(parent).toSpliced(step, 1, changed)
    : { ...(isObject(parent) ? parent : {}), [step]: changed };
}

function structAt(api: BuiltinApi, type: StoredType | undefined, path: Path): Record<string, StoredType> | undefined {
  if (typeof type === "object") return structAt(api, type.items ?? type.ref, type.items ? path.slice(1) : path);
  if (type === undefined) return undefined;
  const dot = type.lastIndexOf(".");
  const fields = api.packages[type.slice(0, dot)]?.[type.slice(dot + 1)];
  return path.length === 0 ? fields : structAt(api, fields?.[String(path[0])], path.slice(1));
}
