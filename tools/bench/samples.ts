import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isObject, type JsonObject } from "../../src/base/json.ts";
import { packagePath } from "../../src/system/package.ts";
import { readEntries } from "../../src/yaml/read.ts";

const LARGEST_SAMPLE = 16 * 1024;

export interface Sample {
  /** `project/file.yaml`. */
  readonly path: string;
  readonly text: string;
}

export interface Samples {
  readonly origin: string;
  readonly files: readonly Sample[];
  readonly crds: readonly JsonObject[];
}

/** The small manifests beneath a folder, and the CRDs in its `_crds` folders. Without one, the differential test's seeds. */
export function readSamples(folder: string | undefined): Samples {
  if (folder === undefined) return { origin: "the differential test's seeds", files: seeds(), crds: [] };
  const all = yamlFilesIn(folder);
  const isCrd = ({ path }: Sample): boolean => basename(dirname(path)) === "_crds";
  return {
    origin: folder,
    files: all.filter((sample) => !isCrd(sample) && sample.text.length <= LARGEST_SAMPLE),
    crds: all.filter(isCrd).flatMap(({ text }) => Array.from(readEntries(text), ({ value }) => value).filter(isObject)),
  };
}

function yamlFilesIn(folder: string): Sample[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".yaml"))
    .sort()
    .map((path) => ({ path, text: readFileSync(join(folder, path), "utf8") }));
}

function seeds(): Sample[] {
  return yamlFilesIn(packagePath("tools/differential/seeds")).flatMap(({ path, text }) =>
    text
      .split(/^---\n/m)
      .map((document, index) => ({ path: `${basename(path, ".yaml")}/${index}.yaml`, text: document })),
  );
}
