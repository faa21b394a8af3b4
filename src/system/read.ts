import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { causeOf } from "../base/errors.ts";
import type { Unreadable } from "../model/tree.ts";
import { decodeText, type Encoding } from "../yaml/encoding.ts";
import { type FileState, stateOf } from "./file-state.ts";

const LARGEST_FILE = 256 * 1024 * 1024;
const scratch = Buffer.allocUnsafeSlow(64 * 1024);

const TOO_LARGE: Unreadable = { rule: "limit-exceeded", problem: "it is over the limit of 256 MiB for a file" };

/** How a file starts in a checkout that has no key for git's filter. */
const CIPHERS = [
  [Buffer.from("\0GITCRYPT\0"), "git-crypt"],
  [Buffer.from("# STRONGBOX ENCRYPTED RESOURCE"), "strongbox"],
  [Buffer.from("U2FsdGVkX1"), "transcrypt"],
] as const;

export function textOf(bytes: Uint8Array): { text: string; encoding: Encoding } | Unreadable {
  const cipher = CIPHERS.find(([mark]) => mark.every((byte, at) => bytes[at] === byte));
  if (cipher) return { rule: "skipped", problem: `encrypted with ${cipher[1]}` };
  const decoded = decodeText(bytes);
  return "problem" in decoded ? { rule: "invalid-yaml", problem: decoded.problem } : decoded;
}

export function readText(path: string, state = stateOf(path)): { text: string; encoding: Encoding } | Unreadable {
  const bytes = readBytes(path, state);
  return "problem" in bytes ? bytes : textOf(bytes);
}

/** The bytes of a small file hold only until the next read. */
export function readBytes(path: string, state: Pick<FileState, "type" | "size"> | undefined): Uint8Array | Unreadable {
  if (state && state.size > LARGEST_FILE) return TOO_LARGE;
  // Opening a FIFO would wait for a writer for ever.
  if (state?.type === "other") return { rule: "unreadable-file", problem: "it is not a regular file" };
  try {
    return (state && readSmall(path, state.size)) ?? readFileSync(path);
  } catch (error) {
    return { rule: "unreadable-file", problem: causeOf(error) };
  }
}

/** Reads into a buffer that is used again, with half the system calls. Nothing unless the file has the size expected. */
function readSmall(path: string, size: number): Buffer | undefined {
  if (size >= scratch.length) return undefined;
  const descriptor = openSync(path, "r");
  try {
    return readSync(descriptor, scratch, 0, scratch.length, 0) === size ? scratch.subarray(0, size) : undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** Reads a pipe to its end, or to the size limit. */
export async function readStream(stream: AsyncIterable<Uint8Array>): Promise<ReturnType<typeof textOf>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > LARGEST_FILE) return TOO_LARGE;
      chunks.push(chunk);
    }
  } catch (error) {
    return { rule: "unreadable-file", problem: causeOf(error) };
  }
  return textOf(Buffer.concat(chunks));
}
