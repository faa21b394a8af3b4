import fc from "fast-check";
import { expect, test } from "vitest";
import { ALWAYS, Memo, NEVER } from "../../src/base/memo.ts";
import { MemoLog } from "../../src/base/memo-log.ts";

/** With an earlier run's log, it is a later run, which reads that from a file. */
function openCase(files: Record<string, string>, earlier?: MemoLog, keeps = ALWAYS, borrowed?: MemoLog) {
  const saved = new MemoLog(earlier?.toBytes());
  const memo = new Memo(saved, borrowed);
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
  const jsonOf = (topic: string, key: string) => {
    const name = first.saved.nameOf(topic, key);
    return first.saved.jsonOf(name, first.saved.entryOf(name) as number);
  };
  expect([jsonOf("length", "a"), jsonOf("total", "")]).toEqual([undefined, "3"]);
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
  const run = (files: Record<string, string>, saved?: MemoLog) => {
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

test("a borrowed log spares work, and is not written", () => {
  const now = openCase({ a: "x", b: "yy" });
  now.total();
  const before = now.saved.toBytes();
  const earlier = openCase({ a: "", b: "yy" }, undefined, ALWAYS, now.saved);
  expect([earlier.total(), earlier.ran()]).toEqual([2, ["length a", "total"]]);
  expect(now.saved.toBytes()).toEqual(before);
});

test("the log does not grow with the runs, and loses nothing that holds", () => {
  let saved: MemoLog | undefined;
  const sizes = Array.from({ length: 50 }, (_, round) => {
    const run = openCase({ a: "é".repeat(round), b: "yy" }, saved);
    expect([run.total(), run.ran().includes("length b")]).toEqual([round + 2, round === 0]);
    saved = run.saved;
    return saved.toBytes().length;
  });
  expect(Math.max(...sizes)).toBeLessThan(2 * sizes[0]);
});

test("edits, restarts and two memos on one log give what a new memo would", () => {
  const step = fc.record({
    side: fc.constantFrom(0, 1),
    file: fc.constantFrom("a", "b"),
    text: fc.constantFrom("", "x", "y", "xx"),
    restarts: fc.boolean(),
  });
  const property = fc.property(fc.array(step, { maxLength: 30, size: "max" }), fc.boolean(), (steps, isKept) => {
    const keeps = isKept ? ALWAYS : NEVER;
    const files = [0, 1].map(() => ({ a: "", b: "" }));
    const open = (logs: MemoLog[]) => {
      const now = openCase(files[0], logs[0], keeps);
      return [now, openCase(files[1], logs[1], keeps, now.saved)];
    };
    let runs = open([]);
    for (const { side, file, text, restarts } of steps) {
      files[side][file] = text;
      if (restarts) runs = open(runs.map(({ saved }) => saved));
      else runs[side].memo.refresh();
      expect(runs[side].total()).toBe(files[side].a.length + files[side].b.length);
    }
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});
