import { createReadStream, readdirSync } from "node:fs";
import { join } from "node:path";
import { causeOf, UsageError } from "../base/errors.ts";
import { absolute } from "../base/paths.ts";
import { compareText, counted } from "../base/text.ts";
import { Session } from "../run/session.ts";
import type { Source } from "../split/bundle.ts";
import { VERBS } from "../split/commands.ts";
import { writePhases } from "../split/files.ts";
import { planSplit } from "../split/plan.ts";
import { statOf } from "../system/file-state.ts";
import { readStream, readText } from "../system/read.ts";
import { parseArguments } from "./arguments.ts";
import { type FlagSpec, optionsOf, SETTING_FLAGS } from "./flags.ts";
import { STDIN_NAME, standardInput } from "./input.ts";
import { print, tell } from "./terminal.ts";

export const SPLIT_FLAGS = {
  out: { type: "string", describe: "The folder to write the phases in" },
  force: { type: "boolean", describe: "Replace the phases that are there" },
  applier: {
    type: "string",
    choices: Object.keys(VERBS) as (keyof typeof VERBS)[],
    describe: "How the commands send the phases (default: kubectl-apply)",
  },
  crds: SETTING_FLAGS.crds,
  "kubernetes-version": SETTING_FLAGS["kubernetes-version"],
  config: SETTING_FLAGS.config,
  "no-config": SETTING_FLAGS["no-config"],
  "no-cache": SETTING_FLAGS["no-cache"],
} as const satisfies Record<string, FlagSpec>;

/** `kubevet split FILE... --out DIR`. Standard output gets the commands and nothing else, so that a shell can run it. */
export async function splitCommand(args: readonly string[]): Promise<void> {
  const { flags, paths } = parseArguments(args, SPLIT_FLAGS);
  if (paths.length === 0) throw new UsageError("name the files to split, or - for standard input");
  if (paths.includes("")) throw new UsageError("a path is empty");
  if (!flags.out) throw new UsageError("name the folder for the phases with --out");
  const session = new Session({ ...optionsOf(flags), literal: true });
  const sources = new Map<string, Source>();
  for (const path of paths.flatMap(filesAt)) {
    const name = path === "-" ? STDIN_NAME : path;
    const file = absolute(session.cwd, name);
    if (!sources.has(file)) sources.set(file, { file, name, text: await textAt(path, name) });
  }
  const { files, commands, notes } = planSplit(session, [...sources.values()], flags.out);
  writePhases(flags.out, files, [...sources.keys()], flags.force === true);
  for (const line of [`wrote ${counted(files.length, "file")} in ${flags.out}`, ...notes]) tell(line);
  print(`${commands.join("\n")}\n`);
}

/** A folder stands for what `kubectl apply -f` reads in it. */
function filesAt(path: string): string[] {
  if (path === "-" || !statOf(path)?.isDirectory()) return [path];
  let names: string[];
  try {
    names = readdirSync(path).filter((name) => /\.(?:ya?ml|json)$/.test(name));
  } catch (error) {
    throw new UsageError(`${path}: ${causeOf(error)}`);
  }
  const files = names.map((name) => join(path, name)).filter((file) => !statOf(file)?.isDirectory());
  if (files.length === 0) throw new UsageError(`${path}: no .yaml, .yml or .json file is directly in this folder`);
  return files.sort(compareText);
}

async function textAt(path: string, name: string): Promise<string> {
  const stream = path === "-" ? standardInput() : statOf(path)?.isFIFO() ? createReadStream(path) : undefined;
  const read = stream ? await readStream(stream) : readText(path);
  if ("problem" in read) throw new UsageError(`${name}: ${read.problem}`);
  if (read.encoding === "damaged") throw new UsageError(`${name}: some bytes are not valid text, and cannot be kept`);
  return read.text;
}
