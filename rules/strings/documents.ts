import {
  Field,
  type Finding,
  type Json,
  Lines,
  type Location,
  type ObjectContext,
  once,
  placesInEmbedded,
  type Range,
  readEmbeddedYaml,
  stringAt,
  within,
} from "../../src/api/index.ts";
import { embeddedFilesOf } from "./embedded-files.ts";
import { FILLERS } from "./file-syntax.ts";
import { fillPlaceholders } from "./placeholders.ts";

/** Values to check, with the way to report on them. */
export interface Document {
  readonly root: Field<Json>;
  readonly report: (finding: Finding) => void;
}

/**
 * The object, and each YAML text inside it that has the `sign` of what a rule looks for. A Secret's texts are left
 * out, since findings quote what they are about.
 */
export function documentsOf(object: Field<Json>, { header, report }: ObjectContext, sign: string): Document[] {
  if (header.groupKind === "Secret") return [];
  const files = embeddedFilesOf(object, header).filter(
    ({ language, text }) => language === "YAML" && text.includes(sign),
  );
  return [{ root: object, report }, ...files.flatMap(({ field, text }) => open(field, text, report) ?? [])];
}

function open(field: Field<Json>, written: string, report: Document["report"]): Document | undefined {
  let text = written;
  let { value } = readEmbeddedYaml(text);
  if (value === undefined) {
    // A placeholder straight after a block's `|` brings the lines of that block.
    text = fillPlaceholders(written, FILLERS.YAML).text.replace(/(?<=: [|>][-+]?)\$+/g, (fill) =>
      " ".repeat(fill.length),
    );
    value = readEmbeddedYaml(text).value;
  }
  if (value === undefined) return undefined;
  const places = once(() => placesInEmbedded(text));
  const outward = ({ path, part, inside }: Location): Location => {
    const range = places()(path, part);
    const inner = inside && stringAt(value, ...path);
    return within(field, inside && inner ? narrowed(text, range, inner, Lines.of(inner).offsetOf(inside)) : range);
  };
  return {
    root: Field.root(value, field.location.object),
    report: (finding) => report({ ...finding, at: outward(finding.at), related: undefined, fix: undefined }),
  };
}

/** Where an offset into a scalar's value is written. Folding and indentation change nothing but its white space. */
function narrowed(text: string, { start }: Range, value: string, offset: number): Range {
  const opening = /[|>].*\n|["']?/y;
  opening.lastIndex = start;
  opening.test(text);
  const visible = /\S/g;
  visible.lastIndex = opening.lastIndex;
  let at = start;
  for (let left = value.slice(0, offset).replace(/\s/g, "").length; left >= 0; left--) {
    const next = visible.exec(text);
    if (!next) break;
    at = next.index;
  }
  return { start: at, end: at + 1 };
}
