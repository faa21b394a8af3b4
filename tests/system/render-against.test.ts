import { describe, expect, test } from "vitest";
import { claim, flux, storageClass, verdictsOn } from "../support/changes.ts";
import { chart } from "../support/charts.ts";
import { git, makeChange, runCli } from "../support/run.ts";

type Files = Record<string, string>;

const verdicts = (before: Files, changes: Record<string, string | null>, ...args: string[]) =>
  verdictsOn(before, changes, "--render", ...args);

describe("--render with --against, for kustomize", () => {
  const overlay = (settings = "") => `resources: [../base]\n${settings}`;
  const resized = (size: string) =>
    overlay(`patches:
  - target: { kind: PersistentVolumeClaim }
    patch: "- { op: replace, path: /spec/resources/requests/storage, value: ${size} }"
`);
  const BEFORE = {
    "clusters/apps.yaml": flux("apps", "./prod"),
    "base/kustomization.yaml": "resources: [class.yaml, data.yaml]\n",
    "base/class.yaml": storageClass({ allowVolumeExpansion: true }),
    "base/data.yaml": claim("data"),
    "prod/kustomization.yaml": overlay(),
  };

  test("judges what an overlay's patch changes", async () => {
    expect(await verdicts(BEFORE, { "prod/kustomization.yaml": resized("3Gi") })).toEqual([]);
    expect(await verdicts(BEFORE, { "prod/kustomization.yaml": resized("1Gi") })).toEqual(["error claim-shrunk"]);
  });

  test("builds the earlier side with a file that is gone, and leaves the work tree alone", () => {
    const cwd = makeChange(BEFORE, { "base/kustomization.yaml": "resources: [class.yaml]\n", "base/data.yaml": null });
    const changes = git(cwd, "status", "--porcelain");
    const { status, stdout } = runCli(["--render", "--against", "HEAD"], { cwd });
    expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringContaining("error[data-deleted]") });
    expect(git(cwd, "status", "--porcelain")).toEqual(changes);
  });
});

describe("--render with --against, for Helm", () => {
  const template = `{{- if .Values.enabled }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  storageClassName: {{ include "class" . }}
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 2Gi } }
{{- end }}
`;
  const release = (values: string) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: db, namespace: shop }
spec:
  interval: 1m
  chart: { spec: { chart: ./charts/db, sourceRef: { kind: GitRepository, name: flux-system, namespace: flux-system } } }
  values: ${values}
`;
  const helpers = (text: string) => `{{- define "class" }}${text}{{ end }}\n`;
  const CHART = chart("charts/db", {
    "values.yaml": "enabled: true\nclass: fast\n",
    "templates/_helpers.tpl": helpers("{{ .Values.class }}"),
    "templates/claim.yaml": template,
  });
  const RELEASED = {
    ...CHART,
    "clusters/apps.yaml": flux("apps", "./apps"),
    "apps/class.yaml": storageClass(),
    "apps/db.yaml": release("{}"),
  };

  test.each([
    ["a release's values", "apps/db.yaml", release("{ class: slow }")],
    ["the chart's defaults", "charts/db/values.yaml", "enabled: true\nclass: slow\n"],
    ["a template", "charts/db/templates/claim.yaml", template.replace("ReadWriteOnce", "ReadWriteMany")],
    ["a named template", "charts/db/templates/_helpers.tpl", helpers("{{ .Values.class }}-2")],
  ])("judges a change to %s, in a whole run and in a hook's", async (_, file, text) => {
    expect(await verdicts(RELEASED, { [file]: text })).toEqual(["error immutable-field"]);
    const given = file.endsWith(".yaml") ? [file] : [];
    const { stdout } = runCli(["--render", "--against", "HEAD", "--deleted", ...given], {
      cwd: makeChange(RELEASED, { [file]: text }),
    });
    expect(stdout).toContain("error[immutable-field]");
  });

  test("judges a chart that nothing releases", async () => {
    const changed = { "charts/db/values.yaml": "enabled: true\nclass: slow\n" };
    expect(await verdicts(CHART, changed)).toEqual(["error immutable-field"]);
  });

  test("passes a change that renders the same", async () => {
    expect(await verdicts(RELEASED, { "apps/db.yaml": release("{ class: fast }") })).toEqual([]);
  });

  test("tells of a claim that a value switches off", async () => {
    expect(await verdicts(RELEASED, { "apps/db.yaml": release("{ enabled: false }") })).toEqual(["error data-deleted"]);
  });
});
