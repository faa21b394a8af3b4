import type { Dialect } from "./dialect.ts";
import { invalid, Unreadable } from "./flaw.ts";
import { columnOf, type Range, startOfLine } from "./lines.ts";
import { COMMENT_FLAW, TAB_FLAW } from "./syntax-errors.ts";
import { type CollectionNode, type Node, type ScalarNode, visit } from "./tree.ts";

// kubectl's parser follows YAML 1.1, and refuses some of what js-yaml takes under 1.2.

const FORBIDDEN_CHARACTER = /[^\t\n\r -~\x85\xA0-\uFFFD]/;
const LONGEST_KEY = 1024;

function refuse(start: number, message: string, help: string): never {
  throw new Unreadable(invalid({ start, end: start + 1 }, message, help));
}

export function checkCharacters(source: string): void {
  const mark = source.indexOf("\n\uFEFF---");
  if (mark >= 0)
    refuse(mark + 1, "a byte order mark hides this `---` from kubectl", "remove the invisible character before it");
  const at = source.search(FORBIDDEN_CHARACTER);
  if (at < 0) return;
  const code = source.charCodeAt(at).toString(16).toUpperCase().padStart(4, "0");
  refuse(at, `YAML does not allow the control character U+${code}`, "remove it, or escape it inside double quotes");
}

/** Checks the text up to `end`. */
export function checkTree(source: string, root: Node | undefined, end: number, dialect: Dialect): void {
  const tabs = source.includes("\t");
  let gap: Gap = { start: 0 };
  const closeGap = (at: number): void => {
    if (tabs && at > gap.start) checkTabs(source, gap, at, dialect);
  };
  const check = (node: Node, parent?: CollectionNode): void => {
    if (node.anchor !== undefined || node.kind === "alias") checkAnchor(source, node);
    if (node.kind === "map") checkKeys(source, node);
    if (node.kind === "map" && !node.flow) checkOwnLine(source, node);
    if (node.kind === "scalar") checkScalar(source, node, parent?.flow ?? false);
    if (parent?.flow || node.start === node.end) return;
    if ((node.kind === "map" || node.kind === "list") && !node.flow) return;
    closeGap(node.start);
    const plain = node.kind === "scalar" && node.style === "plain" && parent;
    gap = { start: node.end, plainIn: plain ? parent : undefined };
  };
  if (root) visit(root, check);
  closeGap(end);
}

/** What lies between two values that are not inside brackets. */
interface Gap {
  readonly start: number;
  /** The collection that holds the plain scalar just before the gap. */
  readonly plainIn?: CollectionNode;
}

/** A tab may not come where a key could: at the start of a line, or after `-`. That holds on blank lines too. */
function checkTabs(source: string, { start, plainIn }: Gap, end: number, dialect: Dialect): void {
  const text = source.slice(start, end);
  if (!text.includes("\t")) return;
  const startsLine = start === 0 || source[start - 1] === "\n";
  const pattern = startsLine ? /(?:^|[\r\n])([-?: ]*)\t/g : /[\r\n]([-?: ]*)\t/g;
  const blanks = text.search(/[^ \t\r\n]|$/);
  for (const match of text.matchAll(pattern)) {
    const at = match.index + match[0].length - 1;
    // A plain scalar swallows the blanks that follow it, so long as they are indented enough to continue it.
    const swallowed = plainIn && at < blanks && (match[1]?.length ?? 0) > columnOf(source, plainIn.start);
    if (!swallowed && !(dialect === "kustomize" && isAmongComments(text, at)))
      refuse(start + at, TAB_FLAW.message, TAB_FLAW.help);
  }
}

/** kustomize reads comment lines that follow each other in one go, blanks and all. */
function isAmongComments(gap: string, at: number): boolean {
  const above = gap.slice(0, at).trimEnd();
  return above.slice(startOfLine(above, above.length)).trimStart().startsWith("#") && /^\s*#/.test(gap.slice(at));
}

function checkAnchor(source: string, node: Node): void {
  const written = `&${node.anchor}`;
  const end = node.kind === "alias" ? node.end : source.lastIndexOf(written, node.start) + written.length;
  if (/[\s?:,\]}%@`]/.test(source.charAt(end))) return;
  refuse(
    end,
    "an anchor's name may hold only letters, digits, `-` and `_`",
    "rename it, or quote the value if it is text",
  );
}

function checkKeys(source: string, { children }: CollectionNode): void {
  for (let index = 0; index < children.length; index += 2) {
    const key = children[index];
    if (key?.kind !== "scalar" || key.start === key.end) continue;
    COLON.lastIndex = key.end;
    if (!COLON.test(source)) continue;
    const written = source.slice(key.start, COLON.lastIndex - 1);
    const long = written.length > LONGEST_KEY && Array.from(written).length > LONGEST_KEY;
    if (!(long || written.includes("\n")) || isExplicitKey(source, key)) continue;
    if (long) refuse(key.start, `a key may be at most ${LONGEST_KEY} characters long`, "shorten it");
    if (/^\/[/*]/.test(written)) refuse(key.start, COMMENT_FLAW.message, COMMENT_FLAW.help);
    refuse(key.start, "a key and its `:` must be on one line", "join the lines, or add the missing comma");
  }
}

/** js-yaml takes `a: &x b: c` for a nested map. */
function checkOwnLine(source: string, map: CollectionNode): void {
  if (!/[&!]/.test(source.charAt(map.start))) return;
  if (/^[-?: \uFEFF]*$/.test(source.slice(startOfLine(source, map.start), map.start))) return;
  refuse(map.start, "a map cannot start on its key's line", "move it to the next line, or put the value in quotes");
}

const COLON = /[ \t\r\n]*:/y;

/** Written as `? key`. */
export function isExplicitKey(source: string, key: Range): boolean {
  return /\?\s+(?:[&!]\S*\s+)*$/.test(source.slice(Math.max(0, key.start - 200), key.start));
}

function checkScalar(source: string, node: ScalarNode, inFlow: boolean): void {
  if (node.style === "double") checkEscapes(source, node);
  if (node.style === "block") checkFirstLine(source, node);
  if (node.style !== "plain" || !inFlow) return;
  const at = source.slice(node.start, node.end).search(/^:|\?/);
  if (at < 0) return;
  const character = source.charAt(node.start + at);
  refuse(node.start + at, `inside brackets, kubectl takes this \`${character}\` for syntax`, "put the value in quotes");
}

/** Until a block scalar's indentation is known, a tab counts as part of it. */
function checkFirstLine(source: string, node: ScalarNode): void {
  const start = /^[|>][-+]?(?![-+\d])[^\r\n]*[\r\n][ \r\n]*\t/.exec(source.slice(node.start, node.end))?.[0];
  if (start) refuse(node.start + start.length - 1, TAB_FLAW.message, TAB_FLAW.help);
}

function checkEscapes(source: string, node: ScalarNode): void {
  const written = source.slice(node.start, node.end);
  if (!written.includes("\\")) return;
  for (const { 1: refused, index } of written.matchAll(/\\(?:(\/|(?:u|U0000)[dD][89a-fA-F])|[^])/g)) {
    const at = node.start + index;
    if (refused === "/") refuse(at, "kubectl takes the escape `\\/` only in JSON", "write `/`");
    if (refused) refuse(at, "kubectl takes a surrogate escape only in JSON", "write the character itself");
  }
}
