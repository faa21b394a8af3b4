import type * as lsp from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { type Json, type Path, startsWithPath } from "../base/json.ts";
import { printable } from "../output/text.ts";
import { columnOf, newlineOf, type Range, startOfLine } from "../yaml/lines.ts";
import { readEntries } from "../yaml/read.ts";
import type { Client } from "./client.ts";
import { dotted, keysAt } from "./cursor.ts";
import { type Guide, guideAt } from "./guides/guide.ts";
import { type Guidance, guidanceFor, stepsOf } from "./guides/index.ts";
import { knownKinds } from "./guides/kinds.ts";
import { markup, typeOf } from "./hover.ts";
import { fromNames } from "./navigation.ts";
import type { Scene } from "./scene.ts";

const ITEM_KINDS = { key: 10, choice: 20, kind: 7, name: 18, file: 17, folder: 19, variable: 6 } as const;
const SNIPPET = 2;
const ADJUST_INDENTATION = 2;
/** The server writes these. */
const NOT_FOR_AUTHORS =
  /^(?:status|metadata\.(?:uid|resourceVersion|generation|selfLink|managedFields|ownerReferences|(?:creation|deletion)\w+))$/;

interface Suggestion {
  readonly label: string;
  readonly sort: keyof typeof ITEM_KINDS;
  readonly text: string;
  /** What the typed word is matched against. Default: the label. */
  readonly filter?: string;
  /** A lower one comes first. */
  readonly rank?: number;
  readonly detail?: string;
  readonly description?: string;
  readonly range?: Range;
  /** The start of the key's value, on a new line. Its indentation counts from that of this line. */
  readonly nextLine?: string;
  /** A line to put before the cursor's. */
  readonly lineBefore?: string;
}

export function completionsAt(scene: Scene, document: TextDocument, client: Client): lsp.CompletionItem[] {
  const { cursor, text } = scene;
  const rangeOf = ({ start, end }: Range): lsp.Range => ({
    start: document.positionAt(start),
    end: document.positionAt(end),
  });
  const lineStart = startOfLine(text, cursor.start);
  const distinct = new Map(suggestionsAt(scene).map((one) => [`${one.label} ${one.lineBefore}`, one]));
  return Array.from(distinct.values(), (one, index): lsp.CompletionItem => {
    const isSnippet = client.takesSnippets && one.nextLine !== undefined;
    const newText = isSnippet ? `${one.text.replace(/[$\\}]/g, "\\$&")}\n${one.nextLine}$0` : one.text;
    const goesOn = one.sort === "key" && newText !== one.label;
    return {
      label: printable(one.label),
      filterText: one.filter,
      kind: ITEM_KINDS[one.sort],
      detail: one.detail && printable(one.detail),
      documentation: one.description ? markup([{ prose: one.description }], client.documentsInMarkdown) : undefined,
      sortText: `${one.rank ?? 1}${String(index).padStart(5, "0")}`,
      textEdit: { range: rangeOf(one.range ?? cursor), newText },
      ...(isSnippet && { insertTextFormat: SNIPPET, insertTextMode: ADJUST_INDENTATION }),
      ...(one.lineBefore && {
        additionalTextEdits: [{ range: rangeOf({ start: lineStart, end: lineStart }), newText: one.lineBefore }],
      }),
      ...(goesOn && client.suggestCommand && { command: { title: "Suggest", command: client.suggestCommand } }),
    };
  });
}

function suggestionsAt(scene: Scene): Suggestion[] {
  const { cursor } = scene;
  const guidance = guidanceFor(scene);
  const { root, path } = guidance;
  if (cursor.form === "block") return namesAt(scene, undefined).filter(({ range }) => range);
  if (cursor.part === "value") {
    const guide = guideAt(root, path);
    const isItem = typeof path.at(-1) === "number" && !cursor.inFlow && !cursor.form;
    const keys = isItem ? keysOf(scene, guide, cursor.path) : [];
    return keys.length > 0 ? keys : valuesAt(scene, guidance, guide);
  }
  const [holder, place] = [guideAt(root, path.slice(0, -1)), cursor.path.slice(0, -1)];
  if (holder?.schema.type !== "array" || cursor.form !== "bare" || cursor.inFlow) return keysOf(scene, holder, place);
  return itemsAt(scene, guidance, holder.at(0));
}

/** In a list, before any dash. An editor starts a new line under the last dash, so that item may be meant to go on. */
function itemsAt(scene: Scene, guidance: Guidance, guide: Guide | undefined): Suggestion[] {
  const { cursor, text } = scene;
  const list = cursor.path.slice(0, -1);
  const last = cursor.words.findLast(({ start, path }) => start < cursor.start && startsWithPath(path, list));
  const index = last?.path[list.length];
  const next = [...list, cursor.words.length];
  const keys = keysOf(scene, guide, next, 2);
  const item = { ...scene, cursor: { ...cursor, part: "value", path: next } } as const;
  if (keys.length === 0) return valuesAt(item, guidance, guide).map((one) => ({ ...one, text: `- ${one.text}` }));
  const more = typeof index === "number" ? keysOf(scene, guide, [...list, index], 2) : [];
  const firstKey = cursor.words.find(({ path }) => startsWithPath(path, [...list, index ?? 0]));
  const indent = " ".repeat(Math.max(0, columnOf(text, firstKey?.start ?? 0) - columnOf(text, cursor.start)));
  return [
    ...more.map((one) => ({ ...one, text: indent + one.text })),
    ...keys.map((one) => ({
      ...one,
      label: `- ${one.label}`,
      filter: one.label,
      text: `- ${one.text}`,
      rank: 3 + (one.rank ?? 0),
    })),
  ];
}

