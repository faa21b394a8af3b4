import { createHash } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { makeFolder, writeFiles } from "../support/run.ts";
import { archive, newMachine, newProject, type Routes, serve } from "./support.ts";

type Files = Record<string, string | Uint8Array>;

export const sha256 = (bytes: Uint8Array | string) => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;

/** A chart that reads the one value `key`. */
export function packedChart(name: string, version: string, key = "replicas", others: Files = {}) {
  const files = {
    "Chart.yaml": `apiVersion: v2\nname: ${name}\nversion: ${version}\n`,
    "values.yaml": `${key}: 1\n`,
    "templates/map.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\ndata:\n  a: "{{ .Values.${key} }}"\n`,
    ...others,
  };
  return archive(Object.fromEntries(Object.entries(files).map(([path, text]) => [`${name}/${path}`, text])));
}

/** The routes of a chart repository, from archives by `name version`. Its index is laid out as Helm writes one. */
export function repositoryRoutes(charts: Record<string, Uint8Array>): Routes {
  const all = Object.entries(charts).map(([label, bytes]) => ({
    label,
    bytes,
    file: `${label.replace(" ", "-")}.tgz`,
  }));
  const entries = [...new Set(all.map(({ label }) => label.split(" ")[0]))].map((name) => {
    const own = all.filter(({ label }) => label.startsWith(`${name} `));
    const lines = own.map(
      ({ label, bytes, file }) =>
        `  - digest: ${sha256(bytes).slice(7)}\n    urls:\n    - ${file}\n    version: ${label.split(" ")[1]}\n`,
    );
    return `  ${name}:\n${lines.join("")}`;
  });
  const index = `apiVersion: v1\nentries:\n${entries.join("")}generated: "2026-01-01T00:00:00Z"\n`;
  return { "/index.yaml": index, ...Object.fromEntries(all.map(({ file, bytes }) => [`/${file}`, bytes])) };
}

export function manifestOf(bytes: Uint8Array) {
  const layer = { mediaType: "application/vnd.cncf.helm.chart.content.v1.tar+gzip", digest: sha256(bytes) };
  return JSON.stringify({ schemaVersion: 2, layers: [{ mediaType: "text/plain", digest: sha256("") }, layer] });
}

/** A registry with the chart `charts/web`, by tag. It lists one tag a page, and grants tokens to those that `admits`. */
export async function serveRegistry(
  tags: Record<string, Uint8Array>,
  admits = (_request: IncomingMessage, _form: string) => true,
) {
  const blobs = await serve(Object.fromEntries(Object.values(tags).map((bytes) => [`/${sha256(bytes)}`, bytes])));
  const registry = await serve({
    "/token": (request, response) => {
      let form = "";
      request.on("data", (chunk) => (form += chunk));
      request.on("end", () => response.writeHead(admits(request, form) ? 200 : 401).end('{"token": "granted"}'));
    },
    "*": (request, response) => {
      const { pathname, searchParams } = new URL(request.url!, "http://host");
      const [, what, reference = ""] = /^\/v2\/charts\/web\/(\w+)\/(.+)/.exec(pathname) ?? [];
      const names = Object.keys(tags);
      const page = Number(searchParams.get("last"));
      const found = tags[reference] ?? Object.values(tags).find((bytes) => sha256(manifestOf(bytes)) === reference);
      if (request.headers.authorization !== "Bearer granted") {
        response.writeHead(401, { "www-authenticate": `Bearer realm="${registry.url}/token",service="mock"` }).end();
      } else if (what === "tags") {
        const link = page + 1 < names.length ? { link: `<${pathname}?last=${page + 1}>; rel="next"` } : {};
        response.writeHead(200, link).end(JSON.stringify({ tags: [names[page]] }));
      } else if (what === "blobs") response.writeHead(307, { location: `${blobs.url}/${reference}` }).end();
      else response.writeHead(found && what ? 200 : 404).end(found && manifestOf(found));
    },
  });
  return { registry, blobs };
}

export function helmRelease(name: string, version: string, values = "{}") {
  return `---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: ${name}, namespace: shop }
spec:
  interval: 1h
  chart: { spec: { chart: ${name}, version: "${version}", sourceRef: { kind: HelmRepository, name: charts } } }
  values: ${values}
`;
}

export function helmRepository(url: string) {
  return `---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: { name: charts, namespace: shop }
spec: { interval: 1h, url: "${url}"${url.startsWith("oci:") ? ", type: oci" : ""} }
`;
}

export function ociRelease(url: string, ref: string, values = "{}") {
  return `apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: { name: web, namespace: shop }
spec: { interval: 1h, url: "${url}", insecure: true, ref: ${ref} }
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: web, namespace: shop }
spec:
  interval: 1h
  chartRef: { kind: OCIRepository, name: web }
  values: ${values}
`;
}

/** A machine with no logins but those in `home`. */
export function machineWith(home: Files = {}) {
  const folder = makeFolder();
  writeFiles(folder, home);
  return {
    ...newMachine(),
    HELM_CONFIG_HOME: folder,
    DOCKER_CONFIG: folder,
    HELM_REGISTRY_CONFIG: "",
    HELM_REPOSITORY_CONFIG: "",
  };
}

/** Its catalog is an empty folder, so that a pull asks no server but the test's own. */
export function chartProject(files: Files, env: NodeJS.ProcessEnv = machineWith(), config = "") {
  return newProject({ ".kubevet.yaml": `catalogs: [catalog]\n${config}`, "catalog/.keep": "", ...files }, env);
}
