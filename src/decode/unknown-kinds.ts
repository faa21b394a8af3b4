import type { JsonObject } from "../base/json.ts";
import { nearest } from "../base/spelling.ts";
import { listed, quoted } from "../base/text.ts";
import { type Finding, type Reported, reported, spellingFix, unsafeFix } from "../model/finding.ts";
import { isBuiltinGroup } from "../model/groups.ts";
import { apiVersionOf } from "../model/object.ts";
import type { KindName, KindSchema } from "../model/schema.ts";
import { misspelledGroup, misspelledKind, standsForBuiltin } from "./kind-spelling.ts";
import type { DecodeOptions } from "./options.ts";
import { checkOtherReleases, describeKind, preferredVersion, useApiVersion } from "./versions.ts";

/** Why there is no schema for a kind: a mistake, or a CRD that is merely not at hand. */
export function explainUnknownKind(object: JsonObject, name: KindName, options: DecodeOptions): Reported {
  const known = options.schemas.names();
  const akin = akinTo(name, known);
  const lowered = name.kind.toLowerCase();
  const builtin = isBuiltinGroup(name.group)
    ? name
    : akin.find(
        ({ group, kind }) =>
          kind.toLowerCase() === lowered && isBuiltinGroup(group) && standsForBuiltin(name.group, group),
      );
  if (!builtin) return explainCustom(name, akin, options);
  const finding =
    checkOtherReleases(object, name, options) ?? explainBuiltin({ ...name, kind: builtin.kind }, known, options);
  if (!options.release.ahead || finding.rule === "removed-api") return finding;
  return { ...finding, severity: "warning", fix: finding.fix && { ...finding.fix, safety: "unsafe" } };
}

const kindred = new WeakMap<readonly KindName[], Map<string, KindName[]>>();

/** The known kinds of its group, and those of its name. Many objects of one kind ask. */
function akinTo({ group, kind }: KindName, known: readonly KindName[]): readonly KindName[] {
  const found = kindred.get(known) ?? new Map<string, KindName[]>();
  kindred.set(known, found);
  const [key, lowered] = [`${group} ${kind}`, kind.toLowerCase()];
  if (!found.has(key))
    found.set(
      key,
      known.filter((other) => other.group === group || other.kind.toLowerCase() === lowered),
    );
  return found.get(key) ?? [];
}

function explainBuiltin(name: KindName, known: readonly KindName[], options: DecodeOptions): Reported {
  const { group, version, kind } = name;
  const written = apiVersionOf(group, version);
  const homes = [...new Set(known.filter((other) => other.kind === kind).map((other) => other.group))];
  const builtinHomes = homes.filter(isBuiltinGroup);
  // `apiVersion: cert-manager.io` reads as a version of the core group.
  const home = homes.find((other) => other === group || other === written) ?? builtinHomes[0] ?? soleOf(homes);
  const meant = home === undefined ? undefined : preferredVersion(home, kind, options.schemas);
  const siblings = known.filter((other) => other.group === group).map((other) => other.kind);
  const isSpelledRight = meant?.builtin || siblings.includes(kind);
  const spelling = isSpelledRight ? undefined : (misspelledKind(kind, siblings) ?? nearest(kind, siblings));
  if (meant && !spelling) return wrongApiVersion(name, meant, known, options);
  if (group === "" && !/^v\d/.test(version)) {
    const message = `${quoted(written)} is not an apiVersion: it needs a group and a version, as in \`apps/v1\``;
    return unknownKind({ at: { object: options.id, path: ["apiVersion"] }, message });
  }
  return wrongKind(name, spelling, options);
}

function explainCustom(name: KindName, known: readonly KindName[], options: DecodeOptions): Reported {
  const { group, kind } = name;
  const siblings = known.filter((other) => other.group === group);
  const groupsOfKind = known.filter((other) => other.kind === kind).map((other) => other.group);
  const home = groupsOfKind.includes(group)
    ? group
    : siblings.length > 0
      ? undefined
      : misspelledGroup(group, groupsOfKind);
  const kinds = [...siblings.map((other) => other.kind), ...(options.schemas.nearKinds?.(name) ?? [])];
  const spelling = home === undefined ? misspelledKind(kind, kinds) : undefined;
  const respelled = spelling && options.schemas.find({ ...name, kind: spelling });
  const meant = respelled || preferredVersion(home ?? group, spelling ?? kind, options.schemas);
  if (!meant) return noSchema(name, options);
  // A catalog holds some of an operator's kinds and versions. Only a CRD says which there are.
  const mayLag = ["catalog", "chart", "schema-location"].includes(meant.origin.source);
  if (mayLag && !spelling) return noSchema(name, options, `${meant.origin.label} has ${describeKind(meant)}`);
  const finding = spelling ? wrongKind(name, spelling, options) : wrongApiVersion(name, meant, known, options);
  const fix = mayLag && finding.fix ? { ...finding.fix, safety: "unsafe" as const } : finding.fix;
  return { ...finding, fix, schema: meant.origin.label };
}

function wrongApiVersion(
  name: KindName,
  meant: KindSchema,
  known: readonly KindName[],
  options: DecodeOptions,
): Reported {
  const served = known
    .filter((other) => other.group === meant.group && other.kind === meant.kind)
    .filter((other) => options.schemas.find(other)?.served !== false)
    .map(({ version }) => version);
  const version = served.find((other) => other === name.version.toLowerCase()) ?? meant.version;
  const choices = listed([...new Set(served)].map((other) => quoted(apiVersionOf(meant.group, other))));
  // `v1beta1` for `v1` may be a real version with other fields. A slip in the group is not.
  const safe = version === name.version.toLowerCase() && (meant.builtin || isSameGroupMeant(name.group, meant.group));
  return unknownKind({
    at: { object: options.id, path: ["apiVersion"] },
    message: `${meant.kind} is in ${choices}, not in ${quoted(apiVersionOf(name.group, name.version))}`,
    ...useApiVersion(apiVersionOf(meant.group, version), options, safe),
  });
}

function isSameGroupMeant(written: string, group: string): boolean {
  return misspelledGroup(written, [group]) !== undefined;
}

function wrongKind(name: KindName, suggestion: string | undefined, options: DecodeOptions): Reported {
  const at = { object: options.id, path: ["kind"] };
  const message = `${quoted(apiVersionOf(name.group, name.version))} has no kind ${quoted(name.kind)}`;
  if (!suggestion) return unknownKind({ at, message });
  const kinds = options.schemas.names().flatMap(({ group, kind }) => (group === name.group ? kind : []));
  const exists = options.schemas.find({ ...name, kind: suggestion })?.served ?? false;
  const fix = (exists ? spellingFix(name.kind, suggestion, kinds) : unsafeFix)(`use ${quoted(suggestion)}`, {
    at,
    op: "set",
    value: suggestion,
  });
  return unknownKind({ at, message, suggestion, fix });
}

function unknownKind(finding: Finding): Reported {
  return reported("unknown-kind", "rejected", finding);
}

export function noSchema(name: KindName, options: DecodeOptions, note?: string): Reported {
  return reported("no-schema", "unchecked", {
    at: { object: options.id, path: ["kind"] },
    message: `no schema for ${describeKind(name)}${note ? `; ${note}` : ""}`,
    help: "run `kubevet schemas pull`, or give its CRD with --crds",
    severity: options.requireSchemas ? "error" : undefined,
  });
}

function soleOf(names: readonly string[]): string | undefined {
  return names.length === 1 ? names[0] : undefined;
}
