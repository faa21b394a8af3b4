import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { onTestFinished } from "vitest";
import { BIN, makeFolder, makeRepository } from "../support/run.ts";

type Handler = (request: IncomingMessage, response: ServerResponse) => void;
export type Routes = Record<string, string | Uint8Array | Handler>;

/** A loopback server for one test. Its routes may be changed as it runs; `*` takes every other path. */
export async function serve(routes: Routes) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const route = routes[request.url!.split("?")[0]!] ?? routes["*"];
    if (typeof route === "function") route(request, response);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { server, host, url: `http://${host}`, routes, requests, stop, paths: () => requests.map(({ url }) => url) };
}

export const PROXY_VARIABLES = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"].flatMap((name) => [
  name,
  name.toUpperCase(),
]);

/** The variables of a machine with an empty store and cache, and no proxy. */
export function newMachine() {
  const home = makeFolder();
  const unset = Object.fromEntries(PROXY_VARIABLES.map((name) => [name, ""]));
  return { ...unset, KUBEVET_STORE: join(home, "store"), KUBEVET_CACHE_DIR: join(home, "cache") };
}

/** The built command in a folder. It runs asynchronously, so that this process can answer its requests. */
export function kubevetIn(cwd: string, env: NodeJS.ProcessEnv = newMachine()) {
  const run = (...args: string[]) =>
    new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
      execFile(process.execPath, [BIN, ...args], { cwd, env: { ...process.env, ...env } }, (error, stdout, stderr) =>
        resolve({ status: Number(error?.code ?? 0), stdout, stderr }),
      );
    });
  const schemas = async (...args: string[]) => {
    const { status, stdout, stderr } = await run("schemas", ...args);
    if (status !== 0) throw new Error(`exit ${status}: ${stderr}`);
    return stdout + stderr;
  };
  const check = async (...args: string[]) => {
    const { stdout, stderr } = await run("--format", "json", ...args);
    if (!stdout) throw new Error(stderr);
    const report = JSON.parse(stdout);
    const findings: Record<string, string>[] = report.findings;
    return { findings, rules: findings.map(({ rule }) => rule), summary: report.summary, said: stdout + stderr };
  };
  const lockText = () => readFileSync(join(cwd, "kubevet.lock"), "utf8");
  return { cwd, store: env.KUBEVET_STORE!, env, run, schemas, check, lockText, lock: () => JSON.parse(lockText()) };
}

export function newProject(files: Record<string, string | Uint8Array>, env?: NodeJS.ProcessEnv) {
  return kubevetIn(makeRepository(files), env);
}

function specOf(fields: readonly string[]) {
  return { type: "object", properties: Object.fromEntries(fields.map((field) => [field, { type: "string" }])) };
}

/** A CRD of the group shop.example whose spec has these fields. */
export function crd(kind: string, ...fields: string[]) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", properties: { spec: specOf(fields) } } };
  const versions = [{ name: "v1", served: true, storage: true, schema }];
  return `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: ${plural}.shop.example }
spec:
  group: shop.example
  scope: Namespaced
  names: { kind: ${kind}, plural: ${plural} }
  versions: ${JSON.stringify(versions, null, 1).replaceAll("\n", "")}
`;
}

/** The same, as a catalog has it. */
export function catalogSchema(...fields: string[]) {
  return JSON.stringify({ type: "object", properties: { spec: { ...specOf(fields), additionalProperties: false } } });
}

export function resource(kind: string, field: string, name = "one") {
  return `---\napiVersion: shop.example/v1\nkind: ${kind}\nmetadata: { name: ${name} }\nspec:\n  ${field}: x\n`;
}

/** A .tgz with exactly these names, whatever they are. */
export function archive(files: Record<string, string | Uint8Array>) {
  const blocks = Object.entries(files).flatMap(([path, content]) => {
    const body = Buffer.from(content);
    const head = Buffer.alloc(512);
    new Header({ path, type: "File", size: body.length, mode: 0o644, mtime: new Date(0) }).encode(head);
    return [head, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export function chartFile(name: string) {
  return `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`;
}
