import { expect, test } from "vitest";
import { readLock } from "../../src/schemas/lock.ts";
import { makeRepository } from "../support/run.ts";

const digest = `sha256:${"0".repeat(64)}`;
const LOCK = JSON.stringify({
  format: 1,
  schemas: {
    shop: {
      current: "1.0",
      versions: {
        "1.0": { source: { type: "path", location: "crds" }, digest, kinds: { "shop.example/v1/Widget": digest } },
      },
    },
  },
});
const read = (text: string) => readLock(makeRepository({ "kubevet.lock": text }));

test("a sound lock is read", () => {
  expect(read(LOCK).schemas.get("shop")?.current).toBe("1.0");
});

test.each([
  ['"format":1', '"format":3', "has format 3, and this kubevet reads format 2"],
  ["{", "<<<<<<< HEAD\n{", "merge conflict"],
  ['"shop"', '"../shop"', "not a valid name"],
  ['"1.0":', '"../1.0":', "not a valid version"],
  ['"current":"1.0"', '"current":"2.0"', "none of its versions"],
  ["shop.example/v1", "../v1", "faulty kind"],
  ["/Widget", "/../../Widget", "faulty kind"],
  ["sha256:0", "sha256:/", "faulty `digest`"],
  ['"path"', '"ftp"', "faulty `source`"],
  ['"schemas"', '"charts":{"a":{"version":"1","digest":"../a"}},"schemas"', "lacks a `version` or a `digest`"],
])("%s changed to %s is refused", (from, to, cause) => {
  expect(() => read(LOCK.replace(from, to))).toThrow(cause);
});
