import { STATUS_CODES } from "node:http";
import { unescape as decodeLeniently } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import type { Dispatcher } from "undici";
import { messageOf, UsageError } from "../base/errors.ts";
import { clearProgress, showProgress } from "./progress.ts";
import { proxyFor } from "./proxy.ts";
import { scrubbed, withoutCredentials } from "./url.ts";

export const MIB = 1024 * 1024;

export interface HttpLimits {
  /** For connecting, for the first byte of the answer, and between its parts. */
  readonly silenceMs: number;
  /** For one attempt as a whole, against a server that drips. */
  readonly totalMs: number;
  readonly attempts: number;
  /** Before the second attempt; it doubles after that. */
  readonly pauseMs: number;
  readonly longestRetryAfterMs: number;
  readonly bytes: number;
}

const LIMITS: HttpLimits = {
  silenceMs: 15_000,
  totalMs: 300_000,
  attempts: 3,
  pauseMs: 500,
  longestRetryAfterMs: 60_000,
  bytes: 64 * MIB,
};
const MOST_REDIRECTS = 10;
const PARALLEL_REQUESTS = 6;

/** The host gave no answer at all. */
const SILENCES: Readonly<Record<string, string>> = {
  ECONNREFUSED: "the connection was refused",
  ENOTFOUND: "the host's name is not known",
  EAI_AGAIN: "the host's name could not be looked up",
  ENETUNREACH: "the network is unreachable",
  UND_ERR_CONNECT_TIMEOUT: "the connection timed out",
  UND_ERR_HEADERS_TIMEOUT: "the request timed out",
};
/** The answer began, and did not end. */
const INTERRUPTIONS: Readonly<Record<string, string>> = {
  UND_ERR_BODY_TIMEOUT: "the download timed out",
  ECONNRESET: "the download was cut off",
  UND_ERR_SOCKET: "the download was cut off",
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: "the download was cut off",
};

