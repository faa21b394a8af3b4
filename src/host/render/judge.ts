import { grouped } from "../../base/indexing.ts";
import { isObject, stringAt } from "../../base/json.ts";
import { memoised, once } from "../../base/lazy.ts";
import { relativeTo } from "../../base/paths.ts";
import { checkWritten } from "../../engine/entry.ts";
import { coverageOf } from "../../engine/file.ts";
import type { Coverage, ObjectRecord, Setup } from "../../engine/results.ts";
import { withoutSecretValue } from "../../engine/secrets.ts";
import type { Batch } from "../../model/batch.ts";
import { kindsOfCrd } from "../../model/crd.ts";
import { type Reported, reported } from "../../model/finding.ts";
import { CRD, headerOf } from "../../model/object.ts";
import type { SchemaSource } from "../../model/schema.ts";
import { treatmentOf } from "../../repo/classify.ts";
import type { FileContext } from "../../repo/context.ts";
import { keyOf } from "../../schemas/kind-key.ts";
import { NOT_UTF8 } from "../../yaml/values.ts";
import { batchChecker } from "../batches.ts";
import { openLookups } from "../lookups.ts";
import type { Project } from "../project.ts";
import type { Build, Output, Product } from "./build.ts";

/** What the rules make of one build's output. The engine knows each product as a file, by a name that no file has. */
export interface Judged {
  readonly build: Build;
  readonly output: Output;
  readonly batch: Batch;
  readonly products: ReadonlyMap<string, Product>;
  readonly records: ReadonlyMap<string, readonly ObjectRecord[]>;
  readonly coverage: ReadonlyMap<Product, keyof Coverage>;
  readonly findings: Reported[];
}

/** Checks each object of an output by itself. `index` tells this build from the others. */
export function judgeObjects(build: Build, output: Output, index: number, project: Project, cwd: string): Judged {
  const products = new Map(output.products.map((product, position) => [`\0${index}:${position}`, product]));
  const context: FileContext = { role: "stream", uses: [{ applier: build.batch.applier, changes: build.changes }] };
  const lookups = openLookups(project.tree, output.products.map(({ value }) => value).filter(isObject));
  const withOwnCrds = ownCrds(output.products, cwd);
  const setupOf = memoised((source: string): Setup => {
    const setup = project.environmentOf(source).setupFor(source, (query) => lookups.find(query));
    return { ...setup, schemas: withOwnCrds(setup.schemas) };
  });

  const records = new Map<string, readonly ObjectRecord[]>();
  const coverage = new Map<Product, keyof Coverage>();
  const findings: Reported[] = [];
  for (const [file, product] of products) {
    const { entry, value, text } = product;
    const id = { file, document: 0 };
    const treatment = treatmentOf(entry, text, context);
    if (treatment.as === "skip") {
      const remark = { at: { object: id, path: [] }, message: `not checked: ${treatment.reason}` };
      if (!treatment.silent) findings.push(reported("skipped", "unchecked", remark));
      continue;
    }
    for (const { rule, outcome, severity, message, effect, help, path = [] } of entry.problems) {
      // The programs write nothing but UTF-8, so a U+FFFD in their output was meant.
      if (message === NOT_UTF8) continue;
      findings.push(
        reported(rule, outcome, { at: { object: id, path, part: "key" }, severity, message, effect, help }),
      );
    }
    if (value === undefined) continue;
    const source = text.slice(entry.start, entry.end);
    // What `asSent` masks is not in the text, which is otherwise searched first to save a walk.
    const result = checkWritten({ id, value, source: `${source}ENC[`, as: "object" }, context, setupOf(product.source));
    const { kind } = headerOf(value);
    const own = result.findings.map((finding) => doubted(withoutSecretValue(finding, value, kind), product));
    findings.push(...own);
    records.set(file, result.records);
    coverage.set(product, coverageOf({ ...result, findings: own }));
  }
  const entries = [...products.keys()].map((file) => ({ file, use: 0 }));
  const crdFiles = [...products].filter(([, { isEarly }]) => isEarly).map(([file]) => file);
  return { build, output, batch: { ...build.batch, entries, crdFiles }, products, records, coverage, findings };
}

/** With no cluster to ask, Helm tells a chart that every API there ever was is served. */
function doubted(finding: Reported, { asksForApi }: Product): Reported {
  if (finding.rule !== "removed-api" || !asksForApi?.()) return finding;
  const message = `${finding.message}, but the chart first asks for it, and only a cluster would say no`;
  return { ...finding, message, outcome: "unchecked", severity: "info", fix: undefined, help: undefined };
}

/** The CRDs that are applied with an object are the ones that it will meet. */
function ownCrds(products: readonly Product[], cwd: string): (others: SchemaSource) => SchemaSource {
  const crds = products.filter(({ value }) => headerOf(value).groupKind === CRD);
  const byKind = grouped(crds, ({ value }) => stringAt(value, "spec", "names", "kind"));
  const kindsOf = memoised(({ value, source }: Product) =>
    kindsOfCrd(value ?? null, { source: "repository", label: relativeTo(cwd, source) }),
  );
  return (others) => ({
    find: (name) =>
      byKind
        .get(name.kind)
        ?.flatMap(kindsOf)
        .findLast((kind) => keyOf(kind) === keyOf(name)) ?? others.find(name),
    names: once(() => [...crds.flatMap(kindsOf), ...others.names()]),
  });
}

/** Runs the rules about several objects on each output, and adds what they find to its findings. */
export function judgeBatches(all: readonly Judged[], project: Project, files: readonly string[]): void {
  const rendered = new Map(all.flatMap(({ records }) => [...records]));
  const recordsOf = (file: string): readonly ObjectRecord[] =>
    file.startsWith("\0") ? (rendered.get(file) ?? []) : project.resultOf(file).objects;
  const check = batchChecker(
    project,
    files,
    recordsOf,
    all.map(({ batch }) => batch),
  );
  for (const { build, batch, records, findings } of all) {
    const found: Reported[] = [];
    check([batch], "both", { batch, file: build.file }, found);
    findings.push(...found.filter(({ at, rule }) => !records.get(at.object.file)?.[0]?.disabled?.includes(rule)));
  }
}
