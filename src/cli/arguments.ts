import { UsageError } from "../base/errors.ts";
import { didYouMean } from "../base/spelling.ts";
import { listed, quoted } from "../base/text.ts";
import { statOf } from "../system/file-state.ts";
import type { FlagSpec, FlagValues } from "./flags.ts";

/** Flags that hands bring along from kubeconform and kubectl, without their dashes. */
const HABITS: ReadonlyMap<string, string> = new Map([
  ["strict", "kubevet is always strict"],
  ["summary", "the summary is always printed"],
  ["ignore-missing-schemas", "that is the default, and `--require-schemas` is its opposite"],
  ["ignore-filename-pattern", "use `ignore` in .kubevet.yaml"],
  ["output", "use `--format`"],
  ["o", "use `--format`"],
  ["f", "name files and folders without a flag"],
  ["v", "did you mean `--version`?"],
]);

/** Reads a check's arguments from the same table as yargs, which takes longer to load than a small check does to run. */
export function parseArguments<T extends Record<string, FlagSpec>>(
  args: readonly string[],
  specs: T,
): { flags: FlagValues<T>; paths: string[] } {
  const flags: Record<string, string | boolean | string[]> = {};
  const paths: string[] = [];
  const rest = args[Symbol.iterator]();
  for (const arg of rest) {
    if (arg === "--") return { flags: flags as FlagValues<T>, paths: paths.concat(Array.from(rest)) };
    if (arg === "-" || !arg.startsWith("-")) {
      paths.push(arg);
      continue;
    }
    const [, flag = arg, attached] = /^([^=]*)=(.*)$/s.exec(arg) ?? [];
    const name = flag.slice(2);
    const spec = flag.startsWith("--") && Object.hasOwn(specs, name) ? specs[name] : undefined;
    if (!spec) {
      // pre-commit puts the user's flags and then the files after a hook's command, so there is no place for `--`.
      if (!statOf(arg)) throw new UsageError(`there is no flag ${quoted(flag)}${adviceOn(flag, Object.keys(specs))}`);
      paths.push(arg);
      continue;
    }
    const value =
      spec.type === "boolean" ? switchValue(flag, attached) : textValue(flag, attached ?? rest.next().value, spec);
    const earlier = flags[name];
    flags[name] = spec.repeatable ? [...(Array.isArray(earlier) ? earlier : []), String(value)] : value;
  }
  return { flags: flags as FlagValues<T>, paths };
}

function adviceOn(flag: string, names: readonly string[]): string {
  const habit = HABITS.get(flag.replace(/^--?/, ""));
  const known = [...names, "help", "version"].map((name) => `--${name}`);
  return habit ? `; ${habit}` : didYouMean(flag, known) || "; see `kubevet --help`";
}

function switchValue(flag: string, value = "true"): boolean {
  if (value !== "true" && value !== "false") throw new UsageError(`${flag} takes no value`);
  return value === "true";
}

function textValue(flag: string, value: string | undefined, { choices }: FlagSpec): string {
  if (!value || value.startsWith("--")) throw new UsageError(`${flag} needs a value`);
  if (choices && !choices.includes(value)) {
    throw new UsageError(`${flag} is ${quoted(value)}, and must be ${listed(choices)}${didYouMean(value, choices)}`);
  }
  return value;
}
