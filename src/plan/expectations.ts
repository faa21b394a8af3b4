import { grouped } from "../base/indexing.ts";
import { objectsAt, stringify } from "../base/json.ts";
import { ALWAYS } from "../base/memo.ts";
import { folderOf } from "../base/paths.ts";
import { isBuiltinGroup } from "../model/groups.ts";
import { headerOf, splitApiVersion } from "../model/object.ts";
import type { Tree } from "../model/tree.ts";
import type { Expectation } from "../model/unit.ts";
import { objectsIn } from "../yaml/objects.ts";
import { type Default, defaultsIn } from "./defaults.ts";
import type { GitOps } from "./gitops.ts";
import type { Graph } from "./graph.ts";
import { type PartId, partId, splitPartId } from "./parts.ts";

/** `by`: the kustomizations that give it, or the folders of the Flux Kustomizations that do. */
interface Given extends Default {
  readonly by: readonly string[];
}

const NAMESPACE: Expectation = { path: ["metadata", "namespace"] };

/** Tells which fields the objects of a part that nothing takes in were written to get from whoever puts it back. */
export function expectationsReader(graph: Graph, gitOps: () => GitOps): (part: PartId) => readonly Expectation[] {
  const { tree } = graph;
  const given = tree.memo.define("defaults", () => [...ofKustomize(graph), ...ofFlux(tree, gitOps())], ALWAYS);
  const isBuiltin = tree.memo.define("is-builtin", (kind) => isBuiltinKind(tree, kind), ALWAYS);
  const expectations = (): [PartId, Expectation[]][] => {
    const found = new Map<PartId, Expectation[]>();
    for (const [kind, fields] of grouped(given(""), (field) => field.kind)) {
      const expected = [...new Map(fields.map(({ path }) => [path.join(), { kind, path }])).values()];
      for (const part of partsLacking(graph, kind, new Set(fields.flatMap(({ by }) => by)), isBuiltin(kind))) {
        found.set(part, [...(found.get(part) ?? []), ...expected]);
      }
    }
    return [...found];
  };
  const index = tree.memo.index("expectations", expectations, (entries) => new Map(entries));

  return (part) => {
    const { kind, path } = splitPartId(part);
    const lacksNamespace = graph.switchedOffAs(path) || (kind === "kustomization" && graph.outlineOf(path).isComponent);
    const fields = index().get(part) ?? [];
    return lacksNamespace ? [NAMESPACE, ...fields] : fields;
  };
}

function ofKustomize(graph: Graph): Given[] {
  return [...graph.kustomizations()].flatMap((folder) => {
    const { defaults, isComponent } = graph.outlineOf(folder);
    const own = partId("kustomization", folder);
    const by = defaults.length > 0 && isComponent ? graph.parentsOf(own) : [own];
    return by.length > 0 ? defaults.map((field) => ({ ...field, by })) : [];
  });
}

function ofFlux(tree: Tree, { units }: GitOps): Given[] {
  const patches = units.flatMap(({ source: { kind, declaration } }) => {
    const entries = kind === "flux" ? objectsAt(declaration.object, "spec", "patches") : [];
    return entries.map((entry) => ({ entry, by: folderOf(declaration.at.object.file) }));
  });
  return [...grouped(patches, ({ entry }) => stringify(entry)).values()].flatMap((same) => {
    const by = [...new Set(same.map((patch) => patch.by))];
    return defaultsIn(tree, tree.root, same[0]?.entry).map((field) => ({ ...field, by }));
  });
}

/** A part that shares its objects of the kind with a giver is another overlay, and must see to them itself. */
function partsLacking(graph: Graph, kind: string, givers: ReadonlySet<string>, isCommon: boolean): PartId[] {
  const { tree } = graph;
  const [lacking, sharing, served] = [new Set<PartId>(), new Set<PartId>(), new Set<string>()];
  const homeOf = (part: PartId): string => folderOf(splitPartId(part).path);
  for (const file of tree.mentioning(kind)) {
    const lineage = [...graph.lineageOf(partId("file", file))];
    const giver = lineage.findIndex((part) => givers.has(part));
    for (const part of lineage.slice(0, Math.max(giver, 0))) served.add(homeOf(part));
    // What lies beside a Flux Kustomization is applied with it, not by it.
    for (const part of lineage) (giver >= 0 || givers.has(folderOf(file)) ? sharing : lacking).add(part);
  }
  // Unrelated parts of a repository have the built-in kinds in common, so there it takes a neighbour of what is served.
  return [...lacking].filter((part) => !sharing.has(part) && (!isCommon || served.has(homeOf(part))));
}

function isBuiltinKind(tree: Tree, kind: string): boolean {
  return tree
    .mentioning(kind)
    .slice(0, 20)
    .some((file) => isBuiltinIn(tree, file, kind));
}

function isBuiltinIn(tree: Tree, file: string, kind: string): boolean {
  const read = (): boolean =>
    objectsIn(tree, file).some(
      ({ value }) => value.kind === kind && isBuiltinGroup(splitApiVersion(headerOf(value).apiVersion).group),
    );
  return tree.memo.get("has-builtin", `${kind} ${file}`, read, ALWAYS);
}
