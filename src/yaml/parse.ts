import { type Event, type ParserOptions, parseEvents, YAMLException } from "js-yaml";
import type { Dialect } from "./dialect.ts";
import { type Flaw, invalid, lost, MAX_DEPTH, MAX_NODES, Unreadable } from "./flaw.ts";
import { columnOf, restOfLine, skipBlank, startOfLine } from "./lines.ts";
import { checkCharacters, checkTree } from "./stricter.ts";
import { explainSyntaxError } from "./syntax-errors.ts";
import { buildTree, type Node } from "./tree.ts";

interface Parsed {
  /** Undefined for an empty document. */
  readonly root: Node | undefined;
  /** Text after the end of the document, which kubectl never looks at. */
  readonly ignored?: Flaw;
}

/** The options that scripts/js-yaml-patch.mjs adds. `events` is filled in even when parsing fails. */
export interface PatchedOptions extends ParserOptions {
  readonly events: Event[];
  readonly maxEvents: number;
}

const DOCUMENT_END = /(?<![^\r\n])(?:\.\.\.|---|%YAML|%TAG)(?![^ \t\r\n])/;
/** YAML 1.1 breaks a line at each of these. */
const UNICODE_BREAKS = /[\x85\u2028\u2029]/g;

/** One document as kubectl's or kustomize's parser takes it. Throws `Unreadable`. */
export function parseDocument(
  text: string,
  { json, opened }: { json: boolean; opened?: boolean },
  dialect: Dialect = "kubectl",
): Parsed {
  const marker = json ? -1 : text.search(DOCUMENT_END);
  const body = marker < 0 ? text : text.slice(0, marker);
  if (!json) checkCharacters(body);
  const first = skipBlank(body, 0);
  if (text[first] === "%") {
    const help = "remove the line: kubectl cuts the file at `---` first, which leaves a directive with no document";
    throw new Unreadable(invalid(restOfLine(text, first), "kubectl does not take `%` directives", help));
  }
  if (marker >= 0 && first === body.length && !opened) {
    throw new Unreadable(invalid(restOfLine(text, marker), "there is no document here to end", "remove the line"));
  }
  // kubectl ends every line, the last too, which shows in a block scalar.
  const written = body.endsWith("\n") ? body : `${body}\n`;
  const source = json ? written : written.replace(UNICODE_BREAKS, "\n");
  const parsed = parseSource(source, written);
  if (dialect === "kustomize" && written !== body && parsed.root) unendLastLine(parsed.root, source);
  if (!json) checkTree(source, parsed.root, parsed.ignored?.at.start ?? source.length, dialect);
  return marker < 0 || parsed.ignored ? parsed : { root: parsed.root, ignored: afterMarker(text, marker) };
}

/** kustomize adds no line break to a file that lacks its last, so a block scalar there ends without one. */
function unendLastLine(root: Node, source: string): void {
  let last: Node | undefined = root;
  while (last?.kind === "map" || last?.kind === "list") last = last.children.at(-1);
  if (last?.kind !== "scalar" || last.style !== "block" || last.end < source.length - 1) return;
  if (source.slice(startOfLine(source, source.length - 1)).trim() !== "") last.text = last.text.replace(/\n$/, "");
}

function parseSource(source: string, written: string): Parsed {
  // js-yaml counts a key and a scalar as levels too.
  const options: PatchedOptions = { maxDepth: MAX_DEPTH + 4, maxEvents: MAX_NODES, events: [] };
  try {
    return { root: buildTree(source, parseEvents(source, options)) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const position = error.mark?.position ?? 0;
    const root = error.reason.includes("exceeded") ? undefined : buildTree(source, options.events);
    if (root && error.reason.startsWith("end of the stream") && isComplete(source, root, position)) {
      const message = "kubectl ignores everything from here to the next `---`, since the object above has ended";
      const help = "line this up with the object's first key, or put `---` above it if it is another object";
      return { root, ignored: lost(restOfLine(source, position), message, help) };
    }
    const flaw = explainSyntaxError({ source, reason: error.reason, position, root });
    throw new Unreadable(unicodeBreakBefore(written, flaw.at.start) ?? flaw);
  }
}

function unicodeBreakBefore(written: string, position: number): Flaw | undefined {
  const lineStart = startOfLine(written, position);
  const index = written.slice(lineStart, position).search(UNICODE_BREAKS);
  if (index < 0) return undefined;
  const at = { start: lineStart + index, end: lineStart + index + 1 };
  return invalid(at, "kubectl ends the line at this invisible Unicode separator", "remove it");
}

/** kubectl stops reading once the root has closed: by its bracket, or by a line that is indented less than it. */
function isComplete(source: string, root: Node, position: number): boolean {
  if (root.kind !== "map") return false;
  return root.flow || columnOf(source, position) < columnOf(source, root.start);
}

function afterMarker(text: string, marker: number): Flaw | undefined {
  let at = text[marker] === "%" ? marker : skipBlank(text, marker + 3);
  while (text[at] === "%" || text.startsWith("...", at)) at = skipBlank(text, restOfLine(text, at).end);
  if (at === text.length) return undefined;
  const line = restOfLine(text, at);
  if (text[marker] === "-") {
    const message = "kubectl ignores everything from here on, since the `---` above follows a bare carriage return";
    return lost(line, message, "save the file with LF line ends");
  }
  const flaw = lost(line, "kubectl ignores everything between `...` and the next `---`", "replace `...` with `---`");
  return { ...flaw, related: { at: { start: marker, end: marker + 3 }, label: "the document ends here" } };
}
