import { readFileSync } from "node:fs";

// Brings js-yaml's parser closer to kubectl's. Each edit names how often its text occurs in the pinned version, so an
// upgrade that moves one fails the build. tests/yaml/read.test.ts covers every behaviour below.
const EDITS = [
  // Spreading gives the state a new hidden class on every call. `events` and `maxEvents` are new options.
  [
    1,
    /\.\.\.DEFAULT_PARSER_OPTIONS,\s+\.\.\.options,/g,
    'filename: "", maxDepth: options.maxDepth ?? 100, maxEvents: options.maxEvents ?? Infinity,',
  ],
  [1, /events: \[\](?=\s+\};\s+const nullpos)/g, "events: options.events ?? []"],
  [1, /state\.depth\+\+;/g, '$& if (state.events.length > state.maxEvents) throwError(state, "exceeded maxEvents");'],
  // Inside quotes and brackets, indentation does not count.
  [2, /throwError\(state, "deficient indentation"\);/g, ";"],
  [1, /state\.lineIndent >= nodeIndent(?=\) \{\s+multiline)/g, "inFlow || $&"],
  // A comment needs no space after a quote or a bracket.
  [1, /allowComments && hasSeparation/g, "allowComments"],
  [1, /hadWhitespace && /g, ""],
  // An anchor's name ends at the first character that is not a letter, a digit, `-` or `_`.
  [
    2,
    /(?<=const start = state\.position;\s+while \().*isFlowIndicator.*(?=\) state\.position\+\+;)/g,
    "/[\\w-]/.test(state.input[state.position])",
  ],
  // In brackets, only a space makes `:` or `-` an indicator.
  [2, / \|\| inFlow && isFlowIndicator\(following\)/g, ""],
  // A block scalar's header may stand at its key's indentation.
  [
    1,
    /allowBlockCollections && readBlockSequence\(state, blockIndent, props\)(?=;)/g,
    "$& || readBlockScalar(state, flowIndent, props)",
  ],
  // A blank line at the start of a block scalar sets its indentation too, so a line that has less ends it.
  [
    1,
    /(?<=column < maxLeadingIndent\) \{\s+state\.position = linePosition \+ column;\s+)throwError.*/g,
    "state.lineIndent = column; contentIndent = maxLeadingIndent; break;",
  ],
  // In brackets, `?` opens a key with no space after it.
  [1, /(?<=ch === 63) && isWsOrEol\(state\.input\.charCodeAt\(state\.position \+ 1\)\)(?=\) \{\s+isPair)/g, ""],
  // A tag may hold `,`, `[` and `]`, but not `#`.
  [1, / && !\(inFlow && isFlowIndicator\(ch\)\)/g, ""],
  [1, /(?<=PATTERN_FLOW_INDICATORS = ).*/g, "/[{}#]/;"],
  [1, /isVerbatim \? PATTERN_TAG_URI\.test\(tagName\) : PATTERN_TAG_SUFFIX/g, "PATTERN_TAG_URI"],
  // `\'` is an escape.
  [1, /return c === 48 \|\| c === 97/g, "return c === 39 || c === 48 || c === 97"],
  [1, /case 47: return "\/";/g, `$& case 39: return "'";`],
];

export const JS_YAML_MODULE = /js-yaml[\\/]dist[\\/]js-yaml\.mjs$/;

export function patchJsYaml(source) {
  return EDITS.reduce((text, [count, pattern, replacement]) => {
    if (text.match(pattern)?.length !== count) throw new Error(`js-yaml no longer has ${count} of ${pattern}`);
    return text.replace(pattern, replacement);
  }, source);
}

/** For esbuild. Only `import` reaches the patched module; `require("js-yaml")` would bundle a second copy. */
export const jsYamlPlugin = {
  name: "js-yaml-patch",
  setup(build) {
    build.onLoad({ filter: JS_YAML_MODULE }, ({ path }) => ({ contents: patchJsYaml(readFileSync(path, "utf8")) }));
  },
};
