import { gzipSync } from "node:zlib";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { type HttpLimits, MIB, withDownloads } from "../../src/system/http.ts";
import { proxyFor } from "../../src/system/proxy.ts";
import { scrubbed, withoutCredentials } from "../../src/system/url.ts";
import { PROXY_VARIABLES, type Routes, serve } from "./support.ts";

const get = async (url: string, limits?: Partial<HttpLimits>) =>
  (await withDownloads((download) => download(url), { pauseMs: 1, ...limits }))?.body.toString();
const answer =
  (status: number, headers = {}, body: string | Buffer = ""): Routes[string] =>
  (_request, response) =>
    response.writeHead(status, headers).end(body);

beforeEach(() => {
  for (const name of PROXY_VARIABLES) vi.stubEnv(name, "");
});
afterEach(() => {
  vi.unstubAllEnvs();
});

describe("a download", () => {
  test("gives the body, unpacked, and nothing for a 404", async () => {
    const { url } = await serve({
      "/a": "plain",
      "/b": answer(200, { "content-encoding": "gzip" }, gzipSync("packed")),
    });
    expect([await get(`${url}/a`), await get(`${url}/b`), await get(`${url}/c`)]).toEqual([
      "plain",
      "packed",
      undefined,
    ]);
  });

  test("follows redirects, and keeps credentials to their origin", async () => {
    const other = await serve({ "/c": "there" });
    const first = await serve({
      "/a": answer(301, { location: "b" }),
      "/b": answer(307, { location: `${other.url}/c` }),
    });
    expect(await get(`http://me:p%40ss@${first.host}/a`)).toBe("there");
    const basic = `Basic ${btoa("me:p@ss")}`;
    expect(first.requests.map(({ headers }) => headers.authorization)).toEqual([basic, basic]);
    expect(other.requests[0]!.headers.authorization).toBeUndefined();
  });

  test.each<[string, Routes[string], string, number]>([
    ["a loop of redirects", answer(302, { location: "/a" }), "redirects more than 10 times", 11],
    ["a redirect to a file", answer(302, { location: "file:///no-such-file" }), "not safe to follow", 1],
    ["a 403", answer(403), "answered 403 Forbidden", 1],
    ["a lasting 503", answer(503), "answered 503", 3],
    ["a long Retry-After", answer(429, { "retry-after": "3600" }), "try again in 3600 seconds", 1],
    ["an HTML page", "\uFEFF\n<!DOCTYPE html><title>Sign in</title>", "an HTML page", 1],
    ["a declared size", answer(200, { "content-length": 2 * MIB }, Buffer.alloc(2 * MIB)), "limit of 1 MiB", 1],
    ["an undeclared size", Buffer.alloc(2 * MIB), "limit of 1 MiB", 1],
    [
      "an unpacked size",
      answer(200, { "content-encoding": "gzip" }, gzipSync(Buffer.alloc(2 * MIB))),
      "limit of 1 MiB",
      1,
    ],
    [
      "a cut body",
      (request, response) =>
        response.writeHead(200, { "content-length": 99 }).write("{", () => request.socket.destroy()),
      "was cut off",
      3,
    ],
  ])("fails on %s, naming the cause and no credentials", async (_name, route, cause, requests) => {
    const server = await serve({ "/a": route });
    const failure = await get(`http://me:hunter2@${server.host}/a?token=hunter2`, { bytes: MIB }).catch(String);
    expect(failure).toContain(`cannot fetch ${server.url}/a: `);
    expect(failure).toContain(cause);
    expect(failure).not.toContain("hunter2");
    expect(server.requests).toHaveLength(requests);
  });

  test("waits as Retry-After says, and not for its own pause", async () => {
    const { url, routes } = await serve({});
    routes["/a"] = (_request, response) => {
      routes["/a"] = "at last";
      response.writeHead(429, { "retry-after": "0" }).end();
    };
    expect(await get(`${url}/a`, { pauseMs: 3_600_000 })).toBe("at last");
  });

  test("gives up on a silent server, and does not wait for it again", async () => {
    const server = await serve({ "*": () => undefined });
    const failures = await withDownloads(
      async (download) => [
        await download(`${server.url}/a`).catch(String),
        await download(`${server.url}/b`).catch(String),
      ],
      { silenceMs: 200, attempts: 1 },
    );
    expect(failures).toEqual([expect.stringContaining("timed out"), expect.stringContaining("timed out")]);
    expect(server.paths()).not.toContain("/b");
  });

  test("gives up on a body that never ends", async () => {
    const { url } = await serve({ "/a": (_request, response) => response.write("{") });
    await expect(get(`${url}/a`, { totalMs: 200 })).rejects.toThrow("the download timed out");
  });

  test("says that a connection was refused", async () => {
    const { url, stop } = await serve({});
    stop();
    await expect(get(url)).rejects.toThrow("the connection was refused");
  });

  test("shows progress on a terminal, and clears it", async () => {
    const { url } = await serve({ "/a": "text" });
    const { isTTY } = process.stderr;
    const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    process.stderr.isTTY = true;
    await get(`${url}/a`).finally(() => Object.assign(process.stderr, { isTTY }));
    const written = write.mock.calls.map(([text]) => text);
    write.mockRestore();
    expect([written[0], written.at(-1)]).toEqual([`\rfetching ${url}/a\u001B[K`, "\r\u001B[K"]);
  });
});

