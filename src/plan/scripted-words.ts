import { baseName, inFolder } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";
import { foldersAbove } from "../model/tree-walk.ts";

const SCRIPT = /\.(?:sh|bash|mk)$|^(?:make|just)file$/i;
/** Only a word in capitals is taken for a placeholder: `s/replicas/.../` edits a value that is meant. */
const SUBSTITUTION = /\bs([/|#@,~])([A-Z][A-Z\d_-]{2,})\1/g;

export interface ScriptedWord {
  readonly word: string;
  readonly script: string;
}

/** The words that sed replaces in a file, in the scripts of its folder and of those above. */
export function scriptedWords(tree: Tree, file: string): ScriptedWord[] {
  const scripts = foldersAbove(tree, file).flatMap((folder) =>
    tree.list(folder).flatMap((name) => (SCRIPT.test(name) ? inFolder(folder, name) : [])),
  );
  return scripts.flatMap((script) =>
    (tree.text(script) ?? "")
      .split(/(?<!\\\r?)\n/)
      .filter((command) => /\bsed\b/.test(command) && command.split(/[^\w.-]+/).includes(baseName(file)))
      .flatMap((command) => Array.from(command.matchAll(SUBSTITUTION), ({ 2: word = "" }) => ({ word, script }))),
  );
}
