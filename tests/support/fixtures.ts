import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { checkFiles, checkFolder, makeChange, ROOT } from "./run.ts";

export const FIXTURES = join(ROOT, "fixtures");
const isFixed = (name: string) => name.includes(".fixed.");

/** A fixture is a file or a folder directly inside a group. Only `server` has groups inside it, as in rules/. */
export function fixturesIn(group: string): string[] {
  return readdirSync(group)
    .filter((name) => !isFixed(name))
    .map((name) => join(group, name))
    .flatMap((path) => (isGroup(path) ? fixturesIn(path) : [path]));
}

function isGroup(path: string) {
  const name = relative(FIXTURES, path);
  const inRules = join(ROOT, "rules", name);
  return statSync(path).isDirectory() && (name === basename(path) || existsSync(inRules));
}

export function filesOf(fixture: string): Record<string, string> {
  if (statSync(fixture).isFile()) return { [basename(fixture)]: readFileSync(fixture, "utf8") };
  const names = readdirSync(fixture, { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => statSync(join(fixture, name)).isFile() && !isFixed(name));
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(fixture, name), "utf8")]));
}

const BEFORE = /^_before[\\/]/;

/** `_before/` holds the files that the last commit has otherwise. An empty one stands for a file that it lacks. */
export function checkFixture(files: Record<string, string>) {
  const entries = Object.entries(files);
  const earlier = entries.flatMap(([name, text]) =>
    BEFORE.test(name) ? [[name.replace(BEFORE, ""), text] as const] : [],
  );
  if (earlier.length === 0) return checkFiles(files, argsOf(files));
  const now = Object.fromEntries(entries.filter(([name]) => !BEFORE.test(name)));
  const before = Object.entries({ ...now, ...Object.fromEntries(earlier) }).filter(([, text]) => text !== "");
  const changes = earlier.map(([name]) => [name, now[name] ?? null]);
  return checkFolder(makeChange(Object.fromEntries(before), Object.fromEntries(changes)), argsOf(files));
}

export function argsOf(files: Record<string, string>) {
  return Object.values(files).flatMap((text) => /^# args: (.*)$/m.exec(text)?.[1].split(" ") ?? []);
}
