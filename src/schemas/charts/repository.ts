import { FAILSAFE_SCHEMA, load } from "js-yaml";
import { UsageError } from "../../base/errors.ts";
import { child, isObject, type Json, listAt, stringAt } from "../../base/json.ts";
import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import type { ChartPin } from "../../model/chart.ts";
import type { Download } from "../../system/http.ts";
import { isUrl, withoutCredentials } from "../../system/url.ts";
import { sha256 } from "../digest.ts";
import type { LockedChart } from "../lock.ts";
import { basic, repositoryCredentials } from "./credentials.ts";
import type { FetchedChart } from "./pin.ts";
import type { Registries } from "./registry.ts";
import { chooseVersion } from "./versions.ts";

/** A repository's `index.yaml`: the versions of each chart, read when they are asked for. */
type Index = ReadonlyMap<string, () => readonly Json[]>;

/** Classic chart repositories. Each index is fetched once. */
export class Repositories {
  private readonly indexes = new Map<string, Promise<Index>>();

  constructor(
    private readonly download: Download,
    private readonly registries: Registries,
  ) {}

  async fetch(pin: ChartPin, locked?: LockedChart): Promise<FetchedChart> {
    if (!isUrl(pin.repository) || !URL.canParse(pin.repository)) {
      throw new UsageError("its repository must be a URL that starts with https://, http:// or oci://");
    }
    const base = new URL(pin.repository);
    base.pathname = base.pathname.replace(/\/*$/, "/");
    const entry = entryFor(await this.indexAt(base), pin.name, locked?.version ?? pin.version);
    const version = stringAt(entry, "version");
    const written = stringAt(entry, "urls", 0) ?? "";
    // An index may only point at a registry, as Bitnami's does.
    const [, repository, name, tag] = /^(oci:\/\/.+)\/([^/:]+)(?::([^/]+))?$/.exec(written) ?? [];
    if (repository && name)
      return { ...(await this.registries.fetch({ repository, name, tag: tag ?? version })), version };
    const url = written && URL.canParse(written, base.href) ? new URL(written, base) : undefined;
    if (!url || !isUrl(url.href)) throw new UsageError(`the index gives no URL for version ${version}`);
    if (url.origin === base.origin) url.search ||= base.search;
    const answer = await this.download(url.href, { isArchive: true, authorization: authorizationFor(base, url) });
    if (!answer) throw new UsageError(`the index names ${withoutCredentials(url.href)}, which is not there`);
    const digest = /^(?:sha256:)?([\da-f]{64})$/.exec(stringAt(entry, "digest")?.toLowerCase() ?? "")?.[1];
    if (digest && sha256(answer.body) !== `sha256:${digest}`) {
      throw new UsageError(`${withoutCredentials(url.href)} does not have the digest that the index gives`);
    }
    return { archive: answer.body, version };
  }

  private indexAt(base: URL): Promise<Index> {
    const url = new URL(`index.yaml${base.search}`, base);
    const read = async (): Promise<Index> => {
      const answer = await this.download(url.href, { authorization: authorizationFor(base, url) });
      const shown = withoutCredentials(url.href);
      if (!answer) throw new UsageError(`cannot fetch ${shown}: the server answered 404 Not Found`);
      return readIndex(answer.body.toString().replace(/^\uFEFF/, ""), shown);
    };
    const index = this.indexes.get(url.href) ?? read();
    this.indexes.set(url.href, index);
    return index;
  }
}

/** As in Helm, credentials stay with the repository's own origin unless they were stored for all. */
function authorizationFor(base: URL, url: URL): string | undefined {
  if (base.username) {
    const { unescape } = require("node:querystring") as typeof import("node:querystring");
    return url.origin === base.origin ? basic(unescape(base.username), unescape(base.password)).basic : undefined;
  }
  const stored = repositoryCredentials(base.href);
  return url.origin === base.origin || stored?.isForAllHosts ? stored?.basic : undefined;
}

function entryFor(index: Index, name: string, wanted: string | undefined): Json {
  const entries = index.get(name)?.();
  if (!entries) {
    const meant = nearest(name, index.keys());
    throw new UsageError(`the repository has no chart of that name${meant ? `; did you mean ${quoted(meant)}?` : ""}`);
  }
  const versions = entries.map((entry) => stringAt(entry, "version") ?? "");
  const entry = entries[versions.indexOf(chooseVersion(versions.filter(Boolean), wanted) ?? "\0")];
  if (entry) return entry;
  const newest = chooseVersion(versions.filter(Boolean), ">=0.0.0-0");
  throw new UsageError(`the repository has no such version${newest ? `; its newest is ${newest}` : ""}`);
}

/** An index can take 50 MiB. One in the layout that Helm writes is cut up, and only the wanted charts are parsed. */
function readIndex(text: string, shown: string): Index {
  const entriesOf = (source: string): Json | undefined => {
    try {
      // Every scalar is kept as text, or the version 1.10 would be 1.1.
      const value = /^\s*\{\s*"/.test(source)
        ? JSON.parse(source)
        : load(source, { schema: FAILSAFE_SCHEMA, json: true });
      return child(value as Json, "entries");
    } catch {
      return undefined;
    }
  };
  const whole = (): Index => {
    const entries = entriesOf(text);
    if (!isObject(entries)) throw new UsageError(`${shown} is not the index of a chart repository`);
    return new Map(Object.keys(entries).map((name) => [name, () => listAt(entries, name)]));
  };
  const heads = /^entries:\r?\n {2}\S/m.test(text) ? [...text.matchAll(/^ {2}["']?(\w[\w.-]*)["']?:\r?$/gm)] : [];
  if (heads.length === 0) return whole();
  return new Map(
    heads.map(({ 1: name = "", index }, place) => {
      const read = (): readonly Json[] => {
        const own = listAt(entriesOf(`entries:\n${text.slice(index, heads[place + 1]?.index)}`), name);
        return own.length > 0 ? own : (whole().get(name)?.() ?? []);
      };
      return [name, read];
    }),
  );
}
