import type { Container, PodTemplateSpec } from "../../schemas/types.d.ts";
import { type Field, type Json, quoted } from "../../src/api/index.ts";

export interface Violation {
  readonly field: Field<unknown>;
  /** Completes "the level forbids ..." or, for a field that is absent, "the level needs ...". */
  readonly what: string;
  readonly isMissing?: boolean;
}

export interface Pod {
  readonly template: Field<PodTemplateSpec>;
  readonly spec: Field<Json>;
  readonly containers: readonly Field<Container>[];
  /** The pod's security context, and then each container's. */
  readonly contexts: readonly Field<Json>[];
}

export interface Check {
  /** The first version of the standard that has it. */
  readonly since?: number;
  /** `version` is the standard's: the namespace's pin, or the server's own. */
  violations(pod: Pod, version: number): Violation[];
}

export const itemsOf = (field: Field<unknown>): Field<Json>[] => (field as Field<Json[]>).items();

/** Those of the fields whose known value is bad. */
export function forbid(fields: readonly Field<unknown>[], isBad: (value: Json) => boolean, what?: string): Violation[] {
  return fields
    .filter(({ value }) => value !== undefined && isBad(value as Json))
    .map((field) => {
      const shown = String(field.value);
      return { field, what: what ? `${what} ${quoted(shown)}` : quoted(`${field.key}: ${shown}`) };
    });
}

export const inContexts = ({ contexts }: Pod, ...path: string[]): Field<Json>[] =>
  contexts.map((context) => path.reduce((field, key) => field.get(key), context));
export const isSet = (value: Json): boolean => Boolean(value);
export const isNoneOf = (allowed: readonly string[]) => (value: Json) => !allowed.includes(String(value));
export const addedCapabilities = (pod: Pod): Field<Json>[] => inContexts(pod, "capabilities", "add").flatMap(itemsOf);
export const isInUserNamespace = ({ spec }: Pod, version: number): boolean =>
  version >= 35 && (spec.get("hostUsers").value === false || spec.get("hostUsers").unknown);
