import type { Member } from "../api/batch-rule.ts";
import type { JsonObject } from "../base/json.ts";
import type { Reported } from "../model/finding.ts";
import type { Mark } from "../model/patch-marks.ts";
import type { Diagnostic } from "../model/report.ts";
import type { Release, SchemaSource } from "../model/schema.ts";
import type { Rulebook } from "./rulebook.ts";

/** What the engine is handed to check a file with. */
export interface Setup {
  readonly rulebook: Rulebook;
  readonly release: Release;
  readonly schemas: SchemaSource;
  readonly bundled: ReadonlyMap<number, SchemaSource>;
  readonly literal: boolean;
  readonly requireSchemas: boolean;
  readonly lookUp: (query: string) => readonly JsonObject[];
}

/** What rules about several objects get to know of one object, in one of its uses. */
export interface ObjectRecord extends Pick<Member, "id" | "header" | "namespaced" | "origin" | "implied"> {
  readonly use: number;
  /** By collector id. */
  readonly facts: Readonly<Record<string, unknown>>;
  /** What patches wrote in it. */
  readonly marks?: readonly Mark[];
  /** Its findings that have a place in a patch. They get their lines with the batch's, as that file may change. */
  readonly patched?: readonly Reported[];
  /** The rules that its annotation turns off. */
  readonly disabled?: readonly string[];
}

export interface Coverage {
  checked: number;
  partlyChecked: number;
  unchecked: number;
}

/** All that leaves a file. It is plain data, so that it can be cached. */
export interface FileResult {
  readonly diagnostics: readonly Diagnostic[];
  readonly objects: readonly ObjectRecord[];
  readonly coverage: Coverage;
  /** Why nothing in it was checked. */
  readonly skipped?: string;
  /** It may hold suppression comments. */
  readonly suppresses?: boolean;
}
