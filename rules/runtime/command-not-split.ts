import {
  containersOf,
  defineRule,
  type Field,
  fieldsAt,
  finalText,
  type Json,
  quoted,
  WORKLOADS,
} from "../../src/api/index.ts";

const COMMANDS = [
  "command[0]",
  ...["livenessProbe", "readinessProbe", "startupProbe", "lifecycle[*]"].map((owner) => `${owner}.exec.command[0]`),
];
/** A bare program and more, or a path and then a flag or another path. A folder's name may hold a space. */
const WHOLE_LINE = /^[\w.-]+ +\S|^\.?\/\S+ +(?:-|\.?\/|\d+$)/;

export default defineRule({
  id: "command-not-split",
  outcome: "breaks",
  summary: "The first item of a `command` is a whole command line.",
  why: "No shell reads it. The runtime looks for a program with that very name, spaces included, and finds none.",
  cure: "Write each word as an item, or run the line with `[sh, -c, ...]`.",
  source: "https://kubernetes.io/docs/tasks/inject-data-application/define-command-argument-container/",
  kinds: WORKLOADS,
  check(workload, { report }) {
    for (const container of containersOf(workload)) {
      for (const field of COMMANDS.flatMap((path) => fieldsAt(path, container as Field<Json>))) {
        const text = finalText(field);
        if (!text || !WHOLE_LINE.test(text)) continue;
        const message = `${quoted(text)} is taken for the name of one program`;
        report({ at: field.location, message, effect: "it is not found, so it never runs" });
      }
    }
  },
});
