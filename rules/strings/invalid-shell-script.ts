import {
  defineRule,
  describesOtherObjects,
  type Field,
  isList,
  type JsonObject,
  mapsIn,
  writtenText,
} from "../../src/api/index.ts";
import { findingAt } from "./fault.ts";
import { shellFault } from "./shell.ts";

const SHELL = /^(?:\/\S*\/)?(?:ba|da|a)?sh$/;
const FLAGS = /^-[ceilux]+$/;
const TEMPLATE = /\{[{%]|<%/;

export default defineRule({
  id: "invalid-shell-script",
  outcome: "breaks",
  severity: "warning",
  summary: "The script of a `sh -c` leaves a quote, a substitution, an `if`, a loop or a `case` open.",
  why: "The shell runs the commands before the fault, and then exits with a syntax error. YAML's `>` often causes it, by joining lines that have no `;`.",
  cure: "Close what is open, and write a script of several lines with `|`.",
  source: "https://pubs.opengroup.org/onlinepubs/9799919799/utilities/V3_chap02.html",
  kinds: "*",
  check(object, { header, report }) {
    if (describesOtherObjects(header) || header.groupKind === "Secret") return;
    for (const map of mapsIn(object)) {
      const field = isList(map.value?.command) ? scriptOf(map) : undefined;
      const script = field && writtenText(field);
      const fault = script && !TEMPLATE.test(script) ? shellFault(script) : undefined;
      if (field && fault) report(findingAt(field, { ...fault, effect: "the shell stops there, and fails" }));
    }
  },
});

function scriptOf(container: Field<JsonObject>): Field<unknown> | undefined {
  const [program, ...words] = ["command", "args"].flatMap((key) => container.get<unknown[]>(key).items());
  if (!SHELL.test(String(program?.value))) return undefined;
  const first = words.findIndex(({ value }) => !FLAGS.test(String(value)));
  const isCommand = first > 0 && words.slice(0, first).some(({ value }) => String(value).includes("c"));
  return isCommand ? words[first] : undefined;
}
