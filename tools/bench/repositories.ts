import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { liesOutside } from "../../src/system/disk.ts";
import { repeated, writeAll, writeRepository } from "./inputs.ts";
import type { Command } from "./measure.ts";
import { type Bench, bareNode, kubevet, NODE, PEER, type Row, ratio } from "./rows.ts";
import { SCHEMA_TEMPLATE, schemaFiles } from "./schemas.ts";
import { SHAPES } from "./shapes.ts";

const VERSION = /^( +(?:- )?(?:image|tag|channel|version): [^\d\n#]*)\d+/m;
const WORKLOAD_NAME = /(?:deployment|release|subscription)\.ya?ml$/;

export function partsOf(given: string): { folder: string; file?: string } {
  const [, folder = given, file] = /^(..+):(.+\.ya?ml)$/.exec(given) ?? [];
  return { folder: resolve(folder), file };
}

/** A check of one file, in which a version is raised before each run, as most commits do. */
export function withEdits(cwd: string, file: string, ...flags: string[]): Command {
  const text = readFileSync(join(cwd, file), "utf8");
  if (!VERSION.test(text)) throw new Error(`${file} has no image, tag, channel or version to change`);
  let edits = 100;
  const before = (): void => {
    edits++;
    writeFileSync(
      join(cwd, file),
      text.replace(VERSION, (_, start: string) => start + edits),
    );
  };
  return { ...kubevet(cwd, ...flags, file), before };
}

/** The middle one, by path, of the workloads and releases that have a version. */
function fileToEdit(cwd: string): string {
  const files = readdirSync(cwd, { recursive: true, encoding: "utf8" })
    .filter((file) => WORKLOAD_NAME.test(file) && VERSION.test(readFileSync(join(cwd, file), "utf8")))
    .sort();
  const file = files[files.length >> 1];
  if (!file) throw new Error(`name the file to change in ${basename(cwd)}, as FOLDER:FILE`);
  return file;
}

function locationsOf({ folder, samples, catalog }: Bench): string[] {
  const own = join(folder, "schemas");
  if (!existsSync(own)) writeAll(own, schemaFiles(samples.crds));
  return [own, ...(catalog ? [catalog] : [])].map((top) => join(top, SCHEMA_TEMPLATE));
}

const flagsOf = (bench: Bench, flag: string): string[] => locationsOf(bench).flatMap((location) => [flag, location]);

function besidePeer(bench: Bench, work: string, target: number, cwd: string): Row {
  const args = ["-strict", "-ignore-missing-schemas", ...flagsOf(bench, "-schema-location"), "."];
  const peers = spawnSync("kubeconform", ["-v"]).error ? [] : [{ program: "kubeconform", args, cwd }];
  const own = kubevet(cwd, ...flagsOf(bench, "--schema-location"), "--no-cache", ".");
  const [time, peer] = bench.watch.race(3, own, ...peers);
  return ratio(`${work}, \`--no-cache\``, target, PEER, time, peer);
}

function* inRepository(bench: Bench, name: string, cwd: string, file: string): Generator<Row> {
  const hook = withEdits(cwd, file, ...flagsOf(bench, "--schema-location"));
  const [time, bare] = bench.watch.race(7, hook, bareNode(cwd));
  yield ratio(`${name}: \`${file}\` changed, second run`, 6, NODE, time, bare);
  yield besidePeer(bench, `${name}: whole`, 1.5, cwd);
}

/** The user's repositories, each in a copy, or else the generated ones. */
export function* inRepositories(bench: Bench): Generator<Row> {
  for (const { name, files, edited } of bench.repositories.length > 0 ? [] : SHAPES) {
    yield* inRepository(bench, name, writeRepository(join(bench.folder, name.replace(/\W+/g, "-")), files()), edited);
  }
  for (const [index, { folder, file }] of bench.repositories.map(partsOf).entries()) {
    const cwd = join(bench.folder, `repository-${index}`, basename(folder));
    cpSync(folder, cwd, { recursive: true, verbatimSymlinks: true, filter: (path) => basename(path) !== ".git" });
    mkdirSync(join(cwd, ".git"));
    const edited = file ?? fileToEdit(cwd);
    if (liesOutside(cwd, join(cwd, edited))) throw new Error(`${edited} leads out of the copy, so it is not changed`);
    yield* inRepository(bench, basename(folder), cwd, edited);
  }
}

export function ofSmallFiles(bench: Bench): Row[] {
  const cwd = writeRepository(join(bench.folder, "small"), repeated(bench.samples.files, 10_000));
  return [besidePeer(bench, "10,000 small files", 1, cwd)];
}
