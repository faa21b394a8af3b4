import type { Tree } from "../model/tree.ts";
import { filesIn, foldersAbove } from "../model/tree-walk.ts";

const SCRIPT_OR_MANUAL = /\.(?:sh|bash|mk|md)$|^(?:make|just)file$/i;
/** Only a word in capitals is taken for a placeholder: `s/replicas/.../` edits a value that is meant. */
const SUBSTITUTION = /\bs([/|#@,~])(?<word>[A-Z][A-Z\d_-]{2,})\1/g;
const INSTRUCTION = /\b(?:[Rr]eplace|[Ss]ubstitute) (?:[a-z]+ ){0,3}[`"'*]*(?<word>[A-Z][A-Z\d_-]{2,})\b/g;

export interface ScriptedWord {
  readonly word: string;
  readonly script: string;
}

/** The words that sed replaces in the scripts of a file's folder and of those above, or that a manual there says to. */
export function scriptedWords(tree: Tree, file: string): ScriptedWord[] {
  return foldersAbove(tree, file)
    .flatMap((folder) => filesIn(tree, folder, SCRIPT_OR_MANUAL))
    .flatMap((script) => wordsIn(tree.text(script) ?? "").map((word) => ({ word, script })));
}

function wordsIn(text: string): string[] {
  return text
    .split(/(?<!\\\r?)\n/)
    .flatMap((line) => [...line.matchAll(/\bsed\b/.test(line) ? SUBSTITUTION : INSTRUCTION)])
    .flatMap(({ groups }) => groups?.word ?? []);
}
