import { expect, test } from "vitest";
import { makeRepository, runCli } from "../support/run.ts";

const SPY = `const fs = require("node:fs");
const read = fs.readFileSync;
fs.readFileSync = (path, ...rest) => (console.error(path), read(path, ...rest));`;

function loadsCel(manifest: string) {
  const cwd = makeRepository({ "app.yaml": manifest, "spy.cjs": SPY });
  return /vendor.*cel/.test(
    runCli(["--no-cache", "app.yaml"], { cwd, env: { NODE_OPTIONS: "--require ./spy.cjs" } }).stderr,
  );
}

const configMap = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\n`;

test("the packs load CEL only for an object that gets past their guards", () => {
  const pod = "apiVersion: v1\nkind: Pod\nmetadata: { name: web }\nspec:\n  containers: [{ name: a, image: a }]\n";
  expect(loadsCel(`${pod}---\n${configMap("settings")}`)).toBe(false);
  expect(loadsCel(configMap("argocd-cm"))).toBe(true);
});
