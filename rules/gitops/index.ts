import applicationSets from "./application-sets.ts";
import artifactPathNotFound from "./artifact-path-not-found.ts";
import chartPathNotFound from "./chart-path-not-found.ts";
import claimedTwice from "./claimed-twice.ts";
import placeholderLeft from "./placeholder-left.ts";
import projectForbids from "./project-forbids.ts";
import valueFileNotFound from "./value-file-not-found.ts";
import variableNotSubstituted from "./variable-not-substituted.ts";

export default [
  ...applicationSets,
  artifactPathNotFound,
  chartPathNotFound,
  claimedTwice,
  placeholderLeft,
  projectForbids,
  valueFileNotFound,
  variableNotSubstituted,
];
