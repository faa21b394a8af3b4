import { UsageError } from "../../base/errors.ts";
import { type Json, listAt, stringAt } from "../../base/json.ts";
import { compileRegex } from "../../base/regex.ts";
import { quoted } from "../../base/text.ts";
import type { ChartPin } from "../../model/chart.ts";
import type { Download } from "../../system/http.ts";
import { sha256 } from "../digest.ts";
import type { LockedChart } from "../lock.ts";
import { chartLabel, type FetchedChart } from "./pin.ts";
import { jsonIn, RegistrySession } from "./registry-session.ts";
import { chooseVersion, isWholeVersion } from "./versions.ts";

const MANIFEST_TYPES =
  "application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json";
const CHART_LAYER = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";
const REFERENCE = /^oci:\/\/([\w.-]+(?::\d+)?|\[[\da-f:]+\](?::\d+)?)\/((?:\w[\w.-]*\/)*\w[\w.-]*)$/i;
const DIGEST = /^sha256:[\da-f]{64}$/;
const MOST_PAGES = 200;

/** OCI registries. The pins of one chart share a login. */
export class Registries {
  private readonly sessions = new Map<string, RegistrySession>();

  constructor(private readonly download: Download) {}

  async fetch(pin: ChartPin, locked?: LockedChart): Promise<FetchedChart> {
    const session = this.sessionFor(pin);
    // A registry keeps content by its digest, so a locked chart is found even after its tag has moved.
    if (locked) return { archive: await blobOf(session, locked.digest) };
    const manifest = await manifestFor(session, pin);
    const layers = listAt(manifest, "layers");
    const layer = layers.find((other) => stringAt(other, "mediaType") === CHART_LAYER) ?? layers[0];
    const digest = stringAt(layer, "digest") ?? "";
    if (!DIGEST.test(digest)) throw new UsageError("what the registry has there is not a chart");
    return { archive: await blobOf(session, digest) };
  }

  private sessionFor(pin: ChartPin): RegistrySession {
    const [, host, path] = REFERENCE.exec(chartLabel(pin)) ?? [];
    if (!host || !path) throw new UsageError("that is not the address of a chart in a registry");
    const key = `${host}/${path} ${pin.isInsecure}`;
    const session = this.sessions.get(key) ?? new RegistrySession(this.download, host, path, pin.isInsecure === true);
    this.sessions.set(key, session);
    return session;
  }
}

async function manifestFor(session: RegistrySession, pin: ChartPin): Promise<Json> {
  const { digest, version, tag, semverFilter } = pin;
  if (digest && !DIGEST.test(digest)) throw new UsageError(`${quoted(digest)} is not a SHA-256 digest`);
  // A tag cannot hold a plus sign, so Helm writes an underscore.
  const get = (reference: string) =>
    session.get(`manifests/${digest ?? encodeURIComponent(reference.replaceAll("+", "_"))}`, {
      accept: MANIFEST_TYPES,
    });
  const exact = digest ?? (version ? isWholeVersion(version) && version : tag);
  let answer = exact ? await get(exact) : undefined;
  if (!answer && !digest && (version || !tag)) {
    const filter = semverFilter ? compileRegex(semverFilter) : undefined;
    if (filter && "error" in filter) throw new UsageError(`its semverFilter is no pattern: ${filter.error}`);
    const tags = (await tagsOf(session)).filter((other) => !filter || filter.test(other));
    const chosen = chooseVersion(tags.map((other) => other.replaceAll("_", "+")).filter(isWholeVersion), version);
    answer = chosen ? await get(chosen) : undefined;
  }
  if (!answer) throw new UsageError(`the registry has no such ${digest ? "digest" : "chart or version"}`);
  if (digest && sha256(answer.body) !== digest) throw new UsageError("the registry's manifest has another digest");
  return jsonIn(answer);
}

async function tagsOf(session: RegistrySession): Promise<string[]> {
  const tags: string[] = [];
  let query: string | undefined = "";
  for (let page = 0; query !== undefined; page++) {
    if (page === MOST_PAGES) throw new UsageError(`its tags fill more than the limit of ${MOST_PAGES} pages`);
    const answer = await session.get(`tags/list${query}`);
    if (!answer) break;
    for (const tag of listAt(jsonIn(answer), "tags")) if (typeof tag === "string") tags.push(tag);
    query = /<[^>?]*(\?[^>]*)>[^,]*rel="?next/.exec(String(answer.headers.link ?? ""))?.[1];
  }
  return tags;
}

async function blobOf(session: RegistrySession, digest: string): Promise<Buffer> {
  const answer = await session.get(`blobs/${digest}`, { isArchive: true });
  if (!answer) throw new UsageError("the registry does not have its archive");
  if (sha256(answer.body) !== digest) throw new UsageError("the registry's archive has another digest");
  return answer.body;
}
