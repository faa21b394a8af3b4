import { describe, expect, test } from "vitest";
import {
  application,
  applicationSpec,
  claim,
  flux,
  manifest,
  PRUNED_CLAIM,
  storageClass,
  verdictsOn,
} from "../support/changes.ts";
import { checkFolder, makeChange } from "../support/run.ts";

const LOST = ["error data-deleted"];
const AT_RISK = ["warning data-deleted"];
const GONE = { "apps/data.yaml": null };
const annotated = (key: string, value: string) => claim("data", { annotations: { [key]: value } });
const options = (value: string) => annotated("argocd.argoproj.io/sync-options", value);

describe("a claim that leaves a Flux Kustomization", () => {
  test.each([
    ["is pruned", {}, GONE, LOST],
    [
      "stays when pruning is turned off in the same change",
      {},
      { ...GONE, "clusters/apps.yaml": flux("apps", "./apps", { prune: false }) },
      [],
    ],
    [
      "stays when it is marked",
      { "apps/data.yaml": annotated("kustomize.toolkit.fluxcd.io/prune", "disabled") },
      GONE,
      [],
    ],
    [
      "keeps its data in a class that retains",
      { "apps/class.yaml": storageClass({ reclaimPolicy: "Retain" }) },
      GONE,
      [],
    ],
    [
      "keeps its data on a volume written by hand",
      { "apps/data.yaml": claim("data", {}, { volumeName: "nas" }) },
      GONE,
      [],
    ],
    [
      "may keep it in a class out of view",
      { "apps/data.yaml": claim("data", {}, { storageClassName: "other" }) },
      GONE,
      AT_RISK,
    ],
    ["was never there if it was refused", { "apps/data.yaml": claim("data", {}, { accessModes: [] }) }, GONE, []],
    ["has not left when only its file is new", {}, { ...GONE, "apps/db/claim.yaml": claim("data") }, []],
    ["is pruned from its old namespace", {}, { "apps/data.yaml": claim("data", { namespace: "store" }) }, LOST],
    [
      "is raced for when another takes it over",
      {},
      { ...GONE, "db/data.yaml": claim("data"), "clusters/db.yaml": flux("db", "./db") },
      AT_RISK,
    ],
    ["stays when nothing prunes its Kustomization", {}, { "clusters/apps.yaml": null }, []],
    [
      "goes when its Kustomization is pruned",
      { "clusters/root.yaml": flux("flux-system", "./clusters") },
      { "clusters/apps.yaml": null },
      LOST,
    ],
    ["may go when that is allowed", { ".kubevet.yaml": "allowDeletion: [PersistentVolumeClaim/shop/*]\n" }, GONE, []],
  ])("%s", async (_name, before, changes, verdicts) => {
    expect(await verdictsOn({ ...PRUNED_CLAIM, ...before }, changes)).toEqual(verdicts);
  });

  test("is reported to a hook that is given the deleted file, or asks for all that are", async () => {
    expect(await verdictsOn(PRUNED_CLAIM, GONE, "apps/data.yaml")).toEqual(LOST);
    expect(await verdictsOn(PRUNED_CLAIM, GONE, "--deleted")).toEqual(LOST);
    expect(await verdictsOn(PRUNED_CLAIM, GONE, "--allow-deletion", "PersistentVolumeClaim/shop/data")).toEqual([]);
  });

  test("is named, with what is lost and how to mean it", async () => {
    const { findings } = await checkFolder(makeChange(PRUNED_CLAIM, GONE), ["--against", "HEAD"]);
    expect(findings.find(({ rule }) => rule === "data-deleted")).toMatchObject({
      file: "clusters/apps.yaml",
      message: expect.stringContaining("PersistentVolumeClaim shop/data"),
      effect: expect.stringContaining("volume of 2Gi"),
      help: expect.stringContaining("`PersistentVolumeClaim/shop/data` to `allowDeletion`"),
    });
  });
});

describe("a claim that leaves an Application", () => {
  const FINALIZER = { finalizers: ["resources-finalizer.argocd.argoproj.io"] };
  const repository = {
    "argocd/root.yaml": application("root", "argocd"),
    "argocd/shop.yaml": application("shop", "apps"),
    "apps/class.yaml": storageClass(),
    "apps/data.yaml": claim("data"),
  };
  const cascading = { "argocd/shop.yaml": application("shop", "apps", {}, FINALIZER) };
  test.each([
    ["is pruned", {}, GONE, LOST],
    ["stays under a manual sync", { "argocd/shop.yaml": application("shop", "apps", { syncPolicy: {} }) }, GONE, []],
    ["stays until the prune is confirmed", { "apps/data.yaml": options("Prune=confirm") }, GONE, []],
    ["stays when an Application with no finalizer goes", {}, { "argocd/shop.yaml": null }, []],
    ["goes with one that has it", cascading, { "argocd/shop.yaml": null }, LOST],
    [
      "is not saved from that by Prune=false",
      { ...cascading, "apps/data.yaml": options("Prune=false") },
      { "argocd/shop.yaml": null },
      LOST,
    ],
    [
      "is saved from that by Delete=false",
      { ...cascading, "apps/data.yaml": options("Delete=false") },
      { "argocd/shop.yaml": null },
      [],
    ],
  ])("%s", async (_name, before, changes, verdicts) => {
    expect(await verdictsOn({ ...repository, ...before }, changes)).toEqual(verdicts);
  });

  test.each([
    [{}, AT_RISK],
    [{ preserveResourcesOnDeletion: true }, []],
  ])("that an ApplicationSet with %j no longer makes", async (syncPolicy, verdicts) => {
    const generators = [
      { git: { repoURL: "https://git.example.com/shop.git", revision: "HEAD", directories: [{ path: "apps/*" }] } },
    ];
    const template = { metadata: { name: "{{path.basename}}" }, spec: applicationSpec("{{path}}") };
    const set = manifest("argoproj.io/v1alpha1", "ApplicationSet", "all", {
      spec: { generators, template, syncPolicy },
    });
    const before = { "set.yaml": set, "apps/db/data.yaml": claim("data"), "apps/disks/class.yaml": storageClass() };
    expect(await verdictsOn(before, { "apps/db/data.yaml": null })).toEqual(verdicts);
  });
});

test("a Namespace stands for the claims that go with it", async () => {
  const before = { ...PRUNED_CLAIM, "apps/namespace.yaml": manifest("v1", "Namespace", "shop") };
  expect(await verdictsOn(before, { ...GONE, "apps/namespace.yaml": null })).toEqual(LOST);
});

test("kubectl prunes nothing", async () => {
  expect(await verdictsOn({ "apps/data.yaml": claim("data"), "apps/class.yaml": storageClass() }, GONE)).toEqual([]);
});
