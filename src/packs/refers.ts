import type { BatchRule, Collector } from "../api/batch-rule.ts";
import { fieldsAt } from "../api/paths.ts";
import { evidenceIn } from "../api/references/evidence.ts";
import { ANY_NAMESPACE, type Need, REFERENCES, type Reference } from "../api/references/facts.ts";
import { findingFor } from "../api/references/findings.ts";
import { isClusterScopedKind, referencesIn } from "../api/references/view.ts";
import type { Kinds, ObjectContext } from "../api/rule.ts";
import { fitsGlob } from "../base/glob.ts";
import { grouped } from "../base/indexing.ts";
import { type Json, startsWithPath } from "../base/json.ts";
import type { Field } from "../model/field.ts";
import type { RuleInfo } from "../model/finding.ts";
import { splitApiVersion, splitGroupKind } from "../model/object.ts";
import { isUnknown, unknownValue } from "../model/unknown.ts";
import type { PackEntry, RefersEntry } from "./entry.ts";
import { holdsAny, passes } from "./guards.ts";
import { NAME, namesIn } from "./names.ts";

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
            const isGuess = /^\$(?:spec|values|addresses)\b/.test(at) || undefined;
            for (const one of referencesAt(self, object, refers, context))
              found.push({ rule: entry.id, row, isGuess, ...one });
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
        for (const evidence of evidenceIn(objects, context).weigh(link, { ...refers, to: [refers.to].flat() })) {
          const isSoftened = (!evidence.isCertain || link.isGuess) && entry.severity !== "info";
          const severity = isSoftened ? "warning" : entry.severity;
          context.report({ effect: entry.effect, help: entry.help, ...findingFor(link, evidence), severity });
        }
      }
    },
  };
}

function referencesAt(
  self: Field<Json>,
  object: Field<Json>,
  refers: RefersEntry,
  { header, schema }: ObjectContext,
): Omit<Reference, "rule" | "row">[] {
  const { raw, path } = self;
  if (typeof raw !== "string" || !passes(refers, object, self)) return [];
  // Facts are cached, and so never hold a Secret's values.
  if (header.groupKind === "Secret" && path[0] !== "metadata") return [];
  const [kindField] = beside(refers.kindAt, object, self);
  const kind = kindOf(refers, kindField, beside(refers.groupAt, object, self)[0]);
  if (!kind) return [];
  const [namespaceField] = beside(refers.namespaceAt, object, self);
  const written = namespaceField && namespaceIn(namespaceField);
  const isPlaceless = schema?.namespaced === false || isClusterScopedKind(header.groupKind);
  const fallback = written ?? refers.namespace ?? (isPlaceless ? ANY_NAMESPACE : header.namespace);
  const isOptional = holdsAny(refers.optional, object, self);
  const asked = needsOf(refers, object, self);
  const names = namesIn(raw, refers.form);
  // A text that tries one name in several namespaces expects some of them to fail.
  const homes = names.length > 1 ? grouped(names, ({ name }) => name) : undefined;
  return names.map(({ name, namespace, port }) => {
    const isOneOfSeveral = homes?.get(name)?.some((other) => other.namespace !== namespace);
    const needs = port === undefined ? asked : [{ part: "port number", value: port }];
    return {
      path,
      kind,
      name,
      namespace: namespace ?? fallback,
      kindPath: kindField?.path,
      namespacePath: namespaceField?.key === "namespace" ? namespaceField.path : undefined,
      needs: needs.length > 0 ? needs : undefined,
      isOptional:
        isOptional || isOneOfSeveral || refers.always?.some((pattern) => fitsGlob(name, pattern)) || undefined,
    };
  });
}

/** A chart's values may hold a template there. */
function namespaceIn({ raw }: Field<Json>): string {
  return typeof raw === "string" && (isUnknown(raw) || !raw.includes("{")) ? raw : unknownValue();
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
