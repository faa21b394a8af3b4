import { defineRule, quoted } from "../../src/api/index.ts";
import { type EmbeddedFile, embeddedFilesOf, HOLDS_FILES } from "./embedded-files.ts";
import { type Fault, findingAt } from "./fault.ts";
import { FILLERS, SYNTAX_FAULTS } from "./file-syntax.ts";
import { fillPlaceholders, isNearPlaceholder } from "./placeholders.ts";

export default defineRule({
  id: "invalid-embedded-file",
  outcome: "breaks",
  summary: "YAML, JSON or TOML inside a string does not parse.",
  why: "The server stores any string. The fault shows only when a program reads it: a file in a ConfigMap or a Secret, a chart's values in an Application, a dashboard. Tags, several documents, comments in JSON, and text that a template or a variable may reshape are let pass.",
  cure: "Correct the text. If it is a template, end its key in `.tmpl`.",
  source: "https://kubernetes.io/docs/concepts/configuration/configmap/",
  kinds: HOLDS_FILES,
  check(object, { header, report }) {
    for (const file of embeddedFilesOf(object, header)) {
      const { field, language, reader = "the program that reads it" } = file;
      const what = `the ${language} under ${quoted(field.key)}`;
      const fault = syntaxFault(file);
      if (!fault) continue;
      const message = `${what}${fault.outcome ? " was" : " does not parse:"} ${fault.message}`;
      report(findingAt(field, { ...fault, message, effect: fault.outcome ? undefined : `${reader} cannot load it` }));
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
