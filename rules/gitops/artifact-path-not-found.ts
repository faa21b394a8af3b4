import {
  absolute,
  defineBatchRule,
  defineCollector,
  foldersAbove,
  grouped,
  isUnknown,
  type Json,
  listAt,
  mayBeSupplied,
  missingPath,
  nearestPath,
  stringAt,
} from "../../src/api/index.ts";

const GENERATOR = "ArtifactGenerator.source.extensions.fluxcd.io";

interface Copy {
  readonly path: readonly (string | number)[];
  /** `@alias/`, then what comes before any wildcard, then the rest. */
  readonly parts: readonly [alias: string, fixed: string, rest: string];
}

const copies = defineCollector<Copy[], Json>({
  id: "artifact-copies",
  kinds: [GENERATOR],
  collect: ({ raw }) =>
    listAt(raw, "spec", "artifacts").flatMap((artifact, outer) =>
      listAt(artifact, "copy").flatMap((copy, inner): Copy[] => {
        const from = stringAt(copy, "from") ?? "";
        const [, alias, fixed, rest = ""] = /^(@[^/]+\/)([^*?[{]+(?=\/|$))(.*)$/.exec(from) ?? [];
        if (!alias || !fixed || isUnknown(from)) return [];
        return [{ path: ["spec", "artifacts", outer, "copy", inner, "from"], parts: [alias, fixed, rest] }];
      }),
    ),
});

export default defineBatchRule({
  id: "artifact-path-not-found",
  outcome: "breaks",
  summary: "A Flux ArtifactGenerator copies a path of this repository that is not there.",
  why: "One copy that finds nothing fails the generator, and its artifacts go stale.",
  cure: "Correct the path, or remove the artifact.",
  source: "https://fluxcd.io/flux/components/source/artifactgenerators/",
  scope: "cluster",
  kinds: [GENERATOR],
  collectors: [copies],
  check(objects, { tree, report }) {
    for (const { member, fact } of objects.facts(copies)) {
      for (const ofSource of grouped(fact, ({ parts }) => parts[0]).values()) {
        const missingFrom = (top: string): Copy[] =>
          ofSource.filter(({ parts }) => !tree.typeOf(absolute(top, parts[1])));
        // The source is this repository, or an artifact of one of its folders, when most of its paths are there.
        const top = foldersAbove(tree, member.id.file).findLast(
          (folder) => missingFrom(folder).length * 3 <= ofSource.length,
        );
        if (top === undefined) continue;
        for (const { path, parts } of missingFrom(top)) {
          const [alias, fixed, rest] = parts;
          if (mayBeSupplied(tree, absolute(top, fixed))) continue;
          const near = nearestPath(tree, top, fixed);
          const effect = "the generator fails, and its artifacts are not brought up to date";
          report(missingPath(member.at(...path), fixed, near && alias + near + rest, effect));
        }
      }
    }
  },
});
