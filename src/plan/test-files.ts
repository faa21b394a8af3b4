import { fitsGlob } from "../base/glob.ts";
import { ALWAYS } from "../base/memo.ts";
import { absolute, baseName, folderOf, inFolder } from "../base/paths.ts";
import type { Tree } from "../model/tree.ts";

type TestRole = "test-step" | "fragment";

const TEST_KINDS = ["Test", "StepTemplate", "TestStep", "Suite"];
const TEST_GROUP = /^apiVersion: *["']?(chainsaw\.kyverno\.io|cli\.kyverno\.io|kuttl\.dev|test\.gatekeeper\.sh)\//m;
const FILE_NAME = /^[ -]*(?:(\w+): +)?["']?([\w./*-]+\.(?:ya?ml|json))["']?\s*(?:#.*)?$/gm;
const LIST_KEY = /(\w+):\s*(?:- +\S+\s+)*$/;
/** What stands under these is under test, and is applied for real elsewhere. */
const WHOLE = /^(?:policies|exceptions|apply|template|constraint)$/;

/** Tells what a file is to a test of Chainsaw, KUTTL, Kyverno or Gatekeeper that names it, wherever that test lies. */
export function testFilesReader(tree: Tree): (file: string) => TestRole | undefined {
  const namedBy = tree.memo.define("named-by-test", (file) => filesNamedBy(tree, file), ALWAYS);
  const index = tree.memo.index(
    "test-files",
    () => TEST_KINDS.flatMap((kind) => tree.mentioning(kind)).flatMap(namedBy),
    (entries) => new Map(entries),
  );
  return (file) => index().get(file);
}

function filesNamedBy(tree: Tree, test: string): [string, TestRole][] {
  const text = tree.text(test) ?? "";
  const group = TEST_GROUP.exec(text)?.[1];
  if (!group) return [];
  // KUTTL compares real fields. Chainsaw's values may be expressions, and the others never reach a cluster.
  const role = group === "kuttl.dev" ? "fragment" : "test-step";
  return Array.from(text.matchAll(FILE_NAME)).flatMap(({ 1: own, 2: written = "", index }) => {
    const key = own ?? LIST_KEY.exec(text.slice(Math.max(index - 2000, 0), index))?.[1] ?? "";
    if (WHOLE.test(key)) return [];
    const path = absolute(folderOf(test), written);
    const names = written.includes("*") ? tree.list(folderOf(path)) : [baseName(path)];
    const files = names.filter((name) => fitsGlob(name, baseName(path))).map((name) => inFolder(folderOf(path), name));
    return files.map((file): [string, TestRole] => [file, role]);
  });
}
