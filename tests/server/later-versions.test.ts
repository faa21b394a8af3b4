import { expect, test } from "vitest";
import { LATER_CASES } from "../support/later-versions.ts";
import { checkFiles } from "../support/run.ts";

const faultsOf = async (files: Record<string, string>, args: string[] = []) =>
  (await checkFiles(files, args)).findings.map(({ outcome }) => outcome);

test.each(LATER_CASES)("on 1.36, %s", async (_name, object, isStored) => {
  const outcomes = await faultsOf({ "a.json": JSON.stringify(object) }, ["--kubernetes-version", "1.36"]);
  expect([...new Set(outcomes)]).toEqual(isStored ? [] : ["rejected"]);
});

const SERVICE = "apiVersion: v1\nkind: Service\nmetadata: { name: 3d }\nspec: { ports: [{ port: 80 }] }\n";
const SIDE_LOAD = JSON.stringify(LATER_CASES.find(([name]) => name === "a hostname")?.[1]);

test.each([
  ["nothing", {}, ["unchecked", "rejected"]],
  ["Talos, 1.35", { "talos/talconfig.yaml": "kubernetesVersion: v1.35.1\n" }, ["rejected"]],
  ["Talos, 1.36", { "talos/talconfig.yaml": "kubernetesVersion: v1.36.1\n" }, []],
  ["Talos, 1.40", { "talos/talconfig.yaml": "kubernetesVersion: v1.40.0\n" }, []],
  ["Talos, 1.33", { "talos/talconfig.yaml": "kubernetesVersion: v1.33.1\n" }, ["dropped", "rejected"]],
  ["a workflow, 1.33", { ".github/workflows/a.yaml": "image: kindest/node:v1.33.1\n" }, ["unchecked", "rejected"]],
  [
    "Talos and the config",
    { "talos/a.yaml": "kubernetesVersion: v1.36.1\n", ".kubevet.yaml": "kubernetesVersion: '1.35'\n" },
    ["rejected"],
  ],
])("the version comes from what the repository names: %s", async (_name, files, outcomes) => {
  expect(await faultsOf({ "pod.json": SIDE_LOAD, "service.yaml": SERVICE, ...files })).toEqual(outcomes);
});
