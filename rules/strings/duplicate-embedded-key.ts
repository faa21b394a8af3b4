import { defineRule, quoted, readEmbeddedYaml, within } from "../../src/api/index.ts";
import { embeddedFilesOf, HOLDS_FILES } from "./embedded-files.ts";

const MOST_REPEATS = 20;
/** Fluent Bit repeats a key to give a setting twice. */
const FLUENT_BIT = /^pipeline:.*\n(?:[ \t]*(?:#.*)?\r?\n){0,20}[ \t]+(?:inputs|filters|outputs):/m;
/** A template whose branches hide in comments is YAML as it stands, with a key once in each. */
const BRANCH_IN_COMMENT = /^[ \t]*#.*(?:\{\{|\{%|<%)-?\s*else/m;

export default defineRule({
  id: "duplicate-embedded-key",
  outcome: "breaks",
  severity: "warning",
  summary: "YAML inside a string has a key twice.",
  why: "A strict parser, such as Prometheus', refuses the text. Any other, such as Helm's, drops the earlier value. A lost `-` between two items of a list has this effect.",
  cure: "Merge the two, or start another item.",
  source: "https://yaml.org/spec/1.2.2/#3211-nodes",
  kinds: HOLDS_FILES,
  check(object, { header, report }) {
    for (const { field, language, text } of embeddedFilesOf(object, header)) {
      if (language !== "YAML" || FLUENT_BIT.test(text) || BRANCH_IN_COMMENT.test(text)) continue;
      for (const { at, message } of readEmbeddedYaml(text).repeatedKeys.slice(0, MOST_REPEATS)) {
        report({
          at: within(field, at),
          message: `in the YAML under ${quoted(field.key)}, ${header.groupKind === "Secret" ? "a key is written twice" : message}`,
          effect: "a strict parser refuses the text, and any other drops the earlier value",
        });
      }
    }
  },
});
