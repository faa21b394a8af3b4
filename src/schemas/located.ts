import { existsSync, readFileSync, rmSync, type Stats, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { digest } from "../base/digest.ts";
import { causeOf, messageOf, UsageError } from "../base/errors.ts";
import { absolute, inFolder } from "../base/paths.ts";
import { isBuiltinGroup } from "../model/groups.ts";
import type { KindName, KindSchema, SchemaOrigin, SchemaSource } from "../model/schema.ts";
import { writeAtomically } from "../system/atomic.ts";
import { statOf } from "../system/file-state.ts";
import { isUrl, portable, withoutCredentials } from "../system/url.ts";
import { cacheHome } from "../system/user-folders.ts";
import type { CatalogClient } from "./catalog.ts";
import { descriptionsIn } from "./descriptions.ts";
import { digestOf, shortDigest } from "./digest.ts";
import { kindOfFile, kindOfJsonSchema, parseJsonSchema } from "./kind-file.ts";
import { fileOfKey, isCustomName, keyOf } from "./kind-key.ts";
import { ANY_KIND, namesIn, nearKindsAt } from "./near-kinds.ts";
import { readSaved } from "./read.ts";
import { fillTemplate, locationTemplate, type Template } from "./template.ts";

/** The cached form of a 404, and how long it is believed. */
const NOT_THERE = "null\n";
const NOT_THERE_MS = 24 * 60 * 60 * 1000;
/** How long a process that lives on, such as an editor's, waits before it tries a failed URL again. */
const FAILURE_MS = 5 * 60 * 1000;

interface LocatedSchemas extends SchemaSource {
  /** The downloads that failed. */
  readonly notes: readonly string[];
  fingerprint(): string;
  fetchMissing(): Promise<boolean>;
}

interface Request {
  readonly template: Template;
  readonly name: KindName;
}

/** Answers that are not in the cache, by URL: failures, and all of them where the cache cannot be written. */
const uncached = new Map<string, { template: Template; text: string; failure?: string; until: number }>();

function templatesOf(locations: readonly string[], release: string): Template[] {
  // kubeconform's `default` is the built-in kinds, which are always there.
  return locations.filter((text) => text !== "default").map((text) => locationTemplate(text, release));
}

/** Changes whenever that file or folder does. Whoever asks for it rests on it. */
export type Watch = (path: string) => string;

interface Answer {
  /** Where the local templates would have it. */
  readonly paths: readonly string[];
  stamp?: string;
  kind?: KindSchema;
}

/** The schemas of `--schema-location`. The first template that has a kind gives it. */
export function locatedSchemas(
  locations: readonly string[],
  release: string,
  projectRoot: string,
  watch: Watch,
): LocatedSchemas {
  const templates = templatesOf(locations, release);
  const localPathsOf = (name: KindName): string[] =>
    templates.filter((template) => !isUrl(template)).map((template) => resolve(fillTemplate(template, name)));
  const found = new Map<string, Answer>();
  const asked = new Map<string, KindName>();
  let fingerprint: string | undefined;
  for (const [url, { until }] of uncached) if (until < Date.now()) uncached.delete(url);
  const ownUncached = (): { failure?: string }[] =>
    [...uncached.values()].filter(({ template }) => templates.includes(template));

  function lookUp(name: KindName): KindSchema | undefined {
    for (const template of templates) {
      const kind = isUrl(template)
        ? readRemote({ template, name })
        : readLocal(fillTemplate(template, name), name, projectRoot);
      if (kind) return kind;
    }
    return undefined;
  }

  function readRemote({ template, name }: Request): KindSchema | undefined {
    const text = readCache({ template, name });
    if (text !== undefined)
      return kindOfFile(text, name, originOf(fillTemplate(template, name)), cacheFolderOf(template));
    asked.set(keyOf(name), name);
    return undefined;
  }

  return {
    find(name) {
      if (templates.length === 0 || !isCustomName(name) || isBuiltinGroup(name.group)) return undefined;
      const key = keyOf(name);
      const answer = found.get(key) ?? { paths: localPathsOf(name) };
      const stamp = answer.paths.map((path) => watch(path)).join();
      if (stamp !== answer.stamp) found.set(key, Object.assign(answer, { kind: lookUp(name), stamp }));
      return answer.kind;
    },
    // A location cannot be listed, and its file names have lost the kinds' capitals.
    names: () => [],
    nearKinds(name) {
      if (!isCustomName(name)) return [];
      const any = { ...name, kind: ANY_KIND };
      for (const path of localPathsOf(any)) watch(dirname(path));
      const pathOf = (template: Template): string =>
        isUrl(template) ? join(cacheFolderOf(template), fileOfKey(keyOf(any))) : fillTemplate(template, any);
      return templates.flatMap((template) => nearKindsAt(pathOf(template), name.kind));
    },
    get notes() {
      const failures = ownUncached().flatMap(({ failure }) => failure ?? []);
      const others = failures.length > 1 ? ` (and ${failures.length - 1} more)` : "";
      return failures.length > 0 ? [`a schema location failed: ${failures.sort()[0]}${others}`] : [];
    },
    // A result that rests on a failed download must not be reused, or the next check would not try again.
    fingerprint: () =>
      (fingerprint ??= templates.filter(isUrl).map(stateOf).join() + (ownUncached().length ? Math.random() : "")),
    async fetchMissing() {
      if (asked.size === 0) return false;
      const names = [...asked.values()];
      asked.clear();
      const { withCatalogClient } = await import("./catalog.ts");
      await withCatalogClient((client) => Promise.all(names.map((name) => fetchKind(templates, name, client))));
      found.clear();
      fingerprint = undefined;
      return true;
    },
  };
}

/** Makes the next check download again. */
export function forgetLocated(locations: readonly string[], release: string): void {
  for (const template of templatesOf(locations, release).filter(isUrl)) {
    rmSync(cacheFolderOf(template), { recursive: true, force: true });
  }
}

async function fetchKind(templates: readonly Template[], name: KindName, client: CatalogClient): Promise<void> {
  for (const template of templates) {
    const location = fillTemplate(template, name);
    if (!isUrl(template)) {
      if (existsSync(location)) return;
    } else if ((readCache({ template, name }) ?? (await fetchIntoCache({ template, name }, client))) !== NOT_THERE) {
      return;
    }
  }
}

async function fetchIntoCache({ template, name }: Request, client: CatalogClient): Promise<string> {
  const url = fillTemplate(template, name);
  let text: string | undefined;
  try {
    const fetched = await client(url);
    text = fetched?.text ?? NOT_THERE;
    if (fetched?.descriptions)
      writeAtomically(descriptionsIn(cacheFolderOf(template), keyOf(name)), fetched.descriptions);
    writeAtomically(join(cacheFolderOf(template), fileOfKey(keyOf(name))), text);
  } catch (error) {
    const failure = text === undefined ? messageOf(error) : undefined;
    uncached.set(url, { template, text: text ?? NOT_THERE, failure, until: Date.now() + FAILURE_MS });
  }
  return text ?? NOT_THERE;
}

function originOf(location: string): SchemaOrigin {
  const label = withoutCredentials(location);
  // The public catalog lags just as much when it is named as a location, or cloned.
  return { source: /(?:^|\/)CRDs-catalog\//i.test(label) ? "catalog" : "schema-location", label };
}

function readLocal(path: string, name: KindName, projectRoot: string): KindSchema | undefined {
  if (!existsSync(path)) return undefined;
  try {
    const schema = parseJsonSchema(readSaved(path));
    const origin = originOf(portable(path, ".", projectRoot));
    return schema && { ...kindOfJsonSchema(schema, name, origin), descriptionsFile: absolute(process.cwd(), path) };
  } catch (error) {
    throw new UsageError(
      `cannot read the schema ${path}: ${error instanceof SyntaxError ? "it is not JSON" : causeOf(error)}`,
    );
  }
}

/** Named by the whole URL, since what a server answers may depend on the credentials. */
function cacheFolderOf(template: Template): string {
  return join(cacheHome(), "locations", shortDigest(digestOf(template)));
}

function readCache({ template, name }: Request): string | undefined {
  const known = uncached.get(fillTemplate(template, name));
  if (known) return known.text;
  const path = join(cacheFolderOf(template), fileOfKey(keyOf(name)));
  try {
    const text = readFileSync(path, "utf8");
    if (text === NOT_THERE) return isExpired(statSync(path)) ? undefined : text;
    JSON.parse(text);
    return text;
  } catch {
    return undefined;
  }
}

function isExpired({ size, mtimeMs }: Stats): boolean {
  return size === NOT_THERE.length && Date.now() - mtimeMs > NOT_THERE_MS;
}

/** A digest of the size and time of all that has been downloaded for a URL. */
function stateOf(template: Template): string {
  const paths = pathsIn(cacheFolderOf(template))
    .flatMap(pathsIn)
    .filter((path) => path.endsWith(".json"));
  const states = paths.map((path) => {
    const stats = statOf(path);
    return stats && !isExpired(stats) ? `${path} ${stats.size} ${stats.ctimeMs}` : "";
  });
  return digest([template, ...states].join("\n"));
}

function pathsIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => (name.startsWith(".") ? [] : inFolder(folder, name)));
}