function keysOf({ cursor, text }: Scene, holder: Guide | undefined, place: Path, dash = 0): Suggestion[] {
  const present = new Set(keysAt(cursor, place));
  const needsColon = cursor.part === "value" || cursor.form === "bare";
  const indent = /^ */.exec(text.slice(startOfLine(text, cursor.start), cursor.start))?.[0].length ?? 0;
  const deeper = " ".repeat(columnOf(text, cursor.start) - indent + dash + 2);
  const hasBody = cursor.words.some(
    ({ path }) => path.length > cursor.path.length && startsWithPath(path, cursor.path),
  );
  return (holder?.keys() ?? []).flatMap((key): Suggestion[] => {
    const guide = present.has(key) ? undefined : holder?.at(key);
    if (!guide) return [];
    const { type } = guide.schema;
    const opens = needsColon && !cursor.inFlow && (type === "object" || type === "array");
    const written = cursor.form === "quoted" ? key : asScalar(key);
    return [
      {
        label: key,
        sort: "key",
        text: needsColon ? `${written}:${opens ? "" : " "}` : written,
        rank: guide.isRequired ? 0 : NOT_FOR_AUTHORS.test(dotted([...place, key])) ? 2 : 1,
        detail: [typeOf(guide), guide.isRequired && "required"].filter(Boolean).join(", "),
        description: guide.description,
        nextLine: opens && (cursor.part === "value" || !hasBody) ? deeper + (type === "array" ? "- " : "") : undefined,
      },
    ];
  });
}

function valuesAt(scene: Scene, { kind, path, patched }: Guidance, guide: Guide | undefined): Suggestion[] {
  const { cursor, text } = scene;
  const place = dotted(path);
  if (kind && place === "apiVersion") {
    const ofKind = knownKinds(scene, (known) => known.kind === kind.kind);
    const known = ofKind.length > 0 ? ofKind : knownKinds(scene, () => true);
    return known.map(({ apiVersion }) => ({ label: apiVersion, text: apiVersion, sort: "kind" }));
  }
  if (kind && place === "kind") {
    const known = knownKinds(scene, ({ apiVersion }) => !kind.apiVersion || apiVersion === kind.apiVersion);
    const isAlone =
      !keysAt(cursor, []).includes("apiVersion") && cursor.path.length === 1 && !cursor.inFlow && !cursor.outer;
    const newline = newlineOf(text);
    return known.map(({ kind: label, apiVersion }) => {
      const lineBefore = isAlone ? `apiVersion: ${apiVersion}${newline}` : undefined;
      return { label, text: label, sort: "kind", detail: apiVersion, lineBefore };
    });
  }
  if (patched && /^\*\.(?:path|from)$/.test(place)) {
    const typed = cursor.text.lastIndexOf("/");
    const holder = guideAt(patched, stepsOf(cursor.text.slice(0, Math.max(typed, 0))));
    const range = { start: cursor.start + typed + 1, end: cursor.end };
    return (holder?.keys() ?? []).map((key) => ({
      label: key,
      text: typed < 0 ? `/${key}` : key,
      sort: "choice",
      range,
    }));
  }
  const choices = guide?.choices?.length ? guide.choices : guide?.schema.type === "boolean" ? [true, false] : [];
  if (choices.length === 0 || cursor.text.includes("${")) return namesAt(scene, guide);
  return choices.flatMap((choice): Suggestion[] => {
    if (typeof choice === "object") return [];
    const label = String(choice) || '""';
    return [{ label, text: cursor.form === "quoted" ? String(choice) : asScalar(choice), sort: "choice" }];
  });
}

function namesAt(scene: Scene, guide: Guide | undefined): Suggestion[] {
  const { cursor } = scene;
  const isNumber = guide?.schema.type === "integer";
  const standIn = (cursor.form === "bare" ? "- " : "") + (isNumber ? "1" : "x");
  const offers = fromNames(scene, (names) => names.offers(scene, standIn));
  return offers.flatMap(({ name, detail, range, sort, closer = "" }) => {
    const isDigits = /^\d+$/.test(name);
    if (isNumber && !isDigits && !sort) return [];
    const isAsItIs = sort || cursor.form === "quoted" || (isDigits && guide?.schema.type !== "string");
    return { label: name, text: (isAsItIs ? name : asScalar(name)) + closer, sort: sort ?? "name", detail, range };
  });
}

/** Quoted where it would be read as something else, as `on` or `1.10` would. */
function asScalar(value: Json): string {
  if (typeof value !== "string") return String(value);
  const [entry] = /^[a-zA-Z][\w./-]{5,}$/.test(value) ? [{ value: [value] }] : readEntries(`- ${value}`);
  return Array.isArray(entry?.value) && entry.value[0] === value ? value : JSON.stringify(value);
}
