import builtinRules from "../../rules/index.ts";
import { packCollectors } from "../../rules/packs/index.ts";
import { UsageError } from "../base/errors.ts";
import { relativeTo } from "../base/paths.ts";
import { didYouMean } from "../base/spelling.ts";
import { quoted } from "../base/text.ts";
import { createRulebook, type Rulebook } from "../engine/rulebook.ts";
import { type Compiled, compilePack } from "../packs/compile.ts";
import { checkPack, readPack } from "../packs/file.ts";
import { readText } from "../system/read.ts";
import { type Config, layersOf } from "./config.ts";
import { configPath, type Settings } from "./settings.ts";

interface LoadedRules {
  readonly rulebook: Rulebook;
  /** Everything that the user's rules were made from. */
  readonly sources: readonly string[];
}

let standard: Rulebook | undefined;

/** The built-in rules with the user's own, from the config and its packs. */
export function loadRules({ config, packs }: Settings, cwd: string): LoadedRules {
  standard ??= createRulebook([...builtinRules, ...packCollectors]);
  if (!config) return { rulebook: standard, sources: [] };
  const files = packs.map((file) => readPackFile(file, cwd));
  const own = [...inlineRules(config), ...files.flatMap(({ rules }) => rules)];
  const ids = new Set(builtinRules.map(({ id }) => id));
  for (const { id } of own) {
    if (ids.has(id)) throw new UsageError(`${relativeTo(cwd, config.file)}: two rules have the id ${quoted(id)}`);
    ids.add(id);
  }
  checkRuleIds(config, ids, cwd);
  const rulebook = own.length ? createRulebook([...builtinRules, ...packCollectors, ...own]) : standard;
  return { rulebook, sources: [config.text, ...files.map(({ text }) => text)] };
}

function readPackFile(file: string, cwd: string): { text: string; rules: readonly Compiled[] } {
  const shown = relativeTo(cwd, file);
  const read = readText(file);
  if ("problem" in read) throw new UsageError(`${shown}: cannot read the pack: ${read.problem}`);
  return { text: read.text, rules: readPack(shown, read.text) };
}

function inlineRules(config: Config): readonly Compiled[] {
  const { customRules } = config.values;
  if (!customRules) return [];
  const [fault] = checkPack(customRules);
  if (fault) throw config.fault(["customRules", ...fault.path], fault.message);
  return compilePack(customRules);
}

/** A severity for a misspelled rule would do nothing, in silence. */
function checkRuleIds(config: Config, known: ReadonlySet<string>, cwd: string): void {
  const overrides = config.values.overrides ?? [];
  const isInOtherPack = (id: string): boolean =>
    overrides.some(({ packs = [] }) =>
      packs.some((pack) => readPackFile(configPath(config, pack), cwd).rules.some((rule) => rule.id === id)),
    );
  for (const { section, path } of layersOf(config)) {
    const id = Object.keys(section.rules ?? {}).find((key) => !known.has(key) && !isInOtherPack(key));
    if (id) throw config.fault([...path, "rules", id], `there is no rule ${quoted(id)}${didYouMean(id, known)}`, "key");
  }
}
