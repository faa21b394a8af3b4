import type { BatchRule, Collector } from "../api/batch-rule.ts";
import { fieldsAt } from "../api/paths.ts";
import type { ObjectContext, ObjectRule } from "../api/rule.ts";
import { WORKLOADS } from "../api/workloads.ts";
import { type Json, type JsonObject, stringAt } from "../base/json.ts";
import { listed, quoted } from "../base/text.ts";
import type { Field } from "../model/field.ts";
import { type Finding, severityOf, valueFix } from "../model/finding.ts";
import { splitGroupKind } from "../model/object.ts";
import type { KindSchema } from "../model/schema.ts";
import { unknownValue } from "../model/unknown.ts";
import type { ImpliedEntry, PackEntry } from "./entry.ts";
import { passes } from "./guards.ts";
import { makerOf } from "./makes.ts";
import { referenceRule } from "./refers.ts";
import { type Failure, Scope } from "./scope.ts";

export type Compiled = ObjectRule<Json> | BatchRule | Collector;

/** Turns a pack, which `checkPack` has passed, into ordinary rules. Nothing is compiled until an object needs it. */
export function compilePack(pack: Json): Compiled[] {
  return (pack as unknown as readonly PackEntry[]).map(compileEntry);
}

function compileEntry(entry: PackEntry): Compiled {
  const kinds = entry.kinds === "workloads" ? WORKLOADS : entry.kinds;
  if (entry.makes || entry.has) return makerOf(entry, kinds);
  const summary = entry.summary ?? entry.message ?? entry.id;
  const info = {
    id: entry.id,
    outcome: entry.outcome ?? (entry.refers ? "breaks" : "policy"),
    severity: entry.severity,
    summary,
    why: entry.why ?? summary,
    cure: entry.help,
    source: entry.source,
    kinds,
  };
  if (entry.refers) return referenceRule(entry, info);
  const fallback = entry.assert ? [] : ["metadata.name"];
  const paths = entry.at === undefined ? fallback : [entry.at].flat();
  const rule: ObjectRule<Json> = {
    ...info,
    check(object, context) {
      // An implied object is only a sketch: an entry could not tell what it lacks from what is not known.
      if (context.implied) return;
      const selves = paths.length === 0 ? [object] : [];
      for (const path of paths) for (const field of fieldsAt(path, object)) selves.push(field);
      for (const self of selves) {
        if (!passes(entry, object, self) || isNamedWell(entry, self, context.schema)) continue;
        const failure = apply(entry, new Scope(object, self, context), context);
        // A name that is not known implies nothing, and is reported as unchecked already.
        if (failure && !(failure.unknown && (entry.implies || entry.installs))) {
          const message = `${quoted(entry.id)} was not checked here: ${failure.cause}`;
          context.report({ at: self.location, message, outcome: "unchecked" });
        }
      }
    },
  };
  return rule;
}

/** Where the kind's CRD has a rule about the name, that rule has the last word. */
function isNamedWell({ names }: PackEntry, { value }: Field<Json>, kind: KindSchema | undefined): boolean {
  if (!names) return false;
  const rules = kind?.schema["x-kubernetes-validations"] ?? [];
  return names.some((name) => name === value) || rules.some(({ rule }) => rule.includes("self.metadata.name =="));
}

function apply(entry: PackEntry, scope: Scope, context: ObjectContext): Failure | undefined {
  if (scope.self.unknown) return { cause: "the value is not known", unknown: true };
  const applies = scope.define(entry.let) ?? (entry.when ? scope.test(entry.when) : true);
  if (applies !== true) return applies || undefined;
  const holds = entry.assert ? scope.test(entry.assert) : false;
  if (holds !== false) return holds === true ? undefined : holds;
  const unsure = entry.unsure !== undefined && scope.test(entry.unsure) !== false;
  if (entry.assert || entry.names) context.report(findingFor(entry, scope, unsure));
  for (const made of entry.implies ?? []) imply(entry, made, scope, unsure, context);
  install(entry, scope, context);
  return undefined;
}

function findingFor(entry: PackEntry, scope: Scope, unsure: boolean): Finding {
  const { names = [], severity = severityOf(entry.outcome ?? "policy") } = entry;
  const at = scope.self.location;
  const [suggestion] = names;
  return {
    at,
    message: scope.render(entry.message ?? `the name is \`{self}\`, and must be ${listed(names.map(quoted))}`),
    effect: entry.effect && scope.render(entry.effect),
    help: entry.help && scope.render(entry.help),
    severity: unsure && severity === "error" ? "warning" : severity,
    suggestion,
    fix: valueFix(at, suggestion),
  };
}

function imply(entry: PackEntry, made: ImpliedEntry, outer: Scope, unsure: boolean, context: ObjectContext): void {
  const { apiVersion, kind, spec, existing } = made;
  for (const self of made.at ? fieldsAt(made.at, outer.object, outer.self) : [outer.self]) {
    const scope = outer.at(self);
    const name = passes(made, scope.object, self) ? scope.nameFrom(made.name) : undefined;
    if (!name) continue;
    const namespace = namespaceOf(made, scope);
    const metadata: JsonObject = namespace ? { name, namespace } : { name };
    const object: JsonObject = spec ? { apiVersion, kind, metadata, spec } : { apiVersion, kind, metadata };
    const help = entry.help && scope.render(entry.help);
    context.imply({ object, at: self.path, by: entry.by ?? "its operator", help, existing, unsure });
  }
}

function namespaceOf({ namespace }: ImpliedEntry, scope: Scope): string | undefined {
  if (namespace === undefined) return stringAt(scope.object.raw, "metadata", "namespace");
  return namespace.startsWith("$") ? unknownValue(namespace) : (scope.nameFrom(namespace) ?? unknownValue());
}

function install(entry: PackEntry, scope: Scope, context: ObjectContext): void {
  if (!entry.installs) return;
  const installed = entry.installs.filter((item) => passes(item, scope.object, scope.self));
  const named = installed.flatMap(({ crds }) => crds).flatMap((crd) => scope.nameFrom(crd) ?? []);
  for (const crd of new Set(named)) {
    context.imply({
      object: { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", spec: crdSpecOf(crd) },
      at: scope.self.path,
      by: scope.render(entry.by ?? "its operator"),
      installer: scope.render("{self}"),
      help: entry.help && scope.render(entry.help),
    });
  }
}

/** A kind starts with a capital, and a group never does. */
function crdSpecOf(crd: string): JsonObject {
  if (!/^[A-Z]/.test(crd)) return { group: crd };
  const { group, kind } = splitGroupKind(crd);
  return { group, names: { kind } };
}
