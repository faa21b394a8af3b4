import type { Argv, CommandModule } from "yargs";
import { UsageError } from "../base/errors.ts";
import { Session } from "../run/session.ts";
import { CHECK_FLAGS, type FlagSpec } from "./flags.ts";
import { print } from "./terminal.ts";

/** The scripts call kubevet with this flag, and then the words up to the cursor. */
export const COMPLETE = "--get-yargs-completions";

// yargs' own scripts expand the candidates as shell words, and offer no file whose name starts as a command does.
const SCRIPTS = {
  bash: `_kubevet() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do COMPREPLY+=("$word"); done < <(kubevet ${COMPLETE} "\${COMP_WORDS[@]:1:COMP_CWORD}")
  if [ "$COMP_CWORD" = 1 ] && [ \${#COMPREPLY[@]} -gt 0 ]; then
    while IFS= read -r word; do COMPREPLY+=("$word"); compopt -o filenames 2>/dev/null; done < <(compgen -f -- "$2")
  fi
}
complete -o bashdefault -o default -F _kubevet kubevet
`,
  zsh: `#compdef kubevet
_kubevet() {
  local -a found
  found=(\${(f)"$(kubevet ${COMPLETE} "\${(@)words[2,CURRENT]}")"})
  compset -P '--*='
  compadd -a found
  if (( CURRENT == 2 || ! $#found )); then _files; fi
}
compdef _kubevet kubevet
`,
};

export const completionCommand: CommandModule<object, { shell?: string }> = {
  command: "completion [shell]",
  describe: "Print a completion script for bash or zsh",
  builder: (command) =>
    command
      .positional("shell", { type: "string", choices: Object.keys(SCRIPTS), describe: "bash or zsh (default: $SHELL)" })
      .example('eval "$(kubevet completion bash)"', "In ~/.bashrc")
      .example('eval "$(kubevet completion zsh)"', "In ~/.zshrc, after compinit"),
  handler: ({ shell = process.env.SHELL ?? "" }) => print(shell.includes("zsh") ? SCRIPTS.zsh : SCRIPTS.bash),
};

/** Prints what the last word may become. Nothing leaves the shell to offer files. */
export function completeCommand(typed: readonly string[], createParser: () => Argv): void {
  // bash splits `--format=json` into three words, and zsh leaves it as one.
  const words = typed.flatMap((word, index) =>
    word === "=" ? (index === typed.length - 1 ? "" : []) : (/^(--[^=]+)=(.*)$/s.exec(word)?.slice(1) ?? word),
  );
  const current = words.pop() ?? "";
  // Rule ids come from the repository's config, and go onto the command line unquoted.
  const fitting = candidatesFor(words, current, createParser).filter(
    (word) => word.startsWith(current) && /^[\w./-]+$/.test(word),
  );
  print([...new Set(fitting)].map((word) => `${word}\n`).join(""));
}

function candidatesFor(before: readonly string[], current: string, createParser: () => Argv): readonly string[] {
  if (before.includes("--")) return [];
  const specs: Readonly<Record<string, FlagSpec | undefined>> = CHECK_FLAGS;
  const previous = before.at(-1) ?? "";
  const flag = previous.startsWith("--") ? specs[previous.slice(2)] : undefined;
  if (flag?.type === "string") return flag.choices ?? [];

  const commandsAfter = (path: readonly string[]): string[] => askYargs(createParser(), [...path, ""]);
  const path: string[] = [];
  for (const word of before.slice(0, 2))
    if (!word.startsWith("-") && commandsAfter(path).includes(word)) path.push(word);
  if (current.startsWith("-")) {
    const flags = askYargs(createParser(), [...path, "--"]);
    return path.length ? flags : [...Object.keys(specs).map((name) => `--${name}`), ...flags];
  }
  if (path.length < before.length) return [];
  if (path[0] === "completion") return Object.keys(SCRIPTS);
  return path[0] === "explain" ? ruleIds() : commandsAfter(path).filter((word) => !word.startsWith("-"));
}

/** Only yargs knows each command's subcommands and flags. Under zsh it adds `:description`. */
function askYargs(parser: Argv, words: readonly string[]): string[] {
  let lines = "";
  void parser.completion("", false).parse([COMPLETE, "kubevet", ...words], {}, (_error, _flags, output) => {
    lines = output;
  });
  return lines.split("\n").map((line) => line.replace(/:.*/, ""));
}

function ruleIds(): string[] {
  const idsUnder = (config?: false): string[] => new Session({ config }).rules().map(({ id }) => id);
  try {
    return idsUnder();
  } catch (error) {
    if (error instanceof UsageError) return idsUnder(false);
    throw error;
  }
}
