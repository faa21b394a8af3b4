import type { Member } from "../api/batch-rule.ts";
import type { JsonObject } from "../base/json.ts";
import type { Reported } from "../model/finding.ts";
import type { KubernetesRelease, SchemaSource } from "../model/schema.ts";
import type { Rulebook } from "./rulebook.ts";

/** What the engine is handed to check an object with. */
export interface Setup {
  readonly rulebook: Rulebook;
  readonly release: KubernetesRelease;
  readonly schemas: SchemaSource;
  readonly bundled: ReadonlyMap<number, SchemaSource>;
  readonly literal: boolean;
  readonly requireSchemas: boolean;
  readonly lookUp: (query: string) => readonly JsonObject[];
}

/** What rules about several objects get to know of one built object. It is plain data, so that it can be cached. */
export interface ObjectRecord extends Pick<Member, "id" | "header" | "formerly" | "namespaced" | "origin" | "implied"> {
  /** Its place among its unit's built objects. Absent when it is sent as it is written. */
  readonly index?: number;
  /** By collector id. */
  readonly facts: Readonly<Record<string, unknown>>;
  /** The rules that its annotation turns off. */
  readonly disabled?: readonly string[];
}

export interface ObjectResult {
  /** Their paths are those of the built object. */
  readonly findings: readonly Reported[];
  readonly records: readonly ObjectRecord[];
  readonly hasSchema: boolean;
}
