import { child, isList, isObject, type Json, type Path } from "../../base/json.ts";
import { once } from "../../base/lazy.ts";
import type { ChartAnalysis, Outline, Reads, Use } from "../../charts/analysis-types.ts";
import { apiVersionOfTarget } from "../../charts/fields.ts";
import { startOfLine } from "../../yaml/lines.ts";
import { sketchOf } from "../../yaml/sketch.ts";
import type { Scene } from "../scene.ts";
import { type Guide, guideAt, guideWith, merged, schemaGuide } from "./guide.ts";
import { kindGuide } from "./kinds.ts";

const MOST_COMMENT_LINES = 12;
/** A value that is commented out, which may be a password. */
const COMMENTED_OUT = /^(?:- )?[\w./"'-]+:(?:\s|$)|^- /;

export interface ChartAtHand {
  readonly analysis: ChartAnalysis;
  /** Its `values.yaml`. */
  readonly text: string;
  /** A chart of the repository may have passwords among its defaults, so only its switches are shown. */
  readonly isPublished: boolean;
}

/** What a chart's schema, its defaults and their comments, and its templates say about its values. */
export function valuesGuide(scene: Scene, { analysis, text, isPublished }: ChartAtHand): Guide | undefined {
  const keys = once(() => {
    const { words } = sketchOf(text, { start: 0, end: text.length });
    return new Map(words.flatMap(({ part, path, start }) => (part === "key" ? [[path.join("\0"), start]] : [])));
  });

  function ofDefaults(value: Json | undefined, path: Path): Guide | undefined {
    if (value === undefined) return undefined;
    const isShown = typeof value === "boolean" || (isPublished && typeof value !== "object");
    const type = isList(value) ? "array" : typeof value;
    return {
      schema: { ...(value !== null && { type }), ...(isShown && { default: value }) },
      description: commentAbove(text, keys().get(path.join("\0"))),
      keys: () => Object.keys(isObject(value) ? value : {}),
      at: (step) => ofDefaults(child(value, step), [...path, step]),
    };
  }

  /** A value that a template passes on takes what the field that it lands in takes. */
  function ofUses(uses: readonly Use[], depth: number): Guide | undefined {
    if (uses.length === 0) return undefined;
    const to = uses.find(({ from, form }) => from.length === depth && form !== "text")?.to;
    const apiVersion = to && apiVersionOfTarget(to);
    const field = to && apiVersion ? guideAt(kindGuide(scene, { apiVersion, kind: to.kind }), to.path) : undefined;
    const deeper = (step: string | number): Use[] =>
      uses.filter(({ from }) => from[depth] === null || from[depth] === step);
    const beneath: Guide = { schema: {}, keys: () => [], at: (step) => ofUses(deeper(step), depth + 1) };
    return merged(field && { ...field, isRequired: false }, beneath);
  }

  function ofChart({ schema, defaults, subcharts, uses }: Outline, path: Path): Guide | undefined {
    const parts = subcharts.map(({ link, chart }) => [link.key, chart && ofChart(chart, [...path, link.key])] as const);
    const landing = guideAt(ofUses(uses, 0), path);
    return merged(schemaGuide(schema), ofDefaults(defaults, path), guideWith(Object.fromEntries(parts)), landing);
  }

  return merged(ofChart(analysis.chart, []), ofReads(analysis.reads));
}

function ofReads(reads: Reads | undefined): Guide | undefined {
  if (!reads) return undefined;
  const { keys = {}, each } = reads;
  return {
    schema: Object.keys(keys).length > 0 ? { type: "object" } : {},
    keys: () => Object.keys(keys),
    at: (step) => merged(ofReads(Object.hasOwn(keys, step) ? keys[step] : undefined), ofReads(each)),
  };
}

function commentAbove(text: string, offset: number | undefined): string | undefined {
  if (offset === undefined) return undefined;
  const start = startOfLine(text, offset);
  const above = text
    .slice(Math.max(0, start - 2000), start)
    .split(/\r?\n/)
    .slice(-MOST_COMMENT_LINES - 1, -1);
  const comments = above.slice(above.findLastIndex((line) => !/^\s*#/.test(line)) + 1);
  const lines = comments.map((line) => line.replace(/^\s*#+\s*(?:--\s*|@param \S+\s*)?/, "").trimEnd());
  return lines.filter((line) => line && !COMMENTED_OUT.test(line) && line[0] !== "@").join(" ") || undefined;
}
