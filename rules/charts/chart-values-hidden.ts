import { defineReleaseRule } from "../../src/api/index.ts";

export default defineReleaseRule({
  id: "chart-values-hidden",
  outcome: "dropped",
  severity: "warning",
  summary: "An Argo CD source has both `helm.values` and `helm.valuesObject`.",
  why: "Argo CD does not merge the two: once `valuesObject` is there, it ignores all of `values`.",
  cure: "Move what `values` has into `valuesObject`.",
  source: "https://argo-cd.readthedocs.io/en/stable/user-guide/helm/#helm-value-precedence",
  checkRelease(_, { release, report }) {
    if (release.hidden)
      report({ at: release.hidden, message: "Argo CD ignores `values`, since `valuesObject` is set" });
  },
});
