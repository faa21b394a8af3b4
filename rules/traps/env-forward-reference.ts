import type { EnvVar } from "../../schemas/types.d.ts";
import {
  type Built,
  containersOf,
  defineRule,
  type Field,
  type Finding,
  quoted,
  trace,
  WORKLOADS,
} from "../../src/api/index.ts";

// `$$` is an escaped dollar sign.
const REFERENCE = /\$(?:\$|\(([^()]+)\))/g;
// The kubelet sets these for Services before it reads the list.
const SERVICE_VARIABLE = /_SERVICE_(?:HOST|PORT)|^KUBERNETES_PORT/;

export default defineRule({
  id: "env-forward-reference",
  outcome: "breaks",
  summary: "A variable uses `$(NAME)` ahead of the entry that sets `NAME`.",
  why: "`$(NAME)` is replaced only by variables listed earlier. Otherwise the container gets the text `$(NAME)` itself.",
  cure: "Move the entry that sets the variable above the one that uses it.",
  kinds: WORKLOADS,
  check(workload, { built, report }) {
    for (const container of containersOf(workload)) {
      // `envFrom` is read first, and may set anything.
      if (!container.at("envFrom").empty) continue;
      const variables = container.at("env").items();
      if (variables.some((variable) => textOf(variable).includes("$(")))
        forwardReferences(variables, built).forEach(report);
    }
  },
});

function textOf(variable: Field<EnvVar>): string {
  return variable.at("value").value ?? "";
}

function writerOf(built: Built, variable: Field<EnvVar>): string {
  return trace(built, [...variable.path, "value"]).at.object.file;
}

function forwardReferences(variables: readonly Field<EnvVar>[], built: Built): Finding[] {
  const firstSet = new Map(variables.map((variable, index) => [variable.at("name").value, index] as const).reverse());
  const findings: Finding[] = [];
  for (const [index, variable] of variables.entries()) {
    for (const name of new Set(Array.from(textOf(variable).matchAll(REFERENCE), (match) => match[1]))) {
      const setAt = name === undefined ? -1 : (firstSet.get(name) ?? -1);
      const later = variables[setAt];
      if (!name || !later || setAt <= index || SERVICE_VARIABLE.test(name)) continue;
      findings.push({
        at: variable.at("value").location,
        message: `${quoted(`$(${name})`)} is used before ${quoted(name)} is set`,
        effect: `the container gets the text ${quoted(`$(${name})`)}, not the value`,
        help:
          writerOf(built, later) !== writerOf(built, variable)
            ? `kustomize puts a patch's variables first, so list ${quoted(name)} in the patch too, above this entry`
            : `move ${quoted(name)} above this entry`,
        related: [{ at: later.at("name").location, label: "set only here" }],
      });
    }
    // It could be any name, so every later reference may be to it.
    if (variable.at("name").unknown) break;
  }
  return findings;
}
