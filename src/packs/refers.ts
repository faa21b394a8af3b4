import type { BatchRule, Collector } from "../api/batch-rule.ts";
import { fieldsAt } from "../api/paths.ts";
import { scalesFor } from "../api/references/evidence.ts";
import { type Need, REFERENCES, type Reference } from "../api/references/facts.ts";
import { findingFor } from "../api/references/findings.ts";
import { referencesIn } from "../api/references/view.ts";
import type { Kinds, ObjectContext } from "../api/rule.ts";
import { type Json, startsWithPath } from "../base/json.ts";
import { fitsGlob } from "../base/text.ts";
import type { Field } from "../model/field.ts";
import type { RuleInfo } from "../model/finding.ts";
import { splitApiVersion, splitGroupKind } from "../model/object.ts";
import { unknownValue } from "../model/unknown.ts";
import type { PackEntry, RefersEntry } from "./entry.ts";
import { holdsAny, passes } from "./guards.ts";

/** Anything else is a template, a pattern or a provider's own notation. */
const NAME = /^[\w.:-]+$/;
const PUBLIC = new Set<unknown>(["metadata", "type"]);

/** The rule of an entry with `refers`. */
export function referenceRule(entry: PackEntry, info: RuleInfo & { kinds: Kinds }): BatchRule {
  const rows = [entry.refers ?? []].flat();
  const collector: Collector<Reference[], Json> = {
    id: entry.id,
    pool: REFERENCES.id,
    kinds: info.kinds,
    collect(object, context) {
      if (context.implied || !passes(entry, object, object)) return undefined;
      const found: Reference[] = [];
      for (const [row, refers] of rows.entries()) {
        for (const at of [refers.at].flat()) {
          for (const self of fieldsAt(at, object)) {
            const reference = referenceAt(self, object, refers, context);
            if (reference)
              found.push({ rule: entry.id, row, ...reference, isGuess: /^\$(?:spec|values)\b/.test(at) || undefined });
          }
        }
      }
      return found.length > 0 ? found : undefined;
    },
  };
  return {
    ...info,
    scope: "cluster",
    collectors: [collector],
    check(objects, context) {
      if (objects.facts(REFERENCES).length === 0) return;
      for (const link of referencesIn(objects).linksBy(entry.id)) {
        const refers = rows[link.row];
        if (!refers) continue;
        for (const evidence of scalesFor(objects, context).weigh(link, { ...refers, to: [refers.to].flat() })) {
          const isSoftened = (!evidence.isCertain || link.isGuess) && entry.severity !== "info";
          const severity = isSoftened ? "warning" : entry.severity;
          context.report({ effect: entry.effect, help: entry.help, ...findingFor(link, evidence), severity });
        }
      }
    },
  };
}

function referenceAt(
  self: Field<Json>,
  object: Field<Json>,
  refers: RefersEntry,
  { header, schema }: ObjectContext,
): Omit<Reference, "rule" | "row"> | undefined {
  const { raw, path } = self;
  if (typeof raw !== "string" || !passes(refers, object, self)) return undefined;
  // Facts are cached, and so never hold a Secret's values.
  if (header.groupKind === "Secret" && !PUBLIC.has(path[0])) return undefined;
  const [kindField] = beside(refers.kindAt, object, self);
  const kind = kindOf(refers, kindField, beside(refers.groupAt, object, self)[0]);
  const named = self.unknown ? { name: raw } : nameIn(raw, refers.form);
  if (!kind || !named) return undefined;
  const namespaceField = beside(refers.namespaceAt, object, self)[0];
  const written = namespaceField && (typeof namespaceField.raw === "string" ? namespaceField.raw : unknownValue());
  const isPlaceless = schema?.namespaced === false || /^Cluster[A-Z]/.test(header.kind);
  const namespace = named.namespace ?? written ?? refers.namespace ?? (isPlaceless ? unknownValue() : header.namespace);
  const needs = needsOf(refers, object, self);
  const isAlways = refers.always?.some((pattern) => fitsGlob(named.name, pattern));
  return {
    path,
    kind,
    name: named.name,
    namespace: namespace?.includes("{") ? unknownValue(namespace) : namespace,
    kindPath: kindField?.path,
    namespacePath:
      namespaceField?.path[0] === path[0] && namespaceField?.key === "namespace" ? namespaceField.path : undefined,
    needs: needs.length > 0 ? needs : undefined,
    isOptional: isAlways || holdsAny(refers.optional, object, self) || undefined,
  };
}

/** The fields at the first of some paths that has any. A `[*]` that the name's own path has too means the same item. */
function beside(paths: RefersEntry["kindAt"], object: Field<Json>, self: Field<Json>): Field<Json>[] {
  for (const path of [paths ?? []].flat()) {
    const fields = fieldsAt(path, object, self);
    const own =
      path.startsWith("^") || !path.includes("[*]") ? fields : fields.filter((field) => sharesItem(field, self));
    if (own.some((field) => field.raw !== "")) return own;
  }
  return [];
}

function sharesItem({ path }: Field<Json>, { path: own }: Field<Json>): boolean {
  const parting = path.findIndex((step, index) => step !== own[index]);
  return startsWithPath(own, path) || typeof path[parting] !== "number";
}

/** Nothing when the reference is to a kind that the entry does not know. */
function kindOf(
  { to }: RefersEntry,
  kind: Field<Json> | undefined,
  group: Field<Json> | undefined,
): string | undefined {
  const kinds = [to].flat();
  const found = kind ? kinds.find((known) => splitGroupKind(known).kind === kind.value) : kinds[0];
  if (!found || !group) return found;
  const text = String(group.value);
  const written = group.key === "apiVersion" ? splitApiVersion(text).group : text;
  return written === "" || written === (splitGroupKind(found).group || "core") ? found : undefined;
}

function nameIn(text: string, form: RefersEntry["form"]): { name: string; namespace?: string } | undefined {
  if (form === "host") {
    const [, name, namespace] = /^([a-z\d-]+)(?:\.([a-z\d-]+)\.svc(?:\.cluster\.local)?\.?)?$/.exec(text) ?? [];
    return name === undefined ? undefined : { name, namespace };
  }
  const [name = "", namespace, more] = form === "path" ? text.split("/").reverse() : [text];
  return NAME.test(name) && more === undefined
    ? { name, namespace: namespace === "." ? undefined : namespace }
    : undefined;
}

function needsOf({ needs = {}, defaults = {} }: RefersEntry, object: Field<Json>, self: Field<Json>): Need[] {
  return Object.entries(needs).flatMap(([part, paths]): Need[] => {
    const fields = beside(paths, object, self);
    const fallback = defaults[part];
    if (fields.length === 0) return fallback === undefined ? [] : [{ part, value: fallback }];
    return fields.flatMap(({ value, path }) =>
      typeof value !== "object" && NAME.test(String(value ?? "")) ? [{ part, value: String(value), path }] : [],
    );
  });
}
