import type { Path, Target } from "../../src/api/index.ts";

export const inPod = (...path: Path): Target => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  path: ["spec", "template", "spec", ...path],
});
export const inContainer = (...path: Path): Target => inPod("containers", 0, ...path);
