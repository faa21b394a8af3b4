// Has the launcher save compiled code for the paths that most checks take. The build runs this with the output discarded.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cachedDataVersionTag } from "node:v8";

/** Every start reads all that is saved, so the groups of rarer input are left out. */
const GROUPS = ["incidents", "order", "traps", "gitops", "repository", "runtime", "strings", "charts"];

const { precompile } = createRequire(import.meta.url)("../dist/launcher.js");
const folder = mkdtempSync(join(tmpdir(), "kubevet-build-"));
try {
  const repository = join(folder, "repository");
  mkdirSync(join(repository, ".git"), { recursive: true });
  for (const group of GROUPS) cpSync(`fixtures/${group}`, join(repository, group), { recursive: true });
  writeFileSync(join(repository, ".gitignore"), "*.tmp\n/build/\n");
  process.env.KUBEVET_CACHE_DIR = join(folder, "cache");
  const flags = cachedDataVersionTag();
  await precompile([[repository], [repository]]);
  if (cachedDataVersionTag() !== flags) throw new Error("a run changed V8's flags, so no start could use its code");
  // The fixtures have findings.
  if (process.exitCode === 1) process.exitCode = 0;
} finally {
  rmSync(folder, { recursive: true });
}
