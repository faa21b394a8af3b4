import { readFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, UsageError } from "../../base/errors.ts";
import { type Json, type JsonObject, listAt, stringAt, stringify } from "../../base/json.ts";
import { memoised, once } from "../../base/lazy.ts";
import { ANALYSIS_VERSION, analyseChart } from "../../charts/analysis.ts";
import { unpackChart } from "../../charts/archive.ts";
import { documentOf } from "../../charts/chart.ts";
import { PRINTED } from "../../charts/crd-templates.ts";
import { crdsOfChart } from "../../charts/crds.ts";
import type { ChartPin, CrdSupply, PulledChart, PulledCharts } from "../../model/chart.ts";
import { kindsOfCrd } from "../../model/crd.ts";
import { descriptionsIn, descriptionsOfCrd } from "../descriptions.ts";
import { sha256 } from "../digest.ts";
import { crdFile, kindOfFile } from "../kind-file.ts";
import { fileOfKey, isCustomName, keyOf, nameOfKey } from "../kind-key.ts";
import { chartFolder } from "../layout.ts";
import type { LockedChart } from "../lock.ts";
import { pinLabel } from "./pin.ts";

const ARCHIVE = "chart.tgz";
const SUMMARY = "summary.json";
const ANALYSIS = "analysis.json";
/** Names the way in which the files beside the archive were worked out from it. */
const METHOD = `1.${ANALYSIS_VERSION}`;

interface Summary {
  readonly method: string;
  readonly name: string;
  readonly kinds: Readonly<Record<string, CrdSupply>>;
}

/** All that a chart's folder in the store holds. */
export function folderContents(
  archive: Buffer,
  shown: string,
): { version: string; files: Map<string, string | Buffer> } {
  const chart = unpackChart(archive, shown);
  const settings = documentOf(chart, "Chart.yaml");
  const files = new Map<string, string | Buffer>([[ARCHIVE, archive]]);
  const kinds: Record<string, CrdSupply> = {};
  for (const { crd: written, file, supply } of crdsOfChart(chart)) {
    const crd = withAllServed(written);
    for (const kind of kindsOfCrd(crd, { source: "chart", label: file }).filter(isCustomName)) {
      const key = keyOf(kind);
      const text = crdFile(crd, kind.version);
      if (text.includes(PRINTED)) continue;
      const earlier = files.get(fileOfKey(key));
      // Charts keep two forms of a CRD for their values to choose from.
      kinds[key] = earlier === undefined ? supply : { isEarly: false, needs: [], isDoubtful: true };
      files.set(fileOfKey(key), earlier ?? text);
      const descriptions = earlier === undefined ? descriptionsOfCrd(crd, kind.version) : undefined;
      if (descriptions) files.set(descriptionsIn("", key), descriptions);
    }
  }
  const version = stringAt(settings, "version") ?? "unknown";
  const summary: Summary = { method: METHOD, name: stringAt(settings, "name") ?? "chart", kinds };
  return { version, files: files.set(SUMMARY, stringify(summary)).set(ANALYSIS, stringify(analyseChart(chart))) };
}

/** Charts leave it to their values whether an old version is still served. */
function withAllServed(crd: Json): Json {
  const { spec } = crd as { spec?: JsonObject };
  const versions = listAt(spec, "versions").map((version) =>
    stringAt(version, "served") === PRINTED ? { ...(version as JsonObject), served: true } : version,
  );
  return { ...(crd as JsonObject), spec: { ...spec, versions } };
}

/** Nothing when the folder lacks it, or has another. */
export function storedArchive(folder: string, { digest }: LockedChart): Buffer | undefined {
  try {
    const archive = readFileSync(join(folder, ARCHIVE));
    return sha256(archive) === digest ? archive : undefined;
  } catch {
    return undefined;
  }
}

/** Whether all is there that a check reads, as this kubevet would write it. */
export function isWhole(folder: string, locked: LockedChart): boolean {
  try {
    const read = (name: string) => JSON.parse(readFileSync(join(folder, name), "utf8"));
    const { method, kinds }: Summary = read(SUMMARY);
    for (const name of [ANALYSIS, ...Object.keys(kinds).map(fileOfKey)]) read(name);
    return method === METHOD && storedArchive(folder, locked) !== undefined;
  } catch {
    return false;
  }
}

/** `locked` holds the lock's charts that are in the store, by their pins' labels. */
export function pulledCharts(root: string, locked: ReadonlyMap<string, LockedChart>): PulledCharts {
  const reader = <T>(read: (folder: string, chart: LockedChart) => T): ((pin: ChartPin) => T | undefined) => {
    const byLabel = memoised((label: string) => {
      const chart = locked.get(label);
      return chart && read(chartFolder(root, chart), chart);
    });
    return (pin) => byLabel(pinLabel(pin));
  };
  return {
    isEmpty: locked.size === 0,
    find: reader(storedChart),
    files: reader((folder, chart) => unpackChart(archiveIn(folder, chart), folder)),
  };
}

function archiveIn(folder: string, locked: LockedChart): Buffer {
  return storedArchive(folder, locked) ?? damaged(folder, "its archive has changed");
}

/** What another kubevet has stored is worked out again from the archive. */
function storedChart(folder: string, locked: LockedChart): PulledChart {
  let read = (name: string): string => readFileSync(join(folder, name), "utf8");
  const parsed = <T>(name: string, parse: (text: string) => T): T => {
    try {
      return parse(read(name));
    } catch (error) {
      return damaged(folder, error instanceof SyntaxError ? `${name} is not JSON` : causeOf(error));
    }
  };
  if (parsed<Summary>(SUMMARY, JSON.parse).method !== METHOD) {
    const { files } = folderContents(archiveIn(folder, locked), folder);
    read = (name) => String(files.get(name));
  }
  const { name, kinds } = parsed<Summary>(SUMMARY, JSON.parse);
  const analysis = once(() => parsed<Json>(ANALYSIS, JSON.parse));
  const origin = { source: "chart", label: `chart ${name} ${locked.version}` } as const;
  const schemaOf = memoised((key: string) =>
    parsed(fileOfKey(key), (text) => kindOfFile(text, nameOfKey(key), origin, folder)),
  );
  return {
    ...locked,
    name,
    get analysis() {
      return analysis();
    },
    kinds: Object.entries(kinds).map(([key, supply]) => ({ ...nameOfKey(key), ...supply })),
    schemaOf: (kind) => (Object.hasOwn(kinds, keyOf(kind)) ? schemaOf(keyOf(kind)) : undefined),
  };
}

function damaged(folder: string, cause: string): never {
  throw new UsageError(`cannot read the stored chart ${folder}: ${cause}; run \`kubevet schemas pull\` to repair it`);
}
