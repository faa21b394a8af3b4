import {
  child,
  isObject,
  type Json,
  type JsonObject,
  listAt,
  stringAt,
  stringify,
  valueAt,
} from "../../src/base/json.ts";
import type { KindSchema } from "../../src/model/schema.ts";
import type { Answer, ApiServer } from "../cluster.ts";
import type { KnownValues } from "./mutations.ts";
import { withValue } from "./places.ts";

export type Verdict =
  | { readonly is: "rejected"; readonly message: string }
  | { readonly is: "stored"; readonly dropped: readonly string[] }
  /** The answer rests on what this one cluster holds or how it is set up, so it says nothing of the object. */
  | { readonly is: "local" };

// A real cluster gives every Pod a `serviceAccountName`, by an admission plugin that is off here.
const LOCAL_ANSWER =
  /already exists|when serviceAccountName is not set|failed to allocate IP|admin access to devices|namespaces ".*" not found/;

/** Asks a real server what it would do with objects. */
export class Judge {
  private readonly resources = new Map<string, Json>();

  constructor(private readonly server: ApiServer) {}

  /** 34 for 1.34. */
  async minor(): Promise<number> {
    return Number.parseInt(stringAt(await this.get("/version"), "minor") ?? "", 10);
  }

  /** The values that the server's OpenAPI documents list for each field of these kinds. */
  async enums(kinds: readonly KindSchema[]): Promise<KnownValues> {
    const enums = new Map<string, readonly Json[]>();
    for (const base of new Set(kinds.map(basePath))) {
      const types = valueAt(await this.get(`/openapi/v3${base}`), ["components", "schemas"]);
      for (const [type, schema] of entriesOf(types)) {
        for (const [key, field] of entriesOf(child(schema, "properties"))) {
          const slot = `${type.slice(type.lastIndexOf(".") + 1)}.${key}`;
          enums.set(slot, listAt(field, "enum")).set(`${slot}[]`, listAt(field, "items", "enum"));
        }
      }
    }
    return enums;
  }

  /** A dry run of what `kubectl create --validate=warn` sends. */
  async verdict(object: JsonObject, kind: KindSchema): Promise<Verdict> {
    const namespace = stringAt(object, "metadata", "namespace") || "default";
    if (kind.namespaced && /^\.\.?$|[/%]/.test(namespace))
      return { is: "rejected", message: "kubectl cannot put the namespace in a URL" };
    const scope = kind.namespaced ? `/namespaces/${encodeURIComponent(namespace)}` : "";
    const path = `${basePath(kind)}${scope}/${await this.plural(kind)}?dryRun=All&fieldValidation=Warn`;
    const { status, body, warnings } = await this.server
      .send("POST", path, stringify(withoutResourceVersion(object)))
      .catch(hungUp);
    if (status < 300 && hasUnusualNodePort(object)) return { is: "local" };
    if (status < 300) return { is: "stored", dropped: warnings.flatMap(droppedField) };
    const message = messageIn(body);
    return LOCAL_ANSWER.test(message) || collidesByChance(object, message)
      ? { is: "local" }
      : { is: "rejected", message };
  }

  async urlOf(object: JsonObject, kind: KindSchema): Promise<string> {
    const [namespace, name] = ["namespace", "name"].map((key) =>
      encodeURIComponent(stringAt(object, "metadata", key) ?? ""),
    );
    return `${basePath(kind)}${kind.namespaced ? `/namespaces/${namespace}` : ""}/${await this.plural(kind)}/${name}`;
  }

  private async plural(kind: KindSchema): Promise<string | undefined> {
    const base = basePath(kind);
    const list = this.resources.get(base) ?? (await this.get(base));
    this.resources.set(base, list);
    return listAt(list, "resources")
      .filter((resource) => stringAt(resource, "kind") === kind.kind)
      .map((resource) => stringAt(resource, "name"))
      .find((name) => !name?.includes("/"));
  }

  private async get(path: string): Promise<Json> {
    const { status, body } = await this.server.send("GET", path);
    if (status !== 200) throw new Error(`GET ${path} gave ${status}: ${body}`);
    return JSON.parse(body) as Json;
  }
}

export function messageIn(body: string): string {
  return body.startsWith("{") ? (stringAt(JSON.parse(body) as Json, "message") ?? body) : body;
}

/** A few objects make the server's handler panic, which ends the connection and stores nothing. */
function hungUp(error: NodeJS.ErrnoException): Answer {
  if (error.code !== "ECONNRESET") throw error;
  return { status: 500, body: "the server hung up", warnings: [] };
}

function basePath({ group, version }: KindSchema): string {
  return group ? `/apis/${group}/${version}` : `/api/${version}`;
}

function entriesOf(value: Json | undefined): [string, Json][] {
  return isObject(value) ? Object.entries(value) : [];
}

/** kubectl clears it before it creates an object. */
function withoutResourceVersion(object: JsonObject): Json | undefined {
  const path = ["metadata", "resourceVersion"];
  return stringAt(object, ...path) ? withValue(object, path, undefined) : object;
}

function nodePortsOf(object: JsonObject): number[] {
  const ports = listAt(object, "spec", "ports").map((port) => child(port, "nodePort"));
  return [...ports, valueAt(object, ["spec", "healthCheckNodePort"])].filter((port) => typeof port === "number");
}

/** A dry run takes any node port, while a real create takes only those in the cluster's range. */
function hasUnusualNodePort(object: JsonObject): boolean {
  return nodePortsOf(object).some((port) => port !== 0 && (port < 30000 || port > 32767));
}

/** The server chose a node port for one port, and it happens to be the one that another asks for. */
function collidesByChance(object: JsonObject, message: string): boolean {
  const taken = /(\d+): provided port is already allocated/.exec(message)?.[1];
  return taken !== undefined && nodePortsOf(object).filter((port) => port === Number(taken)).length < 2;
}

function droppedField(warning: string): string[] {
  return /"unknown field \\"(.*)\\""$/.exec(warning)?.slice(1) ?? [];
}
