import { grouped } from "../base/indexing.ts";
import { jsonEquals, sharedSteps, stringAt, stringify } from "../base/json.ts";
import { perObject } from "../base/lazy.ts";
import { ALWAYS } from "../base/memo.ts";
import { relativeTo } from "../base/paths.ts";
import type { Built } from "../model/built.ts";
import type { KindName, KindSchema, SchemaOrigin } from "../model/schema.ts";
import type { Unit } from "../model/unit.ts";
import { isDisused, isRetired } from "../plan/disuse.ts";
import { isPlain } from "./builds.ts";
import {
  CRD_KIND,
  crdsIn,
  crdsOfKind,
  definitionAmong,
  definitionIn,
  filesDefining,
  isCrd,
  kindsDefinedIn,
} from "./crd-files.ts";
import type { Repository } from "./repository.ts";

/** The CRDs of a repository, as they are built. */
export interface RepositoryCrds {
  /** What is applied together with an object is what it will meet. */
  own(unit: Unit, name: KindName): KindSchema | undefined;
  /** One of the unit's cluster or else, of several copies, the one whose path shares the most with the file's. */
  nearest(unit: Unit, file: string, name: KindName): KindSchema | undefined;
  names(): readonly KindName[];
}

export function openCrds(repository: Repository): RepositoryCrds {
  const { tree, plan, builds, cwd } = repository;
  const originOf = (file: string): SchemaOrigin => ({ source: "repository", label: relativeTo(cwd, file), file });
  const definers = tree.memo.define(
    "definers",
    (key) => filesDefining(tree, tree.mentioning(CRD_KIND), JSON.parse(key)),
    ALWAYS,
  );
  const filesOf = ({ group, version, kind }: KindName): string[] => definers(JSON.stringify({ group, version, kind }));
  const names = tree.memo.define(
    "all-crd-names",
    () => tree.mentioning(CRD_KIND).flatMap((file) => kindsDefinedIn(tree, file)),
    ALWAYS,
  );
  /** Null when the unit leaves the file's CRDs as they are written. */
  const changedCrds = tree.memo.define(
    "changed-crds",
    (key) => {
      const [id, file] = JSON.parse(key) as [string, string];
      const unit = plan.unit(id);
      if (!unit || isPlain(unit)) return null;
      const built = builds.whole(unit).objects.filter((object) => object.id.file === file && isCrd(object.value));
      const written = crdsIn(tree, file);
      const isChanged = built.some(({ value }) => !written.some(({ spec }) => jsonEquals(spec, value.spec)));
      return isChanged ? built.map(({ value }) => value) : null;
    },
    ALWAYS,
  );
  /** A CRD gains fields with time, so of copies that are equally near, the largest is the latest. */
  const fieldCount = tree.memo.define(
    "crd-size",
    (key) => {
      const [file, kind] = JSON.parse(key) as [string, string];
      return stringify(crdsOfKind(tree, file, kind)).split('"type":').length;
    },
    ALWAYS,
  );
  return {
    own(unit, name) {
      const { source } = unit;
      if (source.kind === "folder") return undefined;
      if (source.kind === "file") {
        const { file } = source;
        return filesOf(name).includes(file) ? definitionIn(tree, file, name, originOf(file)) : undefined;
      }
      const crds = crdIndexOf(builds.whole(unit).objects).get(name.kind) ?? [];
      return crds.flatMap(({ value, id }) => definitionAmong([value], name, originOf(id.file)) ?? []).at(-1);
    },
    nearest(unit, file, name) {
      // A copy that has been put aside says nothing of the CRD that a cluster has now.
      const isTelling = (copy: string): boolean => !isDisused(repository, copy) || isRetired(repository, file);
      const copies = filesOf(name)
        .filter(isTelling)
        .map((copy) => {
          const ids = plan.unitsOf(copy);
          const own = ids.find((id) => plan.unit(id)?.cluster === unit.cluster);
          return { copy, id: own ?? ids[0], rank: (own ? 1e6 : 0) + sharedSteps(file.split("/"), copy.split("/")) };
        });
      const top = Math.max(...copies.map(({ rank }) => rank));
      const sizeOf = (copy: string): number => fieldCount(JSON.stringify([copy, name.kind]));
      const [best] = copies.filter(({ rank }) => rank === top).sort((a, b) => sizeOf(b.copy) - sizeOf(a.copy));
      if (!best) return undefined;
      const changed = best.id === undefined ? null : changedCrds(JSON.stringify([best.id, best.copy]));
      const origin = originOf(best.copy);
      return changed ? definitionAmong(changed, name, origin) : definitionIn(tree, best.copy, name, origin);
    },
    names: () => names(""),
  };
}

const crdIndexOf = perObject((objects: readonly Built[]) =>
  grouped(
    objects.filter(({ value }) => isCrd(value)),
    ({ value }) => stringAt(value, "spec", "names", "kind"),
  ),
);
