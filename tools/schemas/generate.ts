import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { messageOf } from "../../src/base/errors.ts";
import { type Json, stringAt } from "../../src/base/json.ts";
import { builtinSchemas } from "../../src/schemas/builtin.ts";
import { bundledSchemas, TESTED_MINOR } from "../../src/schemas/bundled.ts";
import { type BuiltinApi, builtinApiFrom, filesOf } from "../../src/schemas/openapi.ts";
import { writeAtomically } from "../../src/system/atomic.ts";
import { packagePath } from "../../src/system/package.ts";
import { type ApiServer, type ApiServerOptions, startApiServer } from "../cluster.ts";
import { compareSchemas } from "./compare.ts";
import { docsFrom } from "./descriptions.ts";
import { builtinApiFromSource } from "./from-source.ts";
import { markGatedFields } from "./gates.ts";
import { typesOf } from "./types.ts";

const USAGE = `usage: npm run schemas -- FOLDER...
       npm run schemas -- --source VERSION FOLDER
Each FOLDER holds the kube-apiserver and etcd of one Kubernetes version. Its schemas go to schemas/<version>.
With --source, it holds that version's modules: api, apimachinery, apiextensions-apiserver and kube-aggregator.
For a version that was made from a server, the result is only compared with that.`;

const EVERYTHING_ON = { "runtime-config": "api/all=true", "feature-gates": "AllAlpha=true,AllBeta=true" };

async function generate(programs: string): Promise<void> {
  const standard = await startFrom(programs, {});
  const everything = await startFrom(programs, EVERYTHING_ON);
  try {
    const minor = Number.parseInt(stringAt(await getter(standard)("/version"), "minor") ?? "", 10);
    const served = await builtinApiFrom(getter(standard));
    const api = await builtinApiFrom(getter(everything));
    markUnserved(api, served);
    await markGatedFields(api, standard, everything);
    write(api, packagePath("schemas", `1.${minor}`));
    if (minor !== TESTED_MINOR) return;
    const docs = Object.entries(await docsFrom(getter(standard), served));
    const lines = docs.map(([struct, fields]) => `"${struct}":${JSON.stringify(fields)}`);
    writeAtomically(packagePath("schemas", "descriptions.json"), `{\n${lines.join(",\n")}\n}\n`);
    writeAtomically(packagePath("schemas", "types.d.ts"), typesOf(served));
  } finally {
    standard.stop();
    everything.stop();
  }
}

function generateFromSource(minor: number, modules: string): void {
  const api = builtinApiFromSource(modules, minor);
  if (minor > TESTED_MINOR) return write(api, packagePath("schemas", `1.${minor}`));
  const folder = mkdtempSync(join(tmpdir(), "kubevet-schemas-"));
  write(api, folder);
  const made = builtinSchemas(folder, { source: "bundled", label: "source" });
  const { count, differences } = compareSchemas(made, bundledSchemas(minor));
  rmSync(folder, { recursive: true });
  console.log(
    [...differences, `${count - differences.length} of ${count} kinds and fields are as the server has them`].join(
      "\n",
    ),
  );
}

function write(api: BuiltinApi, folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  for (const [name, content] of filesOf(api)) writeAtomically(join(folder, name), content);
}

async function startFrom(programs: string, flags: ApiServerOptions["flags"]): Promise<ApiServer> {
  const path = process.env.PATH;
  process.env.PATH = [resolve(programs), path].join(delimiter);
  try {
    return await startApiServer({ flags });
  } finally {
    process.env.PATH = path;
  }
}

function getter(server: ApiServer): (path: string) => Promise<Json> {
  return async (path) => {
    const { status, body } = await server.send("GET", path);
    if (status !== 200) throw new Error(`${path} answered ${status}: ${body}`);
    return JSON.parse(body);
  };
}

function markUnserved(api: BuiltinApi, served: BuiltinApi): void {
  for (const [apiVersion, kinds] of Object.entries(api.kinds)) {
    for (const [kind, stored] of Object.entries(kinds)) {
      if (!served.kinds[apiVersion]?.[kind]) kinds[kind] = { ...stored, served: false };
    }
  }
}

async function main(args: readonly string[]): Promise<void> {
  const [flag, version = "", modules] = args;
  if (flag === "--source" && /^1\.\d+$/.test(version) && modules)
    return generateFromSource(Number(version.slice(2)), modules);
  if (flag === undefined || flag.startsWith("-")) throw new Error(USAGE);
  for (const folder of args) await generate(folder);
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
