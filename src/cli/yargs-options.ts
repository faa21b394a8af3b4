import type { Options } from "yargs";
import { listed } from "../base/text.ts";
import type { FlagSpec } from "./flags.ts";

function helpFor({ describe, choices, repeatable }: FlagSpec): string {
  return `${describe}${repeatable ? "; repeatable" : ""}${choices ? `\nOne of ${listed(choices)}` : ""}`;
}

/** A table of flags as yargs takes it. */
export function yargsOptions(specs: Readonly<Record<string, FlagSpec>>): Record<string, Options> {
  const entries = Object.entries(specs).map(([name, spec]) => {
    const { type, choices, repeatable } = spec;
    return [name, { type, describe: helpFor(spec), choices, array: repeatable, requiresArg: type === "string" }];
  });
  return Object.fromEntries(entries);
}
