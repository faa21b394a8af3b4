import { defineRule, quoted, readEmbeddedYaml } from "../../src/api/index.ts";
import { type EmbeddedFile, embeddedFilesOf, HOLDS_FILES } from "./embedded-files.ts";
import { type Fault, findingAt } from "./fault.ts";
import { FILLERS, SYNTAX_FAULTS } from "./file-syntax.ts";
import { fillPlaceholders, isNearPlaceholder } from "./placeholders.ts";

const MOST_REPEATS = 20;

export default defineRule({
  id: "invalid-embedded-file",
  outcome: "breaks",
  summary: "YAML, JSON or TOML inside a string does not parse, or the YAML has a key twice.",
  why: "The server stores any string. The fault shows only when a program reads it: a file in a ConfigMap or a Secret, a chart's values in an Application, a dashboard. Tags, several documents, comments in JSON, and text that a template or a variable may reshape are let pass.",
  cure: "Correct the text. If it is a template, end its key in `.tmpl`.",
  source: "https://kubernetes.io/docs/concepts/configuration/configmap/",
  kinds: HOLDS_FILES,
  check(object, { header, report }) {
    for (const file of embeddedFilesOf(object, header)) {
      const { field, language, reader = "the program that reads it" } = file;
      const what = `the ${language} under ${quoted(field.key)}`;
      const fault = syntaxFault(file);
      if (fault) {
        const message = `${what}${fault.outcome ? " was" : " does not parse:"} ${fault.message}`;
        report(findingAt(field, { ...fault, message, effect: fault.outcome ? undefined : `${reader} cannot load it` }));
      } else if (language === "YAML") {
        for (const { range, message } of repeatedKeys(file)) {
          const words = header.groupKind === "Secret" ? "a key is written twice" : message;
          const effect = "a strict parser refuses the text, and any other drops the earlier value";
          report(findingAt(field, { range, message: `in ${what}, ${words}`, effect, severity: "warning" }));
        }
      }
    }
  },
});

function syntaxFault({ text, language }: EmbeddedFile): Fault | undefined {
  const written = SYNTAX_FAULTS[language](text);
  if (!written) return undefined;
  const filled = fillPlaceholders(text, FILLERS[language]);
  if (filled.placeholders.length === 0) return written;
  const fault = filled.isReshaped ? undefined : SYNTAX_FAULTS[language](filled.text);
  if (!fault || isNearPlaceholder(filled, fault.range.start)) return undefined;
  return fault.outcome ? fault : { ...fault, severity: "warning" };
}

function repeatedKeys({ text }: EmbeddedFile): Fault[] {
  // Fluent Bit repeats a key to give a setting twice.
  if (/^pipeline:\s+(?:#.*\s+)*(?:inputs|filters|outputs):/m.test(text)) return [];
  const { repeatedKeys: repeats } = readEmbeddedYaml(text);
  // A template may write a key once in each of its branches.
  if (repeats.length === 0 || fillPlaceholders(text, FILLERS.YAML).isReshaped) return [];
  return repeats.slice(0, MOST_REPEATS).map(({ at, message }) => ({ range: at, message }));
}
