import { grouped } from "../../base/indexing.ts";
import { stringAt } from "../../base/json.ts";
import { memoised, once } from "../../base/lazy.ts";
import type { Batch } from "../../model/batch.ts";
import { headerOf } from "../../model/object.ts";
import { isUnknown } from "../../model/unknown.ts";
import { objectsAt } from "../kustomize/references.ts";
import type { Declaration, DeclaredRoot } from "./declarations.ts";

/** For a Flux batch's id, the batches that must have been applied before it: by `dependsOn`, or as its makers. */
export function prerequisites(
  roots: readonly DeclaredRoot[],
): (id: string) => Pick<Batch, "after" | "afterCrds" | "awaited"> {
  const flux = roots.filter(({ batch }) => batch.kind === "flux");
  const byId = new Map(flux.map((root) => [root.batch.id, root]));
  const byName = grouped(flux, ({ declaration }) => headerOf(declaration.object).name);

  const directOf = memoised(({ declaration }: DeclaredRoot): DeclaredRoot[] => {
    const { namespace: own } = headerOf(declaration.object);
    const named = objectsAt(declaration.object, "spec", "dependsOn").flatMap((dependency) => {
      const namespace = stringAt(dependency, "namespace") ?? own;
      const candidates = byName.get(stringAt(dependency, "name")) ?? [];
      return closest(
        declaration,
        candidates.filter((root) => mayBeIn(root.declaration, namespace)),
      );
    });
    const maker = byId.get(declaration.lineage.at(-1) ?? "");
    return maker ? [maker, ...named] : named;
  });

  const awaited = once(() => new Set(flux.flatMap(directOf)));

  return (id) => {
    const start = byId.get(id);
    if (!start) return {};
    const found = new Set(directOf(start));
    for (const root of found) for (const earlier of directOf(root)) found.add(earlier);
    const afterCrds = [start, ...found].some(({ declaration }) =>
      objectsAt(declaration.object, "spec", "dependsOn").some((dependency) =>
        stringAt(dependency, "name")?.includes("crd"),
      ),
    );
    return { after: [...found].map(({ batch }) => batch.id), afterCrds, awaited: awaited().has(start) };
  };
}

function mayBeIn({ object }: Declaration, wanted: string | undefined): boolean {
  const { namespace } = headerOf(object);
  return !namespace || !wanted || isUnknown(namespace) || isUnknown(wanted) || namespace === wanted;
}

/** Each cluster of a repository tends to have Kustomizations of the same names. The one meant is the nearest. */
function closest(from: Declaration, candidates: readonly DeclaredRoot[]): DeclaredRoot[] {
  const own = trail(from);
  const shared = candidates.map(({ declaration }) => {
    const steps = trail(declaration);
    const differing = own.findIndex((step, index) => step !== steps[index]);
    return differing < 0 ? own.length : differing;
  });
  const most = Math.max(...shared);
  return candidates.filter((_, index) => shared[index] === most);
}

function trail({ lineage, id }: Declaration): string[] {
  return [...lineage, id].join("/").split("/");
}
