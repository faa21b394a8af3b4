import type { JsonObject } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import { type Finding, type Reported, reported, safeFix, unsafeFix } from "../model/finding.ts";
import { apiVersionOf, maturityOf, splitApiVersion } from "../model/object.ts";
import type { KindName, KindSchema, SchemaSource } from "../model/schema.ts";
import { type Retirement, retirementOf } from "./api-history.ts";
import { decodeGo } from "./go-types.ts";
import { type DecodeOptions, otherReleases } from "./options.ts";
import { startWalk } from "./walk.ts";

/** `apps/v1 Deployment`. */
export function describeKind({ group, version, kind }: KindName): string {
  return `${quoted(apiVersionOf(group, version))} ${quoted(kind).slice(1, -1)}`;
}

/** The version of a kind to recommend: served, not deprecated, and the most stable and recent of those. */
export function preferredVersion(group: string, kind: string, schemas: SchemaSource): KindSchema | undefined {
  const isDeprecated = ({ deprecated }: KindSchema): number => Number(deprecated !== undefined);
  return schemas
    .names()
    .filter((name) => name.group === group && name.kind === kind)
    .flatMap((name) => schemas.find(name) ?? [])
    .filter(({ served }) => served !== false)
    .sort((a, b) => isDeprecated(a) - isDeprecated(b) || maturityOf(b.version) - maturityOf(a.version))[0];
}

/** Offers another apiVersion. Only the built-in history knows when that leaves the meaning alone. */
export function useApiVersion(
  apiVersion: string,
  { id }: DecodeOptions,
  safe = false,
): Pick<Finding, "suggestion" | "fix"> {
  const patch = { at: { object: id, path: ["apiVersion"] }, op: "set", value: apiVersion } as const;
  return { suggestion: apiVersion, fix: (safe ? safeFix : unsafeFix)(`use ${quoted(apiVersion)}`, patch) };
}

function usePreferred({ group, kind, version }: KindName, options: DecodeOptions): Pick<Finding, "suggestion" | "fix"> {
  const preferred = preferredVersion(group, kind, options.schemas);
  return preferred && preferred.version !== version
    ? useApiVersion(apiVersionOf(group, preferred.version), options)
    : {};
}

/** What is to be said of the version of a kind that has a schema: not served, off by default, or deprecated. */
export function checkVersion(object: JsonObject, kind: KindSchema, options: DecodeOptions): Reported | undefined {
  const retiring = kind.builtin && kind.version.includes("beta");
  if (kind.served !== false && kind.deprecated === undefined && !retiring) return undefined;
  const at = { object: options.id, path: ["apiVersion"] };
  const name = describeKind(kind);
  if (kind.served === false) {
    const instead = usePreferred(kind, options);
    if (!kind.builtin)
      return reported("removed-api", "rejected", { at, message: `${name} is not served by its CRD`, ...instead });
    const message = `${name} is off by default in ${kind.origin.label}`;
    const effect = "rejected, unless the cluster turns this API on";
    return reported("feature-gated", "unchecked", { at, message, effect, ...instead });
  }
  if (!kind.builtin) {
    const message = `${name} is deprecated by its CRD`;
    const help = kind.deprecated || undefined;
    return reported("deprecated-api", "deprecated", { at, message, help, ...usePreferred(kind, options) });
  }
  const retirement = retirementOf(apiVersionOf(kind.group, kind.version), kind.kind);
  if (!retirement) return undefined;
  const message = `${name} is deprecated, and Kubernetes 1.${retirement.removed} removes it`;
  return reported("deprecated-api", "deprecated", { at, message, ...replace(object, kind.kind, retirement, options) });
}

/** For a built-in kind that this release lacks, but an earlier or later one has. */
export function checkOtherReleases(object: JsonObject, name: KindName, options: DecodeOptions): Reported | undefined {
  const at = { object: options.id, path: ["apiVersion"] };
  const retirement = retirementOf(apiVersionOf(name.group, name.version), name.kind);
  const lastHad = otherReleases(options, "older").find(([, source]) => source.find(name))?.[0];
  const removed = retirement?.removed ?? (lastHad && lastHad + 1);
  if (removed) {
    const message = `${describeKind(name)} was removed in Kubernetes 1.${removed}`;
    const cure = retirement ? replace(object, name.kind, retirement, options) : usePreferred(name, options);
    return reported("removed-api", "rejected", { at, message, ...cure });
  }
  const first = otherReleases(options, "newer").find(([, source]) => source.find(name))?.[0];
  if (!first) return undefined;
  const message = `${describeKind(name)} is new in Kubernetes 1.${first}, and this check is against 1.${options.release.minor}`;
  const help = "if the cluster is newer, say so with --kubernetes-version";
  return reported("unknown-kind", "rejected", { at, message, help, ...usePreferred(name, options) });
}

function replace(
  object: JsonObject,
  kind: string,
  { replacement, change, spares }: Retirement,
  options: DecodeOptions,
): Pick<Finding, "suggestion" | "fix" | "help"> {
  if (!replacement) return { help: change ?? "it has no successor" };
  const unchanged = change === undefined || spares?.(object) === true;
  const successor = options.schemas.find({ ...splitApiVersion(replacement), kind });
  const walk = startWalk(options.id);
  if (successor) decodeGo(object, successor.schema, walk);
  // A patch names its target by apiVersion, so the two must change together.
  const safe =
    unchanged && !options.partial && successor !== undefined && walk.strays.length + walk.faults.length === 0;
  return {
    ...useApiVersion(replacement, options, safe),
    help: unchanged ? undefined : `in ${quoted(replacement)}, ${change}`,
  };
}
