import { defineRule, type Field, fieldsAt, type Json, quoted, writtenText } from "../../src/api/index.ts";
import { type Fault, findingAt } from "./fault.ts";

const PLACES: Readonly<Record<string, readonly string[]>> = {
  ConfigMap: ['data["policy.csv"]', 'data["policy.*.csv"]'],
  "ArgoCD.argoproj.io": ["spec.rbac.policy"],
  "AppProject.argoproj.io": ["spec.roles[*].policies[*]"],
};
const FORMS = new Map([
  ["p", "p, subject, resource, action, object, effect"],
  ["g", "g, subject, role"],
]);
/** A variable or a template may stand for several fields, and a quoted field may hold a comma. */
const UNCOUNTABLE = /["$<]|\{\{/;

export default defineRule({
  id: "invalid-argocd-policy",
  outcome: "breaks",
  severity: "warning",
  summary: "A line of an Argo CD policy has the wrong number of fields, or a project's role names another project.",
  why: "Argo CD loads no policy that has such a line. A role's members are bound to `proj:PROJECT:ROLE`, so a line that was copied from another project grants them nothing.",
  cure: "Write `p, subject, resource, action, object, effect` or `g, subject, role`.",
  source: "https://github.com/argoproj/argo-cd/blob/master/util/rbac/rbac.go",
  kinds: Object.keys(PLACES),
  check(object, { header, report }) {
    if (header.groupKind === "ConfigMap" && header.name !== "argocd-rbac-cm") return;
    const project = header.kind === "AppProject" ? object.get("metadata").get("name").value : undefined;
    for (const field of (PLACES[header.groupKind] ?? []).flatMap((path) => fieldsAt(path, object as Field<Json>))) {
      for (const { 0: line, index } of (writtenText(field) ?? "").matchAll(/\S.*/g)) {
        const fault = line.startsWith("#") || UNCOUNTABLE.test(line) ? undefined : faultOf(line, project);
        if (fault) report(findingAt(field, { ...fault, range: { start: index, end: index + line.length } }));
      }
    }
  },
});

function faultOf(line: string, project: unknown): Omit<Fault, "range"> | undefined {
  const fields = line.split(",").map((field) => field.trim());
  const [sort = "", subject = ""] = fields;
  const form = FORMS.get(sort);
  if (form && fields.length !== form.split(",").length) {
    const message = `this line has ${fields.length} fields, and must be ${quoted(form)}`;
    return { message, effect: "Argo CD does not load the policy" };
  }
  const [, named] = /^proj:([^:]+):/.exec(subject) ?? [];
  if (sort !== "p" || typeof project !== "string" || named === undefined || named === project) return undefined;
  return {
    message: `the subject is a role of the project ${quoted(named)}, and this is ${quoted(project)}`,
    effect: "the line grants this role nothing",
  };
}