describe("a proxy", () => {
  test("gets plain HTTP whole, with its own credentials, unless NO_PROXY excepts the host", async () => {
    const [origin, proxy] = [await serve({ "/a": "direct" }), await serve({ "*": "proxied" })];
    vi.stubEnv("HTTP_PROXY", `http://me:pass@${proxy.host}`);
    expect(await get(`${origin.url}/a`)).toBe("proxied");
    expect(proxy.paths()).toEqual([`${origin.url}/a`]);
    expect(proxy.requests[0]!.headers["proxy-authorization"]).toBe(`Basic ${btoa("me:pass")}`);
    vi.stubEnv("NO_PROXY", "127.0.0.0/8");
    expect(await get(`${origin.url}/a`)).toBe("direct");
  });

  test("is asked for a tunnel for HTTPS", async () => {
    const [origin, proxy] = [await serve({}), await serve({})];
    const tunnels: string[] = [];
    proxy.server.on("connect", (request, socket) => {
      tunnels.push(request.url!);
      socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    });
    vi.stubEnv("https_proxy", proxy.host);
    await expect(get(`https://${origin.host}/a`)).rejects.toThrow("407");
    expect(tunnels).toEqual([origin.host]);
  });

  test.each([
    ["*", "https://a.example", true],
    ["b.example, .a.example", "https://x.a.example", true],
    ["a.example", "https://x.a.example", true],
    ["a.example", "https://xa.example", false],
    ["a.example:443", "https://a.example", true],
    ["a.example:8443", "https://a.example", false],
    ["::1", "https://[::1]", true],
    ["127.0.0.0/99", "https://127.0.0.1", false],
  ])("NO_PROXY=%s excepts %s: %s", (exceptions, url, excepted) => {
    vi.stubEnv("HTTPS_PROXY", "proxy.example:3128");
    vi.stubEnv("NO_PROXY", exceptions);
    expect(proxyFor(new URL(url))?.href).toBe(excepted ? undefined : "http://proxy.example:3128/");
  });
});

test.each([
  ["https://me:secret@a.example/x@1/{{.Group}}.json", "https://a.example/x@1/{{.Group}}.json"],
  ["https://a.example/x?ref=v1&private_token=secret&sig=secret#secret", "https://a.example/x?ref=v1"],
  ["https://me:sec/ret@a.example/x", "https://a.example/x"],
  ["oci://me:secret@a.example/chart", "oci://a.example/chart"],
  ["charts/what?.yaml", "charts/what?.yaml"],
])("%s is shown as %s", (location, shown) => {
  expect(withoutCredentials(location)).toBe(shown);
  expect(scrubbed(`Error: "${location}" failed`)).toBe(`Error: "${shown}" failed`);
});
