import { Lines } from "../../yaml/lines.ts";
import { sketchesOf, type Word } from "../../yaml/sketch.ts";
import { dotted } from "../cursor.ts";
import { type Scene, unitsOf } from "../scene.ts";
import type { Names } from "./names.ts";

const CONTAINER_PORT = /ontainers\.\*\.ports\.\*\.name$/;

/** Where each is used, and where it is declared. A Service's pods are in other documents. */
const SORTS = [
  {
    what: "volume",
    use: /\.volume(?:Mount|Device)s\.\*\.name$/,
    at: /\.(?:volumes\.\*|volumeClaimTemplates\.\*\.metadata)\.name$/,
  },
  { what: "container port", use: /\.(?:httpGet|tcpSocket)\.port$/, at: CONTAINER_PORT },
  { what: "container port", use: /^spec\.ports\.\*\.targetPort$/, at: CONTAINER_PORT, isSelected: true },
];

interface Declared {
  readonly what: string;
  readonly file: string;
  readonly word: Word;
}

function declared(scene: Scene): Declared[] {
  const { cursor, file } = scene;
  const sort = cursor.part === "value" ? SORTS.find(({ use }) => use.test(dotted(cursor.path))) : undefined;
  if (!sort) return [];
  const documents = sort.isSelected ? selectedBy(scene) : [{ file, words: cursor.words }];
  return documents.flatMap(({ file, words }) =>
    words.flatMap((word) =>
      word.part === "value" && sort.at.test(dotted(word.path)) ? { what: sort.what, file, word } : [],
    ),
  );
}

/** The documents around a Service whose pods have the labels of its selector. */
function selectedBy(scene: Scene): { file: string; words: readonly Word[] }[] {
  const { tree, plan, across } = scene.project();
  const labelsIn = (words: readonly Word[], holder: RegExp): string[] =>
    words.flatMap(({ part, path, text }) =>
      part === "value" && holder.test(dotted(path.slice(0, -1))) ? `${path.at(-1)}=${text}` : [],
    );
  const wanted = labelsIn(scene.cursor.words, /^spec\.selector$/);
  const units = unitsOf(scene).flatMap(({ id, source, cluster }) =>
    source.kind === "file" ? plan.unitsIn(cluster) : id,
  );
  const files = new Set(across.groupOf(units.slice(0, 200)).members.map(({ id }) => id.file));
  return [...files].flatMap((file) => {
    const text = tree.leadsOutside(file) ? "" : (tree.text(file) ?? "");
    if (!text.includes("containerPort")) return [];
    return sketchesOf(text).flatMap(({ words }) => {
      const labels = labelsIn(words, /metadata\.labels$/);
      return wanted.every((label) => labels.includes(label)) ? { file, words } : [];
    });
  });
}

/** The volumes and the named ports of a pod. */
export const POD_NAMES: Names = {
  offers: (scene) => declared(scene).map(({ what, word }) => ({ name: word.text, detail: what })),
  definitions: (scene) =>
    declared(scene).flatMap(({ file, word }) => {
      if (word.text !== scene.cursor.text) return [];
      const text = file === scene.file ? scene.text : (scene.project().tree.text(file) ?? "");
      return { file, ...Lines.of(text).spanOf(word) };
    }),
};