/** A failure that another attempt may not have. */
class Passing extends Error {
  readonly retryAfterMs?: number;
  constructor(message: string, retryAfterMs?: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}

/** The server answered, and said no. */
export class HttpRefusal extends UsageError {
  constructor(
    message: string,
    readonly status: number,
    /** Its `WWW-Authenticate` header. */
    readonly challenge: string,
  ) {
    super(message);
  }
}

export interface RequestOptions {
  readonly accept?: string;
  /** In place of the URL's own credentials. */
  readonly authorization?: string;
  /** Makes it a POST. */
  readonly form?: URLSearchParams;
  /** Some servers call an archive's own gzip an encoding, and to undo that would change its digest. */
  readonly isArchive?: boolean;
}

export interface Answer {
  readonly body: Buffer;
  readonly headers: Dispatcher.ResponseData["headers"];
}

/** Gives nothing for a 404. Any other failure is a UsageError that names the URL and the cause. */
export type Download = (url: string, options?: RequestOptions) => Promise<Answer | undefined>;

interface Client {
  readonly limits: HttpLimits;
  /** By proxy; "" is the direct one. */
  readonly dispatchers: Map<string, Dispatcher>;
  /** Hosts that gave no answer at all, so that a hundred kinds do not each wait for the same time-out. */
  readonly silent: Map<string, string>;
}

/** Lends a way to download, and closes its connections afterwards. */
export async function withDownloads<T>(
  use: (download: Download) => Promise<T>,
  limits?: Partial<HttpLimits>,
): Promise<T> {
  const client: Client = { limits: { ...LIMITS, ...limits }, dispatchers: new Map(), silent: new Map() };
  const lanes: Promise<unknown>[] = [];
  let next = 0;
  try {
    return await use((url, options = {}) => {
      const lane = next++ % PARALLEL_REQUESTS;
      const result = Promise.resolve(lanes[lane]).then(() => download(url, options, client));
      lanes[lane] = result.catch(() => undefined);
      return result;
    });
  } finally {
    clearProgress();
    await Promise.all([...client.dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }
}

async function download(url: string, options: RequestOptions, client: Client): Promise<Answer | undefined> {
  const { attempts, pauseMs } = client.limits;
  const shown = withoutCredentials(url);
  const fail = (cause: string): UsageError => new UsageError(`cannot fetch ${shown}: ${cause}`);
  if (!URL.canParse(url)) throw fail("it is not a valid URL");
  const target = new URL(url);
  for (let attempt = 1; ; attempt++) {
    const silence = client.silent.get(target.host);
    if (silence) throw fail(silence);
    showProgress(`fetching ${shown}`);
    try {
      return await follow(target, options, client);
    } catch (error) {
      if (error instanceof HttpRefusal)
        throw new HttpRefusal(fail(error.message).message, error.status, error.challenge);
      const { cause, passing, silent } = classify(error);
      if (!passing) throw fail(cause);
      if (attempt === attempts) {
        if (silent) client.silent.set(target.host, cause);
        throw fail(cause);
      }
      await sleep((error instanceof Passing ? error.retryAfterMs : undefined) ?? pauseMs * 2 ** (attempt - 1));
    }
  }
}

function classify(error: unknown): { cause: string; passing: boolean; silent?: boolean } {
  if (error instanceof Passing) return { cause: error.message, passing: true };
  if (error instanceof Error && error.name === "TimeoutError")
    return { cause: "the download timed out", passing: false };
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  const known = SILENCES[code] ?? INTERRUPTIONS[code];
  if (known) return { cause: known, passing: true, silent: code in SILENCES };
  const advice = /CERT|SIGNATURE/.test(code) ? "; NODE_EXTRA_CA_CERTS can name your own authority" : "";
  return { cause: scrubbed(messageOf(error)) + advice, passing: false };
}

async function follow(first: URL, options: RequestOptions, client: Client): Promise<Answer | undefined> {
  const signal = AbortSignal.timeout(client.limits.totalMs);
  let url = first;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    // Credentials go only to the origin that they were given for.
    const own = { authorization: options.authorization ?? basicAuth(first), form: options.form };
    const allowed = url.origin === first.origin ? own : { authorization: undefined, form: undefined };
    const response = await send(url, { ...options, ...allowed }, signal, client);
    if (response.statusCode === 200) {
      return { body: await readBody(response, url, options, client.limits.bytes), headers: response.headers };
    }
    await response.body.dump().catch(() => undefined);
    const { location } = response.headers;
    if (response.statusCode === 404 || response.statusCode === 410) return undefined;
    if (![301, 302, 303, 307, 308].includes(response.statusCode) || typeof location !== "string") {
      throw refusal(response, client.limits);
    }
    const next = URL.canParse(location, url.href) ? new URL(location, url) : undefined;
    if (!next || (next.protocol !== "https:" && next.protocol !== url.protocol)) {
      throw new Error(`it redirects to ${withoutCredentials(location)}, which is not safe to follow`);
    }
    url = next;
  }
  throw new Error(`it redirects more than ${MOST_REDIRECTS} times`);
}

function basicAuth({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(decodeLeniently(`${username}:${password}`)).toString("base64")}`;
}

function send(
  url: URL,
  { accept, authorization, form, isArchive }: RequestOptions,
  signal: AbortSignal,
  client: Client,
): Promise<Dispatcher.ResponseData> {
  const { silenceMs } = client.limits;
  const headers = {
    "user-agent": "kubevet",
    "accept-encoding": isArchive ? "identity" : "gzip",
    "content-type": form && "application/x-www-form-urlencoded",
    accept,
    authorization,
  };
  const request = {
    method: form ? "POST" : "GET",
    body: form?.toString(),
    signal,
    headersTimeout: silenceMs,
    bodyTimeout: silenceMs,
  } as const;
  const path = url.pathname + url.search;
  const proxy = proxyFor(url);
  if (!proxy || url.protocol === "https:") {
    return dispatcherFor(proxy, client).request({ ...request, origin: url.origin, path, headers });
  }
  // Plain HTTP is handed to the proxy whole, as most proxies refuse a tunnel to any port but 443.
  const forwarded = { ...headers, host: url.host, "proxy-authorization": basicAuth(proxy) };
  const direct = dispatcherFor(undefined, client);
  return direct.request({ ...request, origin: proxy.origin, path: url.origin + path, headers: forwarded });
}

function dispatcherFor(proxy: URL | undefined, { dispatchers, limits }: Client): Dispatcher {
  const { Agent, ProxyAgent } = require("undici") as typeof import("undici");
  const connect = { timeout: limits.silenceMs };
  const key = proxy?.href ?? "";
  const dispatcher =
    dispatchers.get(key) ??
    (proxy
      ? new ProxyAgent({ uri: proxy.origin, token: basicAuth(proxy), proxyTls: connect, requestTls: connect })
      : new Agent({ connect }));
  dispatchers.set(key, dispatcher);
  return dispatcher;
}

function refusal({ statusCode, headers }: Dispatcher.ResponseData, limits: HttpLimits): Error {
  const answer = `the server answered ${statusCode} ${STATUS_CODES[statusCode] ?? ""}`.trimEnd();
  if (statusCode !== 429 && statusCode !== 408 && statusCode < 500) {
    return new HttpRefusal(answer, statusCode, String(headers["www-authenticate"] ?? ""));
  }
  const after = String(headers["retry-after"] ?? "");
  const waitMs = /^\d+$/.test(after) ? Number(after) * 1000 : Math.max(0, Date.parse(after) - Date.now());
  if (Number.isNaN(waitMs)) return new Passing(answer);
  if (waitMs <= limits.longestRetryAfterMs) return new Passing(answer, waitMs);
  return new Error(`${answer}, and asks to try again in ${Math.ceil(waitMs / 1000)} seconds`);
}

async function readBody(
  { headers, body }: Dispatcher.ResponseData,
  url: URL,
  { isArchive }: RequestOptions,
  limit: number,
): Promise<Buffer> {
  const tooLarge = new Error(`it is larger than the limit of ${limit / MIB} MiB`);
  if (Number(headers["content-length"]) > limit) {
    body.on("error", () => undefined).destroy();
    throw tooLarge;
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > limit) throw tooLarge;
    chunks.push(chunk);
    showProgress(`fetching ${withoutCredentials(url.href)} (${(size / MIB).toFixed(1)} MiB)`);
  }
  let bytes = Buffer.concat(chunks);
  try {
    if (headers["content-encoding"] === "gzip" && !isArchive) bytes = gunzipSync(bytes, { maxOutputLength: limit });
  } catch (error) {
    throw error instanceof RangeError ? tooLarge : new Passing("the download was cut off");
  }
  // Judged by the content, since servers label YAML and JSON in every way.
  if (/^\s*<[!?a-z]/i.test(bytes.toString("utf8", 0, 1024))) {
    throw new Error("the answer is an HTML page, such as a login or error page, and not the file itself");
  }
  return bytes;
}
