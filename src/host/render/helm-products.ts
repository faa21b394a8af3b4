import { type Json, type Path, valueAt } from "../../base/json.ts";
import { memoised } from "../../base/lazy.ts";
import { headerOf } from "../../model/object.ts";
import { countUpTo } from "../../yaml/lines.ts";
import { readEntries } from "../../yaml/read.ts";
import type { Product, Trace } from "./build.ts";
import { type Template, templateNamed } from "./chart-files.ts";
import { sourceAmong } from "./kustomize-trace.ts";
import type { Release } from "./releases.ts";
import type { Sources } from "./sources.ts";
import { lineOf, outlineOf } from "./template-lines.ts";

const SOURCE = /^---\r?\n# Source: (.*)/gm;
const TOP = { line: 1, column: 1, endLine: 1, endColumn: 1 };

/** Cuts Helm's output into documents. A file in `crds/` is named once, however many it holds. */
export function productsOf(
  text: string,
  { chart, values }: Release,
  files: readonly string[],
  sources: Sources,
): Product[] {
  const { tree } = sources;
  const headings = [...text.matchAll(SOURCE)];
  const starts = headings.map(({ index }) => index);
  const templateOf = memoised((name: string) => templateNamed(name, chart, tree));
  const outline = memoised((file: string) => outlineOf(tree.text(file) ?? ""));
  const settings = [...values.toReversed(), `${chart}/values.yaml`];
  const isAskedFor = memoised((apiVersion: string) =>
    files.some((file) => file.includes("/templates/") && tree.text(file)?.includes(`APIVersions.Has "${apiVersion}"`)),
  );
  const counts = new Map<string, number>();

  function trace(name: string, object: Json | undefined, path: Path, part?: "key" | "value"): Trace {
    const { file, dependency }: Template = templateOf(name);
    const header = headerOf(object);
    const subject = { kind: header.kind, path };
    const valuePlace = (named: readonly Path[] = []): Trace["value"] => {
      const [setting] = [...named, path].flatMap((at) => sources.settingOf(settings, at, valueAt(object, path)) ?? []);
      return setting && sources.place({ ...setting, part }, subject);
    };
    if (dependency !== undefined) {
      const at = { object: { file, document: 0 }, path: ["dependencies", dependency, "name"] };
      return { place: sources.place(at, { kind: "Chart", path: [] }), exact: false, value: valuePlace(), packed: name };
    }
    const isPlain = isEarly(name) || !tree.text(file)?.includes("{{");
    const written = isPlain ? sourceAmong(sources.documentsOf(file), header) : undefined;
    if (written) return { place: sources.place({ object: written.id, path, part }, subject), exact: true };

    const found = lineOf(outline(file), path, part, (at) => {
      const scalar = valueAt(object, at);
      return scalar === undefined || typeof scalar === "object" ? undefined : String(scalar);
    });
    const place = sources.placeSpan(file, found?.span ?? TOP, subject);
    return { place, exact: found?.exact ?? false, value: found?.literal ? undefined : valuePlace(found?.settings) };
  }

  return Array.from(readEntries(text), (entry): Product => {
    const name = headings[countUpTo(starts, entry.start) - 1]?.[1] ?? "";
    const ofKind = `${chart} ${name} ${headerOf(entry.value).kind}`;
    counts.set(ofKind, (counts.get(ofKind) ?? 0) + 1);
    return {
      text,
      entry,
      value: entry.value,
      source: templateOf(name).file,
      identity: `${ofKind} ${counts.get(ofKind)}`,
      isEarly: isEarly(name),
      asksForApi: () => isAskedFor(headerOf(entry.value).apiVersion),
      trace: (path, part) => trace(name, entry.value, path, part),
    };
  });
}

function isEarly(name: string): boolean {
  return /^(?:[^/]+\/(?:charts\/[^/]+\/)*)?crds\//.test(name) && !name.startsWith("crds/templates/");
}
