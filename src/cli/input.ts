import { createReadStream, fstatSync } from "node:fs";
import { UsageError } from "../base/errors.ts";
import type { Session } from "../run/session.ts";
import { statOf } from "../system/file-state.ts";
import { readStream } from "../system/read.ts";
import type { Encoding } from "../yaml/encoding.ts";
import { attendStream } from "./long-run.ts";
import { isTerminal, tell } from "./terminal.ts";

export const STDIN_NAME = "<stdin>";

export interface Input {
  /** What to check. Pipes go by the names that the session knows them by. */
  readonly paths: readonly string[];
  readonly stdin?: { readonly name: string; readonly text: string; readonly encoding: Encoding };
}

/** Reads standard input and any named pipes, such as `<(kustomize build)`, into the session. */
export async function openInput(session: Session, given: readonly string[], stdinFilename?: string): Promise<Input> {
  // Most often a shell variable that is not set.
  if (given.includes("")) throw new UsageError("a path is empty");
  const paths = given.filter((path) => path !== "-");
  const wantsStdin = paths.length < given.length || stdinFilename !== undefined;
  if (!wantsStdin && paths.length === 0 && !session.options.deleted) {
    // Only for a person: in CI, standard input is often a pipe that is not meant for us, and must not be read.
    if (isTerminal(2) && isRedirected()) tell("checking this folder; to check standard input, run `kubevet -`");
    return { paths: ["."] };
  }
  if (stdinFilename && statOf(stdinFilename)?.isDirectory()) {
    throw new UsageError(`--stdin-filename ${stdinFilename}: it is a folder`);
  }
  for (const path of paths) {
    const stats = statOf(path);
    if (stats?.isFIFO() || stats?.isSocket()) session.setStream(path, await readStream(createReadStream(path)));
  }
  if (!wantsStdin) return { paths };

  const read = await readStream(standardInput());
  const name = stdinFilename ?? STDIN_NAME;
  // An empty pipe most often means that the command before it failed.
  if (!stdinFilename && "text" in read && read.text.trim() === "") throw new UsageError("standard input is empty");
  if ("text" in read) attendStream(read.text);
  if (stdinFilename) session.setBuffer(name, read);
  else session.setStream(name, read);
  return { paths: [...paths, name], stdin: "text" in read ? { name, ...read } : undefined };
}

export function standardInput(): AsyncIterable<Uint8Array> {
  if (isTerminal(0)) throw new UsageError("standard input is a terminal; pipe manifests in, or name files");
  return process.stdin;
}

function isRedirected(): boolean {
  const stats = fstatSync(0);
  return stats.isFIFO() || stats.isFile();
}
