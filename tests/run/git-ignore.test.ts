import { join } from "node:path";
import { expect, test } from "vitest";
import { FileTree } from "../../src/system/file-tree.ts";
import { git, makeChange, makeFolder, writeFiles } from "../support/run.ts";

const FILES = ["a.yaml", "out/a.yaml", "out/deep/b.yaml", "app/a.yaml", "app/out/a.yaml", "app/out/deep/b.yaml"];

function expectAsGit(root: string) {
  writeFiles(root, Object.fromEntries(FILES.map((name) => [name, ""])));
  const listed = git(root, "ls-files", "--others", "--exclude-standard", "*.yaml").split("\n").filter(Boolean);
  expect(new FileTree(root).files().toSorted()).toEqual(listed.map((name) => join(root, name)).sort());
}

test.each([
  ["out/", "!out/"],
  ["out", "!out\nb.yaml"],
  ["app/*", "!out/"],
  ["app/out/**", "!out/deep/"],
  ["*\n!*/\n!b.yaml", "!/a.yaml"],
  ["*.yaml", "!out/"],
  ["out/\n!out/a.yaml", "/a.yaml  "],
  ["out/*\n!out/deep", "**/deep"],
])("a folder is read as git lists it, with %j at the top and %j beneath", (top, beneath) => {
  expectAsGit(makeChange({}, { ".gitignore": top, "app/.gitignore": beneath }));
});

test("a linked work tree has the excludes of its clone", () => {
  const [clone, linked] = [makeChange({}, { ".git/info/exclude": "out/\n" }), makeFolder()];
  git(clone, "worktree", "add", "--quiet", "--detach", linked);
  expectAsGit(linked);
});
