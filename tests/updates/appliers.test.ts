import { expect, test } from "vitest";
import { application, claim, flux, manifest, PRUNED_CLAIM, verdictsOn } from "../support/changes.ts";
import { checkFolder, makeChange } from "../support/run.ts";

const REFUSED = ["error immutable-field"];
const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";

function job(image: string, annotations: object = {}, spec: object = {}) {
  const template = { spec: { restartPolicy: "Never", containers: [{ name: "work", image }] } };
  return manifest("batch/v1", "Job", "migrate", {
    metadata: { namespace: "shop", annotations },
    spec: { template, ...spec },
  });
}

const byFlux = (spec = {}) => ({ "clusters/apps.yaml": flux("apps", "./apps", spec) });
const byArgo = (spec = {}) => ({ "argocd/shop.yaml": application("shop", "apps", spec) });
const ignoring = (syncOptions: string[]) =>
  byArgo({
    syncPolicy: { syncOptions },
    ignoreDifferences: [
      { group: "batch", kind: "Job", jqPathExpressions: [".spec.template.spec.containers[]?.image"] },
    ],
  });

test.each([
  ["Flux", byFlux(), {}, REFUSED],
  ["Flux with force", byFlux({ force: true }), {}, []],
  ["Flux with the annotation", byFlux(), { "kustomize.toolkit.fluxcd.io/force": "enabled" }, []],
  ["Flux that only creates", byFlux(), { "kustomize.toolkit.fluxcd.io/ssa": "IfNotPresent" }, []],
  ["Flux, which knows no hooks", byFlux(), { "helm.sh/hook": "pre-upgrade" }, REFUSED],
  ["Argo CD", byArgo(), {}, REFUSED],
  ["Argo CD with Force and Replace", byArgo(), { [SYNC_OPTIONS]: "Force=true, Replace=true" }, []],
  ["Argo CD with a hook", byArgo(), { "argocd.argoproj.io/hook": "PreSync" }, []],
  ["Argo CD that ignores the field only in its diff", ignoring([]), {}, REFUSED],
  ["Argo CD that ignores it in the sync too", ignoring(["RespectIgnoreDifferences=true"]), {}, []],
  ["an unknown applier", {}, {}, REFUSED],
  ["an unknown applier with a hook's mark", {}, { "argocd.argoproj.io/hook": "Sync" }, []],
])("a Job's new image under %s", async (_name, around, annotations, verdicts) => {
  const before = { ...around, "apps/job.yaml": job("work:1", annotations) };
  expect(await verdictsOn(before, { "apps/job.yaml": job("work:2", annotations) })).toEqual(verdicts);
});

test("a Job that deletes itself may be gone by then", async () => {
  const [before, after] = ["work:1", "work:2"].map((image) => ({
    "job.yaml": job(image, {}, { ttlSecondsAfterFinished: 60 }),
  }));
  expect(await verdictsOn(before!, after!)).toEqual(["warning immutable-field"]);
});

test("force does not get a claim grown, but does get one shrunk, and emptied", async () => {
  const sized = (storage: string) => ({
    "apps/data.yaml": claim("data", {}, { resources: { requests: { storage } } }),
  });
  const before = { ...PRUNED_CLAIM, ...byFlux({ force: true }) };
  expect(await verdictsOn(before, sized("5Gi"))).toEqual(["error claim-not-expandable"]);
  expect(await verdictsOn(before, sized("1Gi"))).toEqual(["error data-deleted"]);
});

test("a second file with the same object is no update of the first", async () => {
  expect(await verdictsOn({ "dev.yaml": job("work:1") }, { "prod.yaml": job("work:2") })).toEqual([]);
});

test("what a kustomization leaves out is not in the cluster", async () => {
  const before = { "kustomization.yaml": "resources: [data.yaml]\n# - jobs/ks.yaml\n", "data.yaml": claim("data") };
  for (const file of ["job.yaml", "jobs/app/job.yaml"]) {
    expect(await verdictsOn({ ...before, [file]: job("work:1") }, { [file]: job("work:2") })).toEqual([]);
  }
});

test("a lone file beside what Flux applies is judged once it has an applier", async () => {
  const [before, after] = [
    { ...PRUNED_CLAIM, "install/job.yaml": job("work:1") },
    { "install/job.yaml": job("work:2") },
  ];
  expect(await verdictsOn(before, after, "install/job.yaml")).toEqual([]);
  expect(await verdictsOn(before, after, "--applier", "kubectl-apply", "install/job.yaml")).toEqual(REFUSED);
});

test("a file that moves takes its objects along", async () => {
  expect(
    await verdictsOn({ "a/job.yaml": job("work:1") }, { "a/job.yaml": null, "b/job.yaml": job("work:2") }),
  ).toEqual(REFUSED);
});

test("an edit is reported to a hook, wherever the field is written", async () => {
  const kustomization = (more: string) => ({ "kustomization.yaml": `resources: [job.yaml]\n${more}` });
  const before = { "job.yaml": job("work:1"), ...kustomization("images: [{name: work, newTag: '2'}]\n") };
  expect(await verdictsOn(before, kustomization(""), "kustomization.yaml")).toEqual(REFUSED);
});

test("a value that is not known is unchecked, and its object only partly checked", async () => {
  const [before, after] = ["OLD", "NEW"].map((name) => ({ "job.yaml": job(`\${${name}}`) }));
  const { findings, summary } = await checkFolder(makeChange(before!, after!), ["--against", "HEAD"]);
  expect(findings).toContainEqual(expect.objectContaining({ rule: "immutable-field", outcome: "unchecked" }));
  expect(summary).toMatchObject({ errors: 0, partlyChecked: 1 });
});

test("a Secret's values are not shown, neither old nor new", async () => {
  const [before, after] = ["hunter2", "swordfish"].map((password) => ({
    "secret.yaml": manifest("v1", "Secret", "db", { immutable: true, stringData: { password } }),
  }));
  const { findings } = await checkFolder(makeChange(before!, after!), ["--against", "HEAD"]);
  expect(findings).toMatchObject([{ rule: "immutable-field", message: expect.stringContaining("data.password") }]);
  expect(JSON.stringify(findings)).not.toMatch(/hunter2|swordfish|aHVudGVy|c3dvcmRm/);
});

test("a comment that accepts a change is not idle afterwards", async () => {
  const accepted = { "job.yaml": `# kubevet-disable-file immutable-field\n${job("work:2")}` };
  expect(await verdictsOn({ "job.yaml": job("work:1") }, accepted)).toEqual([]);
  expect(await verdictsOn(accepted, {})).toEqual([]);
});
