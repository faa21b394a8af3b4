import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { causeOf, UsageError } from "../base/errors.ts";
import type { Json } from "../base/json.ts";
import { compareText } from "../base/text.ts";
import { type Allowance, inflate, isTar, newAllowance, untar } from "../charts/archive.ts";
import { CRD, headerOf } from "../model/object.ts";
import { MIB, withDownloads } from "../system/http.ts";
import { withoutCredentials } from "../system/url.ts";
import { decodeText } from "../yaml/encoding.ts";
import { readEntries } from "../yaml/read.ts";
import { pullChart, renderChart, type SourceFile, switchesOf, templatesByChart } from "./chart.ts";
import { readCluster } from "./cluster.ts";
import { type Contents, kindsOfCrds, type Warn } from "./contents.ts";
import type { Source } from "./lock.ts";

const LARGEST_FILE = 256 * MIB;
const MANIFEST = /\.(?:ya?ml|json|tpl)$/i;
const PACKED_SUBCHART = /(?:^|\/)charts\/[^/]+\.tgz$/;
const DEEPEST_SUBCHART = 10;

/** A source that `add` takes. Unlike in the lock, its location may hold credentials. */
export type AddedSource = Exclude<Source, { type: "catalog" }>;

interface Unpacked {
  readonly files: readonly SourceFile[];
  /** What Helm is given. Absent for a single file. */
  readonly tree?: string | ReadonlyMap<string, Buffer>;
}

/** All the CRDs of a source. It fails when there are none. */
export async function readSource(source: AddedSource, projectRoot: string, warn: Warn): Promise<Contents> {
  if (source.type === "cluster") return readCluster(source.context, warn);
  const shown = withoutCredentials(source.location);
  const { files, tree } = await unpack(source, projectRoot, shown);
  const charts = tree ? templatesByChart(files) : new Map<string, SourceFile[]>();
  const rendered: SourceFile[] = [];
  for (const [chart, templates] of charts) {
    const switches = new Set(templates.flatMap((template) => switchesOf(chart, template)));
    const text = renderChart(tree ?? "", chart, [...switches], source.helm?.set ?? []);
    rendered.push({ name: `the rendered chart ${chart}`.trim(), text });
    for (const { name } of templates.filter((template) => !gaveOutput(template, text))) {
      warn(`${name} rendered nothing; turn it on with --set KEY=VALUE`);
    }
  }
  const templates = new Set([...charts.values()].flat());
  const plain = files.filter((file) => !templates.has(file));
  const crds = [...plain, ...rendered].flatMap((file) => crdsIn(file, tree ? warn : refuse));
  const contents = kindsOfCrds(crds, warn);
  if (contents.kinds.size === 0) throw new UsageError(`${shown} holds no CustomResourceDefinition with a schema`);
  return contents;
}

function refuse(message: string): never {
  throw new UsageError(message);
}

/** Helm heads each document with the template that it came from. A partial has no output of its own. */
function gaveOutput({ name }: SourceFile, output: string): boolean {
  return /\/_[^/]*$/.test(name) || output.includes(name.slice(name.lastIndexOf("templates/")));
}

function crdsIn({ name, text }: SourceFile, onFault: Warn): { crd: Json; from: string }[] {
  if (!text.includes("CustomResourceDefinition")) return [];
  const crds: { crd: Json; from: string }[] = [];
  for (const { value, problems, start, end } of readEntries(text)) {
    const [problem] = problems;
    if (value !== undefined && headerOf(value).groupKind === CRD) crds.push({ crd: value, from: name });
    else if (value === undefined && problem && text.slice(start, end).includes("CustomResourceDefinition")) {
      onFault(`${name}:${problem.span.line}: cannot read this CRD: ${problem.message}`);
    }
  }
  return crds;
}

async function unpack(
  source: Exclude<AddedSource, { type: "cluster" }>,
  root: string,
  shown: string,
): Promise<Unpacked> {
  const { location } = source;
  if (source.type === "chart") return unpackBytes(pullChart(location, source.version), shown);
  if (source.type === "url") {
    const answer = await withDownloads((download) => download(location));
    return unpackBytes(answer?.body ?? refuse(`cannot fetch ${shown}: the server answered 404 Not Found`), shown);
  }
  const path = resolve(root, location);
  try {
    if (!statSync(path).isDirectory()) return unpackBytes(readLimited(path), shown);
    return { files: textsOf(filesIn(path, ""), newAllowance(), 0), tree: path };
  } catch (error) {
    throw error instanceof UsageError ? error : new UsageError(`cannot read ${shown}: ${causeOf(error)}`);
  }
}

function unpackBytes(packed: Buffer, shown: string): Unpacked {
  const allowance = newAllowance();
  const bytes = inflate(packed, shown, allowance);
  if (isTar(bytes)) {
    const tree = untar(bytes, shown);
    return { files: textsOf(tree, allowance, 0), tree };
  }
  const decoded = decodeText(bytes);
  if ("problem" in decoded) refuse(`${shown} is not YAML, JSON or a .tgz archive: ${decoded.problem}`);
  return { files: [{ name: shown, text: decoded.text }] };
}

function readLimited(path: string): Buffer {
  if (statSync(path).size > LARGEST_FILE) refuse(`${path} is larger than the limit of ${LARGEST_FILE / MIB} MiB`);
  return readFileSync(path);
}

/** As in git, links to folders are not followed, so they cannot loop. */
function* filesIn(root: string, folder: string): Iterable<[string, Buffer]> {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const name = folder + entry.name;
    if (entry.isDirectory()) {
      if (entry.name !== ".git" && entry.name !== "node_modules") yield* filesIn(root, `${name}/`);
    } else if (MANIFEST.test(name) || PACKED_SUBCHART.test(name)) {
      if (statSync(join(root, name), { throwIfNoEntry: false })?.isFile()) yield [name, readLimited(join(root, name))];
    }
  }
}

/** Sorted, so that the order of a folder or an archive never changes a digest. */
function textsOf(files: Iterable<[string, Buffer]>, allowance: Allowance, depth: number): SourceFile[] {
  const texts: SourceFile[] = [];
  for (const [name, bytes] of files) {
    if (PACKED_SUBCHART.test(name)) {
      if (depth === DEEPEST_SUBCHART) refuse(`${name} is packed more than ${DEEPEST_SUBCHART} charts deep`);
      const inner = inflate(bytes, name, allowance);
      if (!isTar(inner)) refuse(`${name} is a damaged or incomplete archive`);
      const inside = textsOf(untar(inner, name), allowance, depth + 1);
      for (const file of inside) texts.push({ ...file, name: `${name}/${file.name}` });
    } else if (MANIFEST.test(name) && (name.endsWith("Chart.yaml") || mayHoldCrd(bytes))) {
      const decoded = decodeText(bytes);
      if ("text" in decoded) texts.push({ name, text: decoded.text });
    }
  }
  return texts.sort((a, b) => compareText(a.name, b.name));
}

/** A zero byte is a sign of UTF-16, in which the word would not be found. */
function mayHoldCrd(bytes: Buffer): boolean {
  return bytes.includes("CustomResourceDefinition") || bytes.includes(0);
}
