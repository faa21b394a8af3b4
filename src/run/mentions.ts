import { NEVER } from "../base/memo.ts";
import type { Tree } from "../model/tree.ts";

/** Numbers, versions and digests. */
const VERSION = /(?<![\w.-])(?:v?\d[\w.-]*|[\da-f]{40,})/g;

/** Whether a file may have a name as a word. Most commits only raise a version, and whoever has asked then still holds. */
export function openMentions(tree: Tree): (file: string, name: string) => boolean {
  const wordsOf = tree.memo.define("words", (file) => (tree.text(file) ?? "").replace(VERSION, ""), NEVER);
  return (file, name) => (name.search(VERSION) < 0 ? wordsOf(file) : (tree.text(file) ?? "")).includes(name);
}
