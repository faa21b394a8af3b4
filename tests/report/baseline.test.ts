import { expect, test } from "vitest";
import { check } from "../../src/index.ts";
import { fingerprintOf } from "../../src/model/fingerprint.ts";
import type { Diagnostic } from "../../src/model/report.ts";
import { makeRepository } from "../support/run.ts";

const ACCOUNT = "apiVersion: v1\nkind: ServiceAccount\nmetadata: { name: web }\n";
const PATCH = `${ACCOUNT}secret: []\n`;
const account = (name: string, namespace?: string) => ({ apiVersion: "v1", kind: "ServiceAccount", name, namespace });
const overlay = (more: string) => `kind: Kustomization\nresources: [a.yaml]\n${more}\n`;
const IN_KUSTOMIZATION = { file: "kustomization.yaml", resource: { apiVersion: "", kind: "Kustomization" } };
const TYPO = { rule: "unknown-field", outcome: "dropped", path: "secret" } as const;

async function shown(files: Record<string, string>, held: Partial<Diagnostic>) {
  const entry = { rule: held.rule, fingerprint: fingerprintOf(held as Diagnostic), count: 1 };
  const baseline = JSON.stringify({ version: 1, files: { [held.file ?? ""]: [entry] } });
  const cwd = makeRepository({ "a.yaml": ACCOUNT, ...files, ".kubevet-baseline.json": baseline });
  return (await check(["."], { cwd, cache: false })).summary.errors;
}

test.each<[string, Record<string, string>, Partial<Diagnostic>]>([
  [
    "a built name",
    { "a.yaml": PATCH, "kustomization.yaml": overlay("namePrefix: x-\nnamespace: shop") },
    { ...TYPO, file: "a.yaml", resource: account("x-web", "shop") },
  ],
  [
    "a patch's file",
    { "p.yaml": PATCH, "kustomization.yaml": overlay("patches: [{ path: p.yaml }]\nnamespace: shop") },
    { ...TYPO, file: "p.yaml", resource: account("web") },
  ],
  [
    "an inline patch",
    { "kustomization.yaml": overlay(`patches: [{ patch: ${JSON.stringify(PATCH)} }]`) },
    { ...TYPO, ...IN_KUSTOMIZATION, path: "patches[0].patch" },
  ],
  [
    "a kustomization's setting",
    { "kustomization.yaml": overlay("namespace: Shop") },
    { ...IN_KUSTOMIZATION, rule: "invalid-kustomization", outcome: "rejected", path: "namespace" },
  ],
])("a baseline may hold a fault under %s, and hides no other", async (_name, files, held) => {
  expect(await shown(files, held)).toBe(0);
  expect(await shown(files, { ...held, path: "other" })).toBe(1);
  expect(await shown(files, { ...held, resource: account("other") })).toBe(1);
});
