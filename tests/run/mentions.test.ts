import { expect, test } from "vitest";
import { openMentions } from "../../src/run/mentions.ts";
import { FileTree } from "../../src/system/file-tree.ts";
import { makeRepository } from "../support/run.ts";

test.each([
  ["db-v2", "name: db-v2", true],
  ["3scale-keys", "name: 3scale-keys", true],
  ["v2-keys", "args: [--from=v2-keys]", true],
  ["system:1st", "name: system:1st", true],
  ["db", "name: web", false],
])("%s in %j", (name, text, expected) => {
  const root = makeRepository({ "a.yaml": text });
  expect(openMentions(new FileTree(root))(`${root}/a.yaml`, name)).toBe(expected);
});
