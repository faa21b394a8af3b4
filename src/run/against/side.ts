import { MAKINGS, type Making } from "../../api/references/facts.ts";
import type { JsonObject } from "../../base/json.ts";
import { memoised, once } from "../../base/lazy.ts";
import { checkBuilt, senderOf } from "../../engine/built.ts";
import { schemaOf } from "../../engine/object.ts";
import type { ObjectRecord, Setup } from "../../engine/results.ts";
import { type Built, wholeGap } from "../../model/built.ts";
import type { Reported } from "../../model/finding.ts";
import { type Header, headerOf, splitGroupKind } from "../../model/object.ts";
import type { Unit, UnitId } from "../../model/unit.ts";
import { isSwitchedOff } from "../../plan/unlisted/excuses.ts";
import type { Repository } from "../repository.ts";
import type { Setups } from "../setups.ts";

/** One object that a unit sends. */
export interface Sent {
  readonly unit: Unit;
  readonly built: Built;
  /** Its place among its unit's built objects. */
  readonly index: number;
  readonly header: Header;
  /** Equal for the forms of one object in a cluster. */
  readonly identity: string;
}

/** What is applied on one side of a change. */
export interface Side extends Pick<Repository, "tree" | "plan" | "builds"> {
  /** By identity. Of two with one identity, the later wins, as in the cluster. */
  sentBy(unit: Unit): ReadonlyMap<string, Sent>;
  /** The real program fails, and nothing is applied. */
  isBroken(unit: Unit): boolean;
  /** Nothing shows that it is applied, though other things are. It may be switched off, or sent once by an installer. */
  isAside(unit: Unit): boolean;
  /** Its `lookUp` sees only the unit's cluster. */
  setupOf(sent: Sent): Setup;
  findingsOf(sent: Sent): readonly Reported[];
  /** The objects that operators make for it. */
  madeFor(sent: Sent): Header[];
  /** The server takes it. One that it refuses was never there. */
  isStored(sent: Sent): boolean;
  /** The unit that applies a Flux Kustomization or an Application, and that object. */
  declarerOf(unit: Unit): Sent | undefined;
}

export function openSide(repository: Pick<Repository, "tree" | "plan" | "builds">, setups: Setups): Side {
  const { tree, plan, builds } = repository;
  const known = new Map<UnitId, ReadonlyMap<string, Sent>>();

  function sentBy(unit: Unit): ReadonlyMap<string, Sent> {
    const sent =
      known.get(unit.id) ?? new Map(builds.whole(unit).objects.flatMap((built, index) => entryOf(unit, built, index)));
    known.set(unit.id, sent);
    return sent;
  }

  function entryOf(unit: Unit, built: Built, index: number): [string, Sent][] {
    const header = headerOf(built.value);
    if (!header.name || !header.kind || wholeGap(built)?.reason === "patch") return [];
    const isNamespaced = !header.namespace || schemaOf(header, setups(unit, built.id.file))?.namespaced !== false;
    const own = isNamespaced ? header : { ...header, namespace: undefined };
    const identity = JSON.stringify([own.groupKind, own.namespace, own.name]);
    return [[identity, { unit, built, index, header: own, identity }]];
  }

  const ofKind = memoised((groupKind: string): Sent[] => {
    const ids = new Set(tree.mentioning(splitGroupKind(groupKind).kind).flatMap((file) => plan.unitsOf(file)));
    const units = [...ids].flatMap((id) => plan.unit(id) ?? []);
    return units.flatMap((unit) => [...sentBy(unit).values()].filter(({ header }) => header.groupKind === groupKind));
  });

  /** With no root to say what a cluster gets, a custom resource still belongs with the CRD that it is checked by. */
  function isWith(unit: Unit, other: Sent): boolean {
    if (other.unit.cluster === unit.cluster) return true;
    if (isDeclared(unit) || isDeclared(other.unit)) return false;
    const crd = schemaOf(other.header, setups(other.unit, other.built.id.file))?.origin.file;
    return crd !== undefined && plan.unitsOf(crd).includes(unit.id);
  }

  const hasRoots = once(() => plan.units().some(isDeclared));
  const lookUps = new Map<string, readonly JsonObject[]>();
  const setupOf = ({ unit, built }: Sent): Setup => ({
    ...setups(unit, built.id.file),
    lookUp(groupKind) {
      const key = `${groupKind} ${isDeclared(unit) ? unit.cluster : unit.id}`;
      const found =
        lookUps.get(key) ?? ofKind(groupKind).flatMap((one) => (isWith(unit, one) ? [one.built.value] : []));
      lookUps.set(key, found);
      return found;
    },
  });
  const findingsOf = ({ unit, built }: Sent): readonly Reported[] =>
    checkBuilt(built, senderOf(built.value, unit), setups(unit, built.id.file)).findings;

  return {
    tree,
    plan,
    builds,
    sentBy,
    setupOf,
    findingsOf,
    madeFor: ({ unit, built }) =>
      checkBuilt(built, senderOf(built.value, unit), setups(unit, built.id.file)).records.flatMap(madeIn),
    isAside: (unit) => !unit.applier && (isSwitchedOff(tree, unit) || (unit.source.kind === "file" && hasRoots())),
    isBroken(unit) {
      const { fails, findings } = builds.whole(unit);
      return !!fails && findings.some(({ severity }) => severity === "error");
    },
    isStored: (sent) =>
      !findingsOf(sent).some(
        ({ outcome, rule, severity }) => severity === "error" && (outcome === "rejected" || rule === "unknown-field"),
      ),
    declarerOf({ source }) {
      if (source.kind !== "flux" && source.kind !== "argocd") return undefined;
      const { built, object } = source.declaration.at;
      const maker = plan.unit(built?.unit ?? plan.unitsOf(object.file)[0] ?? "");
      const isIt = (sent: Sent): boolean =>
        built
          ? sent.index === built.index
          : sent.built.id.file === object.file && sent.built.id.document === object.document;
      return maker && [...sentBy(maker).values()].find(isIt);
    },
  };
}

function madeIn({ header, implied, facts }: ObjectRecord): Header[] {
  const makings = (facts[MAKINGS.id] ?? []) as readonly Making[];
  const named = makings.filter(({ kind, name, isUnsure }) => !isUnsure && !`${kind}${name}`.includes("*"));
  const made = named.map(({ kind, name, namespace }) => {
    return { apiVersion: "", kind: splitGroupKind(kind).kind, groupKind: kind, name, namespace };
  });
  return implied ? [header] : made;
}

export function isDeclared({ source }: Unit): boolean {
  return source.kind === "flux" || source.kind === "argocd";
}
