import { describe, expect, test } from "vitest";
import { object, scenario, textsOf } from "../support/repositories.ts";
import { checkFiles } from "../support/run.ts";

describe("a feature gate", () => {
  const target = { type: "Value", value: "1" };
  const spec = {
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
    minReplicas: 0,
    maxReplicas: 1,
    metrics: [{ type: "External", external: { metric: { name: "queue" }, target } }],
  };
  const gated = (setting: string) => ({
    "hpa.yaml": object("autoscaling/v2", "HorizontalPodAutoscaler", "web", { spec }),
    "talos/node.yaml.j2": `feature-gates: ${setting}\n`,
  });
  const rejected = ["hpa.yaml: error invalid-autoscaler"];
  scenario("that is off", gated("HPAScaleToZero=false"), rejected);
  scenario("is not looked for under --literal", gated("HPAScaleToZero=true"), rejected, "--literal hpa.yaml");
  test("that is on leaves the value unchecked, and says who turns it on", async () => {
    const { findings } = await checkFiles(textsOf(gated("HPAScaleToZero=true")));
    expect(findings).toMatchObject([{ outcome: "unchecked", message: expect.stringContaining("talos/node.yaml.j2") }]);
  });
});

describe("a built-in kind that no bundled release has", () => {
  const on = (release: string, kind = "Gizmo") => ({
    "a.yaml": object("apps/v1", kind, "a"),
    "talos/node.yaml": { machine: { kubelet: { image: `example.com/kubelet:${release}` } } },
  });
  const rejected = ["a.yaml: error unknown-kind"];
  scenario("may be in the later one that the nodes run", on("v1.99.0"));
  scenario("or that a workflow names", {
    ...on("v1.30.0"),
    ".github/workflows/ci.yml": { env: { K8S_VERSION: "1.99.0" } },
  });
  scenario("but not in an earlier one", on("v1.30.0"), rejected);
  scenario("nor in the one that was asked for", on("v1.99.0"), rejected, "--kubernetes-version 1.34");
  const promoted = object("admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy", "a");
  scenario("as may a later version of a gated kind", { ...on("v1.99.0"), "a.yaml": promoted });
  scenario("and a typo is still one", on("v1.99.0", "Deploymnet"), rejected);
});

describe("the DevWorkspace config that Eclipse Che names", () => {
  const config = object("controller.devfile.io/v1alpha1", "DevWorkspaceOperatorConfig", "devworkspace-config");
  scenario("with Che", { "a.yaml": config, "che.yaml": object("org.eclipse.che/v2", "CheCluster", "che") });
  scenario("without", { "a.yaml": config }, ["a.yaml: warning devworkspace/config-name"]);
});
