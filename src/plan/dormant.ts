import { grouped } from "../base/indexing.ts";
import { objectsAt, stringify } from "../base/json.ts";
import { ALWAYS } from "../base/memo.ts";
import { folderOf } from "../base/paths.ts";
import type { Expectation } from "../model/unit.ts";
import type { GitOps } from "./gitops.ts";
import type { Graph } from "./graph.ts";
import { defaultsIn } from "./outline.ts";
import { type PartId, partId, splitPartId } from "./parts.ts";
import type { Takers } from "./takers.ts";

/** What is known of the parts that nothing applies. */
export interface Dormancy {
  /** The fields that its objects were written to get from whoever puts it back. */
  expectationsOf(part: PartId): readonly Expectation[];
  /** It only lists kustomizations that Flux or Argo CD applies one by one. */
  isUmbrella(part: PartId): boolean;
}

const NAMESPACE: Expectation = { path: ["metadata", "namespace"] };

export function readDormancy(graph: Graph, gitOps: () => GitOps, takers: Takers): Dormancy {
  const { tree, outlineOf } = graph;

  /** Each default, with the kustomization that gives it, or the folder of the Flux Kustomization that does. */
  const defaults = tree.memo.define(
    "defaults",
    () => {
      const own = [...graph.kustomizations()].flatMap((folder) =>
        outlineOf(folder).defaults.map((field) => ({ ...field, by: partId("kustomization", folder) })),
      );
      const declared = gitOps().units.flatMap(({ source }) => {
        const by = folderOf(source.declaration.at.object.file);
        const patches = source.kind === "flux" ? objectsAt(source.declaration.object, "spec", "patches") : [];
        return patches.map((entry) => ({ entry, by }));
      });
      const fromFlux = [...grouped(declared, ({ entry }) => stringify(entry)).values()].flatMap((same) =>
        defaultsIn(tree, tree.root, same[0]?.entry).map((field) => ({ ...field, by: same.map(({ by }) => by) })),
      );
      return [...own.map(({ by, ...field }) => ({ ...field, by: [by] })), ...fromFlux];
    },
    ALWAYS,
  );

  /** A part that shares its objects of a kind with the giver is another overlay, and must see to them itself. */
  const expectations = tree.memo.define("expectations", () => {
    const found = new Map<PartId, Expectation[]>();
    for (const [kind, fields] of grouped(defaults(""), (field) => field.kind)) {
      const givers = new Set(fields.flatMap(({ by }) => by));
      const paths = [...new Set(fields.map(({ key }) => key))].map((key) => ({ kind, path: ["spec", key] }));
      const [lacking, sharing] = [new Set<PartId>(), new Set<PartId>()];
      for (const file of tree.mentioning(kind)) {
        const lineage = [...graph.lineageOf(partId("file", file))];
        // What lies beside a Flux Kustomization is applied with it, not by it.
        const isServed = givers.has(folderOf(file)) || lineage.some((part) => givers.has(part));
        for (const part of lineage) (isServed ? sharing : lacking).add(part);
      }
      for (const part of lacking) if (!sharing.has(part)) found.set(part, [...(found.get(part) ?? []), ...paths]);
    }
    return found;
  });

  function appliedBelow(folder: string, seen = new Set([folder])): number {
    const listed = graph.linksOf(folder).filter(({ path, purpose }) => purpose === "resource" && !seen.has(path));
    let count = 0;
    for (const { path } of listed.filter((link) => graph.kustomizations().has(link.path))) {
      seen.add(path);
      if (takers.of(partId("kustomization", path)).length > 0) count++;
      else if (outlineOf(path).onlyLists) count += appliedBelow(path, seen);
    }
    return count;
  }

  return {
    expectationsOf(part) {
      const { kind, path } = splitPartId(part);
      const lacksNamespace = graph.commentedOutAs(path) || (kind === "kustomization" && outlineOf(path).isComponent);
      const fields = expectations("").get(part) ?? [];
      return lacksNamespace ? [NAMESPACE, ...fields] : fields;
    },
    isUmbrella(part) {
      const { kind, path } = splitPartId(part);
      if (kind !== "kustomization" || gitOps().units.length === 0) return false;
      return appliedBelow(path) >= (outlineOf(path).onlyLists ? 1 : 2);
    },
  };
}
