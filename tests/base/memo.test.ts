import { expect, test } from "vitest";
import { ALWAYS, Memo, NEVER, type Saved } from "../../src/base/memo.ts";

function openCase(files: Record<string, string>, saved = new Map<string, Saved>(), keeps = ALWAYS) {
  const memo = new Memo({
    load: (topic, key) => saved.get(`${topic} ${key}`),
    store: (topic, key, entry) => void saved.set(`${topic} ${key}`, entry),
  });
  const ran: string[] = [];
  const read = memo.input(
    "file",
    (name) => {
      if (files[name] === "bad") throw new Error("unreadable");
      return files[name] ?? "";
    },
    String,
  );
  const length = memo.define("length", (name) => ran.push(`length ${name}`) && read(name).length, keeps);
  const total = memo.define("total", () => ran.push("total") && length("a") + length("b"), ALWAYS);
  return { memo, saved, total: () => total(""), ran: () => ran.splice(0) };
}

test("an edit repeats only what read it, and stops where a result comes out the same", () => {
  const files = { a: "x", b: "yy" };
  const { memo, total, ran } = openCase(files);
  expect([total(), total(), ran()]).toEqual([3, 3, ["total", "length a", "length b"]]);
  expect(memo.refresh()).toBe(false);
  files.a = "z";
  expect([memo.refresh(), total(), ran()]).toEqual([true, 3, ["length a"]]);
  files.b = "";
  expect([memo.refresh("file", "b"), total(), ran()]).toEqual([true, 1, ["length b", "total"]]);
});

test("a later run computes only what has changed", () => {
  const first = openCase({ a: "x", b: "yy" });
  first.total();
  const same = openCase({ a: "x", b: "yy" }, first.saved);
  expect([same.total(), same.ran()]).toEqual([3, []]);
  const edited = openCase({ a: "xxx", b: "yy" }, first.saved);
  expect([edited.total(), edited.ran()]).toEqual([5, ["length a", "total"]]);
});

test("a result that may not be kept is not written, and its readers still hold", () => {
  const first = openCase({ a: "x", b: "yy" }, undefined, NEVER);
  first.total();
  expect([first.saved.get("length a")?.json(), first.saved.get("total ")?.json()]).toEqual([undefined, "3"]);
  const second = openCase({ a: "z", b: "yy" }, first.saved, NEVER);
  expect([second.total(), second.ran()]).toEqual([3, ["length a"]]);
});

test("an input that fails is met by its readers, until it is mended", () => {
  const files = { a: "x", b: "yy" };
  const { memo, total } = openCase(files);
  total();
  files.a = "bad";
  expect(memo.refresh()).toBe(true);
  expect(total).toThrow("unreadable");
  files.a = "good";
  memo.refresh();
  expect(total()).toBe(6);
});

test("a later run has an index without working it out, and its readers hold while it comes out the same", () => {
  const run = (files: Record<string, string>, saved?: Map<string, Saved>) => {
    const opened = openCase(files, saved);
    const ran: string[] = [];
    const read = opened.memo.input("text", (name) => files[name] ?? "", String);
    const letters = opened.memo.index(
      "letters",
      () => (ran.push("letters") ? [...read("a").toLowerCase()] : []),
      (all) => new Set(all),
    );
    const has = opened.memo.define("has", (letter) => ran.push(letter) > 0 && letters().has(letter), ALWAYS);
    return { saved: opened.saved, has, ran };
  };
  const first = run({ a: "xy" });
  expect(first.has("x")).toBe(true);
  const same = run({ a: "xy" }, first.saved);
  expect([same.has("z"), same.ran]).toEqual([false, ["z"]]);
  const edited = run({ a: "XY" }, first.saved);
  expect([edited.has("x"), edited.ran]).toEqual([true, ["letters"]]);
});

test("with no storage, the first change outdates everything, and later ones only what read them", () => {
  const files: Record<string, string> = { a: "x", b: "yy" };
  const memo = new Memo();
  const ran: string[] = [];
  const read = memo.input("file", (name) => files[name] ?? "", String);
  const length = memo.define("length", (name) => ran.push(name) && read(name).length, ALWAYS);
  const total = () => [length("a") + length("b"), ran.splice(0)];
  expect([total(), memo.refresh(), total()]).toEqual([[3, ["a", "b"]], false, [3, []]]);
  files.a = "";
  expect([memo.refresh(), total()]).toEqual([true, [2, ["a", "b"]]]);
  files.b = "";
  expect([memo.refresh(), total()]).toEqual([true, [0, ["b"]]]);
});
