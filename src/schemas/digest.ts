import { compareText } from "../base/text.ts";

/** Ignores a final line ending, which git and other hooks may change in a store that is committed. */
export function digestOf(text: string): string {
  return sha256(text.trimEnd());
}

export function sha256(content: string | Uint8Array): string {
  const { createHash } = require("node:crypto") as typeof import("node:crypto");
  return `sha256:${createHash("sha256").update(content).digest("hex")}`;
}

/** One digest for several named ones. */
export function digestOfAll(digests: Iterable<readonly [name: string, digest: string]>): string {
  const lines = [...digests].map(([name, digest]) => `${digest} ${name}`);
  return digestOf(lines.sort(compareText).join("\n"));
}

/** Enough of a digest to name a folder. */
export function shortDigest(digest: string): string {
  return digest.slice("sha256:".length).slice(0, 16);
}
