import { type ChildProcess, spawn } from "node:child_process";
import { generateKeyPairSync, randomBytes } from "node:crypto";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export interface Answer {
  readonly status: number;
  readonly body: string;
  readonly warnings: readonly string[];
}

/** A real kube-apiserver and etcd on loopback, with no controllers and no nodes. */
export interface ApiServer {
  /** The path of a kubeconfig file for it. */
  readonly kubeconfig: string;
  /** Sends one request as an administrator, over a connection that is kept alive. A body is JSON, or a patch of `type`. */
  readonly send: (method: string, path: string, body?: string, type?: string) => Promise<Answer>;
  /** Ends both programs and deletes their data. */
  readonly stop: () => void;
}

export interface ApiServerOptions {
  /** Refuse an object whose namespace does not exist. */
  readonly namespaces?: boolean;
  /** Enforce the Pod Security labels of namespaces. */
  readonly podSecurity?: boolean;
  /** More flags for kube-apiserver. */
  readonly flags?: Readonly<Record<string, string>>;
}

const HOST = "127.0.0.1";
const START_LIMIT_MS = 110_000;
// These admission plugins judge an object by other objects, which a bare server does not have.
const PLUGINS_OFF = "ServiceAccount,Priority,RuntimeClass,MutatingAdmissionWebhook,ValidatingAdmissionWebhook";

/** Starts the `etcd` and `kube-apiserver` that are on PATH, on free ports, and waits until they are ready. */
export async function startApiServer(options: ApiServerOptions = {}): Promise<ApiServer> {
  const [port = 0, clientPort = 0, peerPort = 0] = await freePorts(3);
  const folder = mkdtempSync(join(tmpdir(), "kubevet-cluster-"));
  const token = randomBytes(16).toString("hex");
  const certificate = join(folder, "apiserver.crt");
  const kubeconfig = join(folder, "kubeconfig");
  writeCredentials(folder, token);
  writeFileSync(kubeconfig, kubeconfigFor(port, certificate, token));

  const programs = [
    launch(folder, "etcd", etcdFlags(clientPort, peerPort)),
    launch(folder, "kube-apiserver", { ...apiServerFlags(port, clientPort, options), ...options.flags }),
  ];
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const stop = (): void => {
    process.off("exit", stop);
    agent.destroy();
    for (const { child } of programs) child.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  process.on("exit", stop);

  try {
    await waitUntil(programs, async () => existsSync(certificate) && (await sender()("GET", "/readyz")).status === 200);
    return { kubeconfig, send: sender(), stop };
  } catch (error) {
    stop();
    throw error;
  }

  function sender(): ApiServer["send"] {
    const connection = { host: HOST, port, agent, ca: readFileSync(certificate) };
    return (method, path, body, type = "application/json") =>
      exchange(
        { ...connection, method, path, headers: { authorization: `Bearer ${token}`, "content-type": type } },
        body,
      );
  }
}

interface Program {
  readonly child: ChildProcess;
  /** Why it is no longer running. */
  readonly failure: () => string | undefined;
}

function launch(folder: string, name: string, flags: Record<string, string | number>): Program {
  const logFile = join(folder, `${name}.log`);
  const log = openSync(logFile, "w");
  const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  const child = spawn(name, args, { cwd: folder, stdio: ["ignore", log, log] });
  closeSync(log);
  let cannotStart: string | undefined;
  child.on("error", (error) => {
    cannotStart = `cannot run ${name}, which must be on PATH: ${error.message}`;
  });
  const ended = (): boolean => child.exitCode !== null || child.signalCode !== null;
  return {
    child,
    failure: () =>
      cannotStart ?? (ended() ? `${name} ended:\n${readFileSync(logFile, "utf8").slice(-2000)}` : undefined),
  };
}

async function waitUntil(programs: readonly Program[], ready: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + START_LIMIT_MS;
  // A refused connection only means that the server is not listening yet.
  while (!(await ready().catch(() => false))) {
    await sleep(250);
    const failure = programs.map((program) => program.failure()).find(Boolean);
    if (failure) throw new Error(failure);
    if (Date.now() > deadline) throw new Error(`kube-apiserver was not ready after ${START_LIMIT_MS / 1000} s`);
  }
}

function etcdFlags(clientPort: number, peerPort: number): Record<string, string> {
  const client = `http://${HOST}:${clientPort}`;
  const peer = `http://${HOST}:${peerPort}`;
  return {
    "data-dir": "etcd",
    "unsafe-no-fsync": "true",
    "listen-client-urls": client,
    "advertise-client-urls": client,
    "listen-peer-urls": peer,
    "initial-advertise-peer-urls": peer,
    "initial-cluster": `default=${peer}`,
  };
}

function apiServerFlags(port: number, etcdPort: number, options: ApiServerOptions): Record<string, string | number> {
  const off = [
    PLUGINS_OFF,
    ...(options.namespaces ? [] : ["NamespaceLifecycle"]),
    ...(options.podSecurity ? [] : ["PodSecurity"]),
  ];
  return {
    "etcd-servers": `http://${HOST}:${etcdPort}`,
    "bind-address": HOST,
    "advertise-address": HOST,
    "secure-port": port,
    "endpoint-reconciler-type": "none",
    "cert-dir": ".",
    "token-auth-file": "tokens.csv",
    "authorization-mode": "RBAC",
    "allow-privileged": "true",
    "service-account-issuer": "https://localhost",
    "service-account-key-file": "accounts.key",
    "service-account-signing-key-file": "accounts.key",
    "service-cluster-ip-range": "10.96.0.0/12,fd00:10:96::/112",
    "disable-admission-plugins": off.join(","),
  };
}

function writeCredentials(folder: string, token: string): void {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFileSync(join(folder, "accounts.key"), privateKey.export({ type: "sec1", format: "pem" }));
  writeFileSync(join(folder, "tokens.csv"), `${token},admin,admin,system:masters\n`);
}

function kubeconfigFor(port: number, certificate: string, token: string): string {
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": "local",
    clusters: [{ name: "local", cluster: { server: `https://${HOST}:${port}`, "certificate-authority": certificate } }],
    users: [{ name: "admin", user: { token } }],
    contexts: [{ name: "local", context: { cluster: "local", user: "admin" } }],
  });
}

/** All are held open together, so that no two are the same. */
async function freePorts(count: number): Promise<number[]> {
  const listeners = Array.from({ length: count }, () => createServer());
  await Promise.all(listeners.map((listener) => new Promise<void>((done) => listener.listen(0, HOST, done))));
  const ports = listeners.map((listener) => (listener.address() as AddressInfo).port);
  await Promise.all(listeners.map((listener) => new Promise((done) => listener.close(done))));
  return ports;
}

function exchange(options: Parameters<typeof request>[1], body: string | undefined): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const outgoing = request(options, (incoming) => {
      const chunks: Buffer[] = [];
      incoming.on("data", (chunk: Buffer) => chunks.push(chunk));
      incoming.on("error", reject);
      incoming.on("end", () => {
        const warnings = incoming.headersDistinct.warning ?? [];
        resolve({ status: incoming.statusCode ?? 0, body: Buffer.concat(chunks).toString(), warnings });
      });
    });
    outgoing.on("error", (error: NodeJS.ErrnoException) => {
      // The server closes an idle connection, and a caller that was busy meanwhile has not noticed.
      if (outgoing.reusedSocket && ["ECONNRESET", "EPIPE"].includes(error.code ?? "")) resolve(exchange(options, body));
      else reject(error);
    });
    outgoing.end(body);
  });
}
