import { child, type JsonObject } from "../../base/json.ts";
import { type Built, type Gap, revise, type Writer, wholeGap, withGaps } from "../../model/built.ts";
import type { Finding } from "../../model/finding.ts";
import { type Identity, identify, identity } from "./identity.ts";
import { followTies, type Tie } from "./ties.ts";

/** An object within a build, with what kustomize remembers of it. Overlays share a base's, so none is ever changed. */
export interface Resource {
  readonly built: Built;
  readonly id: Identity;
  /** What it was known by before each step that may have renamed it, the oldest first. */
  readonly earlier: readonly Identity[];
  /** What was added to its name, the innermost first. */
  readonly prefixes: readonly string[];
  readonly suffixes: readonly string[];
  /** Its name gets a hash of its content when the build ends. */
  readonly needsHash: boolean;
  /** The `vars` that take their value from it. */
  readonly vars: readonly string[];
  /** Helm rendered it, so `namespace` leaves it alone. */
  readonly isFromHelm: boolean;
  readonly ties: readonly Tie[];
  /** A generator made it in place of an object to merge into, so it is no copy of that object. */
  readonly isStandIn?: boolean;
  /** What fails the build if the object is in its output. */
  readonly fault?: Finding;
}

const NONE: readonly never[] = [];

export function resourceOf(built: Built): Resource {
  const id = identify(built.value);
  return {
    built,
    id,
    earlier: NONE,
    prefixes: NONE,
    suffixes: NONE,
    needsHash: false,
    vars: NONE,
    isFromHelm: false,
    ties: NONE,
  };
}

/** The resource after one more change. The same resource when the value is. */
export function changed(resource: Resource, value: JsonObject, writer: Writer, adds?: boolean): Resource {
  const before = resource.built.value;
  if (value === before) return resource;
  const revised = revise(resource.built, value, writer, adds);
  const { built, ties } =
    resource.ties.length > 0 ? followTies(revised, resource.ties) : { built: revised, ties: NONE };
  const hasSameType = value.kind === before.kind && value.apiVersion === before.apiVersion;
  const keeps = (key: string): boolean => child(value.metadata, key) === child(before.metadata, key);
  if (hasSameType && keeps("name") && keeps("namespace")) return { ...resource, built, ties };
  const id = identify(value);
  // Only the kind, name and namespace are remembered, so earlier identities follow a change of apiVersion.
  const earlier = hasSameType
    ? resource.earlier
    : resource.earlier.map(({ kind, name, namespace }) => identity({ ...id, kind }, name, namespace));
  return { ...resource, built, ties, id, earlier };
}

/** Notes its present identity, so that patches and references still find it after a change of name. */
export function remembered(resource: Resource): Resource {
  const { id, earlier } = resource;
  return { ...resource, earlier: [...earlier, identity(id, id.name, id.scope)] };
}

export function originalId({ earlier, id }: Resource): Identity {
  return earlier[0] ?? id;
}

/** Those that have, or ever had, an identity. */
export function knownAs(resources: readonly Resource[], { key }: Identity): Resource[] {
  return resources.filter(({ id, earlier }) => id.key === key || earlier.some((old) => old.key === key));
}

export function identitiesOf({ id, earlier }: Resource): Identity[] {
  return [id, ...earlier];
}

/** For an object of which anything may differ from what we built. */
export function obscured(resource: Resource, gap: Gap): Resource {
  return wholeGap(resource.built) ? resource : { ...resource, built: withGaps(resource.built, [gap]) };
}
