import {
  defineRule,
  type Field,
  fieldsAt,
  finalText,
  HELM_RELEASE,
  isObject,
  type Json,
  mapsIn,
  quoted,
  writtenText,
} from "../../src/api/index.ts";
import { type Fault, findingAt } from "./fault.ts";

const KYVERNO = ["ClusterPolicy.kyverno.io", "Policy.kyverno.io"];
/** Kyverno takes the innermost braces first, and leaves those after a backslash. */
const VARIABLE = /(?<!\\)\{\{((?:\{[^{}]*\}|[^{}])*)\}\}/g;
const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`/g;
const LONGEST = 5000;

export default defineRule({
  id: "invalid-jmespath",
  outcome: "breaks",
  summary: "A Kyverno variable, or Grafana's `role_attribute_path`, is not JMESPath.",
  why: "Kyverno reads every `{{ }}` in a rule as JMESPath, even one that is meant for Helm or External Secrets, and refuses the policy. Grafana cannot work out a role, so users get the default one or cannot sign in.",
  cure: "Correct the expression. In Kyverno, write `\\{{` for braces that another program is to read.",
  source: "https://github.com/kyverno/kyverno/blob/main/pkg/engine/variables/vars.go",
  kinds: [...KYVERNO, "Grafana.integreatly.org", "Grafana.grafana.integreatly.org", HELM_RELEASE],
  check(object, { header, report }) {
    if (KYVERNO.includes(header.groupKind)) {
      for (const field of fieldsAt("spec.rules[*]", object).flatMap(stringsIn)) {
        const fault = variableFault(writtenText(field) ?? "");
        if (fault) report(findingAt(field, fault));
      }
      return;
    }
    for (const map of mapsIn(object)) {
      if (!map.value?.role_attribute_path) continue;
      const field = map.get("role_attribute_path");
      // Grafana reads it from an INI file, which drops the quotes around a value.
      const text = finalText(field)
        ?.trim()
        .replace(/^(["`])(.*)\1$/s, "$2");
      if (!text || text.includes("$") || isJmesPath(text)) continue;
      report({
        at: field.location,
        message: `${quoted(text)} is not JMESPath`,
        effect: "Grafana gives nobody a role by it",
      });
    }
  },
});

/** CEL and attestations have variables of their own. */
function stringsIn(field: Field<Json>): Field<Json>[] {
  const { raw, key } = field;
  if (typeof raw === "string") return raw.includes("{{") ? [field] : [];
  if (key === "cel" || key === "attestations") return [];
  const members = isObject(raw) ? Object.keys(raw).map((name) => field.get(name)) : (field as Field<Json[]>).items();
  return members.flatMap(stringsIn);
}

function variableFault(text: string): Fault | undefined {
  if (text.length > LONGEST * 10 || /\$\{|\.(?:Values|Release)\./.test(text)) return undefined;
  for (const { 0: whole, 1: inner = "", index } of text.matchAll(VARIABLE)) {
    const expression = inner.trim().replace(/^-\s*/, "");
    // A reference, `$(./path)`, is replaced before the variables are.
    if (expression.includes("$(") || isJmesPath(expression)) continue;
    return {
      range: { start: index, end: index + whole.length },
      message: `Kyverno reads ${quoted(whole)} as a variable, and it is not JMESPath`,
      effect: "Kyverno refuses the policy",
      help: /^[."`]/.test(expression) ? "if another program is to read the braces, write `\\{{`" : undefined,
    };
  }
  return undefined;
}

function isJmesPath(expression: string): boolean {
  if (expression.length > LONGEST) return true;
  // Go's parser reads a literal only when it runs, and this one fails on `@` at the start of a bracket.
  const plain = expression.replace(QUOTED, (text) => (text.startsWith('"') ? "name" : "`1`")).replaceAll("@", "name");
  if (/["']/.test(plain) || plain.replaceAll("`1`", "").includes("`")) return false;
  // The package has no types of its own.
  const { compile } = require("jmespath") as { compile: (expression: string) => unknown };
  try {
    compile(plain);
    return true;
  } catch {
    return false;
  }
}
