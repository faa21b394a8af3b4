import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { digestOf } from "../../src/base/digest.ts";
import { Memo } from "../../src/base/memo.ts";
import { MemoLog } from "../../src/base/memo-log.ts";
import { DISK, type Volume } from "../../src/system/disk.ts";
import { FileTree } from "../../src/system/file-tree.ts";
import { application, configMap, type Files, flux, object, textsOf } from "../support/repositories.ts";
import { makeRepository, writeFiles } from "../support/run.ts";
import { planOn } from "./plan-of.ts";

/** On the disk, a file that was just written has another stamp a moment later. */
const BY_CONTENT: Volume = {
  ...DISK,
  status(path) {
    const status = DISK.status(path);
    return status?.type === "file" ? { ...status, stamp: digestOf(readFileSync(path)) } : status;
  },
};

/** Each call of `run` is a new process with the same cache. */
function cached(files: Files) {
  const root = makeRepository(textsOf(files));
  const saved = new MemoLog();
  return { root, saved, run: () => planOn(new FileTree(root, "deep", new Memo(saved), BY_CONTENT)) };
}

const fromSecret = { postBuild: { substitute: { APP: "web" }, substituteFrom: [{ kind: "Secret", name: "s" }] } };

test("an edit of a workload makes a second run build nothing for the plan", () => {
  const { root, run } = cached({
    "cluster/ks.yaml": flux("apps", "./apps"),
    "apps/ks.yaml": flux("web", "./web", fromSecret),
    "web/a.yaml": configMap(),
  });
  const first = run().unitOf("web/a.yaml");
  writeFiles(root, textsOf({ "web/a.yaml": configMap("settings", { a: "b" }) }));
  const { unitOf, built } = run();
  expect(unitOf("web/a.yaml")).toEqual(first);
  expect([...built]).toEqual([]);
});

test("no value of a Secret is kept", () => {
  const secret = object("v1", "Secret", { name: "s", namespace: "flux-system" }, { stringData: { A: "hunter2" } });
  const patches = [{ patch: JSON.stringify(secret) }];
  const { saved, run } = cached({
    "cluster/secret.yaml": secret,
    "cluster/ks.yaml": [flux("a", "./a", fromSecret), flux("b", "./a", { patches })],
    "other/ks.yaml": flux("c", "./a", { postBuild: { substitute: { A: "hunter2" } } }),
    "a/a.yaml": object("v1", "Secret", "a", { stringData: { a: "${A}" } }),
    "argo/app.yaml": application({ path: "a", helm: { values: "db:\n  password: hunter2\n" } }),
    "k/kustomization.yaml": {
      secretGenerator: [{ name: "s", literals: ["A=hunter2"], files: ["B=hunter2", "C=hunter2/x"] }],
    },
  });
  expect(run().units()).toHaveLength(5);
  expect(saved.toBytes().toString()).toContain("cluster/ks.yaml");
  expect(saved.toBytes().toString()).not.toContain("hunter2");
});
