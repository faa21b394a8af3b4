import { TextDocument } from "vscode-languageserver-textdocument";
import { clientOf } from "../../src/lsp/client.ts";
import { completionsAt } from "../../src/lsp/completion.ts";
import { hoverAt } from "../../src/lsp/hover.ts";
import { definitionsAt } from "../../src/lsp/navigation.ts";
import type { Workbench } from "../../src/lsp/workbench.ts";
import { createLocator } from "../../src/yaml/locate.ts";
import { readEntries } from "../../src/yaml/read.ts";
import type { Random } from "../../tools/differential/random.ts";

const CLIENT = clientOf({ processId: null, rootUri: null, capabilities: {} });

export interface Cut {
  readonly path: readonly (string | number)[];
  /** The text up to the cut. */
  readonly before: string;
  readonly labels: readonly string[];
}

function pathsIn(value: unknown, path: (string | number)[] = []): (string | number)[][] {
  if (typeof value !== "object" || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => pathsIn(item, [...path, index]));
  return Object.entries(value).flatMap(([key, inner]) => [[...path, key], ...pathsIn(inner, [...path, key])]);
}

/** Cuts a file within a key that the real parser finds, to the end of the line or of the file, and asks all there is. */
export function cutAtRandom(workbench: Workbench, file: string, text: string, random: Random): Cut | undefined {
  const ask = (cut: string, offset: number) => {
    workbench.update(file, cut);
    const scene = workbench.sceneAt(file, offset);
    if (!scene) return [];
    hoverAt(scene);
    definitionsAt(scene);
    return completionsAt(scene, TextDocument.create("", "yaml", 0, cut), CLIENT).map(({ label }) => label);
  };
  const anywhere = random.below(text.length);
  ask(text.slice(0, anywhere) + text.slice(anywhere + random.below(40)), anywhere);

  const keys = [...readEntries(text)].flatMap(({ value, document, item }) =>
    pathsIn(value).map((path) => ({ object: { file, document, item }, path, part: "key" as const })),
  );
  const at = random.pick(keys);
  if (!at) return undefined;
  const { line, column } = createLocator(text).spanOf(at);
  const start = TextDocument.create("", "yaml", 0, text).offsetAt({ line: line - 1, character: column - 1 });
  const key = String(at.path.at(-1));
  if (!text.startsWith(key, start)) return undefined;
  const before = text.slice(0, start + random.below(key.length + 1));
  const rest = text.slice(before.length).replace(/^.*/, "");
  // A kind that is written further down must stay.
  const keepsRest = !random.oneIn(3) || !/^apiVersion:[^]*^kind:/m.test(before.slice(before.lastIndexOf("\n---") + 1));
  const labels = ask(before + (keepsRest ? rest : ""), before.length);
  workbench.update(file);
  return { path: at.path, before, labels };
}
