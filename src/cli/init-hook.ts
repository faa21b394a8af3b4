import { chmodSync, existsSync } from "node:fs";
import { delimiter } from "node:path";
import { UsageError } from "../base/errors.ts";
import { child, isList, isObject, type Json, jsonEquals } from "../base/json.ts";
import { inFolder, isWithin } from "../base/paths.ts";
import { Git } from "../system/git.ts";
import { readText } from "../system/read.ts";
import { encodeText } from "../yaml/encoding.ts";
import { newlineOf } from "../yaml/lines.ts";
import { readEntries } from "../yaml/read.ts";
import { fromHere, mentionsKubevet, writeInto } from "./init-files.ts";
import { say } from "./terminal.ts";

const PRE_COMMIT_CONFIG = ".pre-commit-config.yaml";
const LOCAL_COMMAND = "node_modules/.bin/kubevet";
/** These write git's hook themselves, and would replace ours. */
const OTHER_MANAGERS = [
  ...["lefthook", ".lefthook", ".config/lefthook"].flatMap((name) =>
    ["yml", "yaml", "toml", "json"].map((ending) => `${name}.${ending}`),
  ),
  ".husky/pre-commit",
  "prek.toml",
  "hk.pkl",
];

// `--deleted` comes through the pipe since the xargs of macOS runs nothing for empty input.
const gitHook = (command: string): string => `#!/bin/sh
{
  git diff --cached --name-only --diff-filter=d -z --line-prefix=./ -- ':(icase)*.yaml' ':(icase)*.yml' ':(icase)*.json'
  printf '%s\\0' --deleted
} | xargs -0 ${command} --try-against HEAD
`;

const preCommitEntry = (command: string): string => String.raw`- repo: local
  hooks:
    - id: kubevet
      name: kubevet
      entry: ${command} --try-against HEAD --deleted
      language: system
      files: (?i)\.(ya?ml|json)$|(^|/)Kustomization$
      always_run: true
      require_serial: true
      stages: [pre-commit]
      verbose: true
`;

export function hasHook(root: string): boolean {
  const folder = new Git(root).hooks()?.folder;
  const files = [PRE_COMMIT_CONFIG, ...OTHER_MANAGERS].map((name) => inFolder(root, name));
  return [...files, ...(folder ? [inFolder(folder, "pre-commit")] : [])].some(mentionsKubevet);
}

/** Joins pre-commit's config, or else writes git's own hook. Where something else runs the hooks, says what to add. */
export function addHook(root: string): void {
  const hooks = new Git(root).hooks();
  if (!hooks) throw new UsageError("a hook needs git, and a clone to run in");
  if (hasHook(root)) return say("A hook runs kubevet already.");
  const command = existsSync(inFolder(root, LOCAL_COMMAND)) ? LOCAL_COMMAND : "kubevet";
  const hook = inFolder(hooks.folder, "pre-commit");
  const others = [...OTHER_MANAGERS.map((name) => inFolder(root, name)), hook];
  const other = others.find((file) => existsSync(file));
  if (existsSync(inFolder(root, PRE_COMMIT_CONFIG))) {
    joinPreCommit(root, preCommitEntry(command));
    if (!existsSync(hook)) say("To turn it on in this clone: pre-commit install");
  } else if (other || (hooks.isMoved && !isWithin(root, hooks.folder))) {
    const holder = other
      ? `${fromHere(other)} holds this repository's hooks`
      : "core.hooksPath serves other clones too";
    say(`Added no hook, since ${holder}. Have it run this before a commit:`);
    say(
      `  ${command} --try-against HEAD --deleted -- ${other?.includes("lefthook.") ? "{staged_files}" : "STAGED_FILES"}`,
    );
  } else {
    writeInto(hooks.isMoved ? root : hooks.gitFolder, hook, gitHook(command));
    chmodSync(hook, 0o755);
  }
  if (command !== LOCAL_COMMAND && !isOnPath(command)) say("The hook needs kubevet on the PATH, where it is not yet.");
}

function isOnPath(command: string): boolean {
  // npx puts a folder of its own there, for one run.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("_npx"));
  return folders.some((folder) => existsSync(inFolder(folder, command)));
}

/** Adds lines and changes none, and only if the file then reads as before with one more item of `repos`. */
function joinPreCommit(root: string, entry: string): void {
  const read = readText(inFolder(root, PRE_COMMIT_CONFIG));
  const text = "text" in read && !read.text.includes("\ufffd") ? withEntry(read.text, entry) : undefined;
  if (text && "text" in read) return writeInto(root, PRE_COMMIT_CONFIG, encodeText(text, read.encoding), "Added to");
  say(`Left ${PRE_COMMIT_CONFIG} as it is. Add this to its \`repos\`:`);
  for (const line of entry.trimEnd().split("\n")) say(`  ${line}`);
}

function withEntry(text: string, entry: string): string | undefined {
  const [config, items] = [valueIn(text), valueIn(entry)];
  const repos = child(config, "repos");
  const block = /^repos:.*\r?\n(?:(?:[\s#-].*)?(?:\r?\n|$(?![^])))*/m.exec(text);
  if (!block || !isObject(config) || !isList(repos) || !isList(items)) return undefined;
  const newline = newlineOf(text);
  const indent = /^( *)-/m.exec(block[0])?.[1] ?? "";
  const lines = entry.trimEnd().split("\n");
  // Blank lines and comments at the margin belong to what follows.
  const end = block.index + block[0].replace(/(?:\r?\n(?:#.*)?)*$/, "").length;
  const joined = text.slice(0, end) + lines.map((line) => newline + indent + line).join("") + text.slice(end);
  return jsonEquals(valueIn(joined), { ...config, repos: [...repos, ...items] }) ? joined : undefined;
}

function valueIn(text: string): Json | undefined {
  const [first, ...rest] = readEntries(text);
  return rest.length === 0 ? first?.value : undefined;
}
