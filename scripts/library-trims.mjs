import { readFileSync } from "node:fs";

// What libraries set up as they load, and kubevet never uses. An upgrade that moves one fails the build.
const TRIMS = [
  // Only the parser is used, and to register every function takes longer than to parse all of a run's rules.
  [/cel-js[\\/]lib[\\/]evaluator\.js$/, /^register(?:Functions|Overloads)\(globalRegistry\)$/gm, ""],
  [/cel-js[\\/]lib[\\/]optional\.js$/, /registry\.registerConstant\('optional', .*/g, ""],
  // A collator starts ICU, and is only for an option that is never given.
  [/fast-levenshtein[\\/]levenshtein\.js$/, /typeof Intl !== "undefined"/g, "false"],
];

export const libraryTrimsPlugin = {
  name: "library-trims",
  setup(build) {
    for (const [filter, unused, replacement] of TRIMS) {
      build.onLoad({ filter }, ({ path }) => {
        const source = readFileSync(path, "utf8");
        const contents = source.replace(unused, replacement);
        if (contents === source) throw new Error(`${path} no longer has ${unused}`);
        return { contents, loader: "js" };
      });
    }
  },
};
