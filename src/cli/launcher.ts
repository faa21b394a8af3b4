import { readFileSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";

type Command = typeof import("./main.ts");

const BUNDLE = "./kubevet.js";
const modules = new Map<string, { script: Script; exports: unknown }>();

/** Loads the command with the code that the build compiled: compiling it anew takes longer than a small check. */
export function load(): Command {
  const compiled = readCompiled(BUNDLE);
  if (compiled) return evaluate(BUNDLE, compiled) as Command;
  // From version 22, Node can keep such code itself.
  (require("node:module") as { enableCompileCache?: () => void }).enableCompileCache?.();
  return require(BUNDLE) as Command;
}

/** For the build: runs some commands, and saves the code that V8 compiled for them and for the libraries that they load. */
export async function precompile(commands: readonly (readonly string[])[]): Promise<void> {
  const { run } = evaluate(BUNDLE) as Command;
  for (const args of commands) await run(args);
  for (const [name, { script }] of modules) writeFileSync(compiledPath(name), script.createCachedData());
}

/** V8 takes compiled code only from its own version. */
function compiledPath(name: string): string {
  return `${__dirname}/${name.slice(0, -".js".length)}.${process.version}-${process.arch}.compiled`;
}

function readCompiled(name: string): Buffer | undefined {
  try {
    return readFileSync(compiledPath(name));
  } catch {
    return undefined;
  }
}

function requireBundled(name: string): unknown {
  if (!name.startsWith("./vendor/")) return require(name);
  return modules.get(name)?.exports ?? evaluate(name, readCompiled(name));
}

/** The build leaves only ASCII in each file, which is far quicker to read than UTF-8. */
function evaluate(name: string, cachedData?: Buffer): unknown {
  const filename = __dirname + name.slice(1);
  const source = `(function(module,exports,require,__filename,__dirname){${readFileSync(filename, "latin1")}\n})`;
  const script = new Script(source, { filename, cachedData });
  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, requireBundled, filename, __dirname);
  modules.set(name, { script, exports: module.exports });
  return module.exports;
}
