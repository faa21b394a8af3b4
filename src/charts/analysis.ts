import { digest, digestOf } from "../base/digest.ts";
import { isObject, type Json, listAt, setKey, stringify, valueAt } from "../base/json.ts";
import type { ChartFiles } from "../model/chart.ts";
import type { ChartAnalysis, Outline, Reads, Use } from "./analysis-types.ts";
import { type Chart, loadChart, textOf } from "./chart.ts";
import { TooMuchWork } from "./flow/heap.ts";
import { childOf } from "./flow/inputs.ts";
import { Interpreter } from "./flow/interpreter.ts";
import { noteUses } from "./flow/layout.ts";
import { type Library, libraryOf, type Placed, placesOf } from "./flow/library.ts";
import { guardOf, type Input, isContext, only } from "./flow/terms.ts";
import { ConditionTable, Uses } from "./flow/uses.ts";
import { readSchema } from "./schema-dialects.ts";

/** Raised whenever the same chart would get another analysis, so that stored ones are worked out again. */
export const ANALYSIS_VERSION = 8;

const OPEN: Reads = { isOpen: true };

function readsOf(inputs: readonly Input[]): Reads {
  if (inputs.some(({ isOpen }) => isOpen)) return OPEN;
  const children = inputs.flatMap((input) => [...input.children]);
  const keys: Record<string, Reads> = {};
  for (const name of new Set(children.map(([step]) => step)))
    if (typeof name === "string")
      setKey(keys, name, readsOf(inputs.flatMap((input) => input.children.get(name) ?? [])));
  const unnamed = children.flatMap(([step, input]) => (typeof step === "string" ? [] : input));
  return {
    keys: children.length > unnamed.length ? keys : undefined,
    each: unnamed.length > 0 ? readsOf(unnamed) : undefined,
    isTested: inputs.some(({ isTested }) => isTested) || undefined,
  };
}

/** Without a key that the schema requires, Helm refuses the release, so such a key has its effect. */
function noteRequired(input: Input, schema: Json | undefined): void {
  for (const key of listAt(schema, "required")) {
    if (typeof key === "string") childOf(input, key);
  }
  const properties = valueAt(schema, ["properties"]);
  for (const [key, inner] of Object.entries(isObject(properties) ? properties : {})) {
    const read = input.children.get(key);
    if (read) noteRequired(read, inner);
  }
}

/** What Helm itself reads, to tell which subcharts are on and what they hand up. */
function noteLinks(interpreter: Interpreter, { chart, keys }: Placed): void {
  for (const { link, chart: subchart } of chart.subcharts) {
    for (const condition of link.conditions) interpreter.valuesAt([...keys, ...condition]);
    for (const tag of link.tags) for (const top of [[], keys]) interpreter.valuesAt([...top, "tags", tag]);
    for (const { from } of link.imports)
      interpreter.heap.open(only(interpreter.valuesAt([...keys, link.key, ...from])));
    if (subchart) continue;
    for (const key of [link.key, "global", "tags"]) interpreter.heap.open(only(interpreter.valuesAt([...keys, key])));
  }
}

function includableReads(library: Library, places: readonly Placed[], called: ReadonlySet<string>): Reads {
  const interpreter = new Interpreter(library, places, called);
  const files = new Set(library.rendered.map(({ name }) => name));
  for (const [name, bodies] of library.definitions) {
    if (called.has(name) || files.has(name)) continue;
    for (const owner of places.filter(({ chart }) => !chart.isLibrary))
      for (const nodes of bodies) interpreter.heap.open(interpreter.render({ name, nodes, owner }), isContext);
  }
  interpreter.heap.settle();
  return readsOf([interpreter.heap.root]);
}

/** The costly part of an analysis. It is plain JSON, and neither holds the chart's defaults nor rests on them. */
export type Flow = Omit<ChartAnalysis, "chart" | "version"> & {
  readonly uses?: Readonly<Record<string, readonly Use[]>>;
};

/** Lets a caller keep a flow under a key that stands for all that it rests on. */
export type Keep = (key: () => string, compute: () => Flow) => Flow;

function follow(library: Library, places: readonly Placed[], schemas: ReadonlyMap<Chart, Json | undefined>): Flow {
  const interpreter = new Interpreter(library, places);
  const { heap } = interpreter;
  const table = new ConditionTable();
  const uses = new Map(places.map((place) => [place, new Uses(heap, table)]));
  for (const file of library.rendered) {
    const sink = uses.get(file.owner) ?? new Uses(heap, table);
    interpreter.onUse = (value, form, guards) => {
      for (const input of value.terms)
        if (input.type === "input") sink.note({ input, form, guards: [...guards, guardOf(value)] });
    };
    const output = interpreter.render(file);
    heap.open(output);
    if (!file.name.endsWith("NOTES.txt")) noteUses(sink, output);
  }
  for (const place of places) {
    noteLinks(interpreter, place);
    noteRequired(interpreter.valuesAt(place.keys), schemas.get(place.chart));
  }
  heap.settle();
  return {
    reads: readsOf([heap.root]),
    includable: interpreter.hasTpl
      ? (within(() => includableReads(library, places, interpreter.called)) ?? OPEN)
      : undefined,
    conditions: table.conditions,
    uses: Object.fromEntries([...uses].map(([{ folder }, sink]) => [folder, sink.list()])),
  };
}

/** Nothing when the work is past its limit, or nested too deep for the stack. */
function within<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof TooMuchWork || error instanceof RangeError) return undefined;
    throw error;
  }
}

function flowOf(places: readonly Placed[], schemas: ReadonlyMap<Chart, Json | undefined>): Flow {
  const library = libraryOf(places);
  const { problem = "its templates take too much work to follow" } = library;
  return (
    (library.problem ? undefined : within(() => follow(library, places, schemas))) ?? {
      reads: OPEN,
      conditions: [],
      problem,
    }
  );
}

function keyOf(files: ChartFiles): string {
  const isValues = (name: string): boolean => /^(?:charts\/[^/]+\/)*(?:ci\/.*|values[^/]*\.ya?ml)$/.test(name);
  return digest([...files].map(([name, bytes]) => (isValues(name) ? name : `${name} ${digestOf(bytes)}`)).join("\n"));
}

/** What a chart does with its values. It depends on nothing but the chart's files. */
export function analyseChart(files: ChartFiles, keep: Keep = (_, compute) => compute()): ChartAnalysis {
  const top = loadChart(files);
  const places = placesOf(top);

  const schemas = new Map(places.map(({ chart }) => [chart, readSchema(textOf(chart.files, "values.schema.json"))]));
  const { uses, ...flow } = keep(
    () => keyOf(files),
    () => flowOf(places, schemas),
  );
  const folders = new Set(places.map(({ folder }) => folder));
  const outline = (chart: Chart, folder: string): Outline => ({
    name: chart.name,
    defaults: chart.defaults,
    schema: schemas.get(chart),
    uses: uses?.[folder] ?? [],
    subcharts: chart.subcharts.map(({ link, chart: inner }) => {
      const below = `${folder}/charts/${link.key}`;
      return { link, chart: inner && folders.has(below) ? outline(inner, below) : undefined };
    }),
  });
  return JSON.parse(stringify({ chart: outline(top, top.name), version: top.version, ...flow }));
}
