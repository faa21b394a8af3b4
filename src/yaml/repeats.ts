import { isObject, type Json, type Path } from "../base/json.ts";
import { quoted } from "../base/text.ts";
import type { Dialect } from "./dialect.ts";
import type { Complaint, Flaw } from "./flaw.ts";
import type { Node } from "./tree.ts";

/** A key that its map already has. */
export interface Repeat {
  readonly name: string;
  readonly key: Node;
  readonly earlier: Node;
  readonly same: boolean;
}

interface Where {
  readonly dialect: Dialect;
  /** Of the map. */
  readonly path: Path;
}

type Words = Pick<Complaint, "outcome" | "severity" | "message" | "effect" | "help">;

/** kustomize writes an object's annotations anew, so a repeat among them does not fail the build. */
function isRewritten(path: Path): boolean {
  return path[0] === "metadata" && path[1] === "annotations" && path.length <= 3;
}

/** The value that a repeated key ends up with. kustomize looks a key up by its first place. */
export function survivorOf(earlier: Json, later: Json, name: string, { dialect, path }: Where): Json {
  if (dialect === "kubectl" || path.length === 0 || isRewritten(path)) return later;
  const isJoined = isRewritten([...path, name]) && isObject(later) && isObject(earlier ?? {});
  return isJoined ? { ...later, ...(isObject(earlier) ? earlier : {}) } : earlier;
}

export function repeatFlaws(repeats: readonly Repeat[], where: Where): Flaw[] {
  const starts = where.path.length === 0 ? objectStarts(repeats) : [];
  return (starts.length > 0 ? starts : repeats).map((repeat) => ({
    rule: "duplicate-key",
    at: repeat.key,
    path: [...where.path, repeat.name],
    related: { at: repeat.earlier, label: "first written here" },
    ...wordsFor(repeat, starts.length > 0, where),
  }));
}

function wordsFor({ name, same }: Repeat, startsObject: boolean, { dialect, path }: Where): Words {
  const message = startsObject
    ? "a second object starts here with no `---` before it"
    : `the key ${quoted(name)} is written twice`;
  const cure = same ? "remove one" : "merge the two, or remove one";
  const help = startsObject ? "add a line `---` between the objects" : cure;
  if (dialect === "kustomize") {
    if (!isRewritten([...path, name])) return { outcome: "rejected", message, help, effect: "kustomize fails" };
    const isHarmless = same || path.length === 1;
    const effect = `kustomize ${path.length === 1 ? "joins the two" : "keeps the last"}, and other tools may not`;
    return { outcome: "dropped", severity: isHarmless ? "warning" : undefined, message, help, effect };
  }
  const ofKey = same
    ? "both say the same, but kustomize and other strict parsers refuse the file"
    : "kubectl keeps the last and drops the earlier value, with no warning";
  const ofObject = "kubectl reads both as one object, where the last of each key wins: the first is never created";
  return { outcome: "dropped", message, help, effect: startsObject ? ofObject : ofKey };
}

/** Where each further object begins, when a document repeats both `kind` and `metadata`. */
function objectStarts(repeats: readonly Repeat[]): Repeat[] {
  const names = new Set(repeats.map(({ name }) => name));
  if (!names.has("kind") || !names.has("metadata")) return [];
  const opener = repeats.find(({ name }) => name === "apiVersion" || name === "kind")?.name;
  return repeats.filter(({ name }) => name === opener);
}
