import { APPLICATION_SET, type BatchRule, defineBatchRule, type RuleInfo } from "../../src/api/index.ts";
import { expansionOf } from "./applications.ts";

function foundByExpanding(info: RuleInfo): BatchRule {
  return defineBatchRule({
    ...info,
    scope: "cluster",
    kinds: [APPLICATION_SET],
    collectors: [],
    check(objects, context) {
      for (const set of objects.ofKind(APPLICATION_SET)) {
        for (const finding of expansionOf(set, context).findings) if (finding.rule === info.id) context.report(finding);
      }
    },
  });
}

export default [
  foundByExpanding({
    id: "invalid-application-set",
    outcome: "breaks",
    summary: "An ApplicationSet has a template or a generator that fails, or makes two Applications of one name.",
    why: "The server stores the set. Its controller then reports an error, or makes Applications with a parameter left unfilled.",
    cure: "Use the parameters that the generators give, in the syntax that `goTemplate` chooses.",
    source: "https://argo-cd.readthedocs.io/en/stable/operator-manual/applicationset/GoTemplate/",
  }),
  foundByExpanding({
    id: "pattern-matches-nothing",
    outcome: "breaks",
    severity: "warning",
    summary: "A Git generator of an ApplicationSet has a pattern that matches nothing in this repository.",
    why: "The generator makes no Application of it, and Argo CD reports no error. Applications that it made before are deleted.",
    cure: "Correct the pattern. One for `directories` starts at the top, with no `./`, and its `*` is one name.",
    source: "https://argo-cd.readthedocs.io/en/stable/operator-manual/applicationset/Generators-Git/",
  }),
];
