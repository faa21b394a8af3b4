import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isObject, type JsonObject } from "../../src/base/json.ts";
import { kindsOfCrd } from "../../src/model/crd.ts";
import { CRD, describeObject, headerOf, splitApiVersion } from "../../src/model/object.ts";
import type { KindSchema } from "../../src/model/schema.ts";
import { bundledSchemas } from "../../src/schemas/bundled.ts";
import { packagePath } from "../../src/system/package.ts";
import { readEntries } from "../../src/yaml/read.ts";
import { pruned } from "./places.ts";

/** A valid object, from which mutants are made. */
export interface Seed {
  /** `network.yaml: Service web`. */
  readonly label: string;
  readonly object: JsonObject;
  readonly kind: KindSchema;
}

/** The seeds in the files whose names match, without what this Kubernetes version lacks. `lacking`: whole kinds. */
export function readSeeds(minor: number, only = /./, below = "seeds"): { seeds: Seed[]; lacking: string[] } {
  const folder = packagePath("tools", "differential", below);
  const files = readdirSync(folder).filter((file) => file.endsWith(".yaml") && only.test(file));
  const seeds: Seed[] = [];
  const lacking: string[] = [];
  const custom: KindSchema[] = [];
  for (const file of files.sort()) {
    for (const { value, problems, line } of readEntries(readFileSync(join(folder, file), "utf8"))) {
      if (!isObject(value) || problems.length > 0)
        throw new Error(`${file}:${line}: ${problems[0]?.message ?? "not an object"}`);
      const header = headerOf(value);
      const label = `${file}: ${describeObject(header)}`;
      custom.push(...kindsOfCrd(value, { source: "repository", label: file }));
      const kind =
        bundledSchemas(minor).find({ ...splitApiVersion(header.apiVersion), kind: header.kind }) ??
        custom.find((one) => one.kind === header.kind);
      const isBuiltin = kind?.builtin && header.groupKind !== CRD;
      if (kind?.served)
        seeds.push({ label, kind, object: isBuiltin ? (pruned(value, kind.schema) as JsonObject) : value });
      else lacking.push(label);
    }
  }
  return { seeds, lacking };
}
