import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type JsonObject, stringify } from "../../src/base/json.ts";
import type { ChartFiles } from "../../src/model/chart.ts";

function helmRelease(name: string, values: JsonObject): JsonObject {
  const chart = { spec: { chart: "./chart", sourceRef: { kind: "GitRepository", name: "flux-system" } } };
  return {
    apiVersion: "helm.toolkit.fluxcd.io/v2",
    kind: "HelmRelease",
    metadata: { name },
    spec: { interval: "1h", chart, values },
  };
}

/** A repository that holds the chart, and a HelmRelease of it for each set of values. */
export async function withRepository<T>(
  files: ChartFiles,
  all: readonly JsonObject[],
  use: (root: string, releases: string[]) => Promise<T>,
): Promise<T> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "kubevet-charts-")));
  const write = (name: string, content: string | Uint8Array): string => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
    return name;
  };
  try {
    write(".git/HEAD", "");
    for (const [name, bytes] of files) write(`chart/${name}`, bytes);
    const releases = all.map((values, index) =>
      write(`releases/${index}.yaml`, stringify(helmRelease(`release-${index}`, values))),
    );
    return releases.length > 0 ? await use(root, releases) : await use(root, [write("releases/none.yaml", "")]);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
