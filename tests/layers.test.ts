import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/run.ts";

const PURE = [
  "base",
  "model",
  "yaml",
  "cel",
  "template",
  "decode",
  "patch",
  "charts",
  "updates",
  "plan",
  "build",
  "api",
  "packs",
  "rules",
  "engine",
  "report",
  "output",
];
/** A folder imports only from those before it. */
const LAYERS = [...PURE, "system", "config", "schemas", "run", "split", "lsp", "cli", "index.ts"];
const WITHOUT_IO = ["node:buffer", "node:crypto", "node:path", "node:zlib"];

const imports = ["src", "rules"].flatMap((top) =>
  readdirSync(join(ROOT, top), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .flatMap((name) => {
      const file = posix.join(top, name.replaceAll("\\", "/"));
      const found = readFileSync(join(ROOT, file), "utf8").matchAll(
        /\b(?:from |import |import\(|require\()"([^"\s]+)"/g,
      );
      return Array.from(found, ([, written = ""]) => ({
        file,
        target: written.startsWith(".") ? posix.join(posix.dirname(file), written) : written,
      }));
    }),
);

const layerOf = (path: string) => (path.startsWith("rules/") ? "rules" : (path.split("/")[1] ?? ""));
const isOurs = (path: string) => /^(?:src|rules|tests|tools|scripts)\//.test(path);
const breaches = (isBreach: (file: string, target: string) => boolean) =>
  imports.filter(({ file, target }) => isBreach(file, target)).map(({ file, target }) => `${file} -> ${target}`);

test("every folder of src/ has its place", () => {
  expect(imports.map(({ file }) => layerOf(file)).filter((layer) => !LAYERS.includes(layer))).toEqual([]);
});

test("a folder imports only from those before it", () => {
  const isAllowed = (from: string, to: string) => LAYERS.slice(0, LAYERS.indexOf(from) + 1).includes(to);
  expect(breaches((file, target) => isOurs(target) && !isAllowed(layerOf(file), layerOf(target)))).toEqual([]);
});

test("a rule imports only src/api/index.ts and its own group", () => {
  const groupOf = (path: string) => path.split("/", 2).join("/");
  const isAllowed = (file: string, target: string) =>
    target === "src/api/index.ts" ||
    groupOf(file) === groupOf(target) ||
    (file === "rules/packs/index.ts" && target.startsWith("src/packs/")) ||
    (file === "rules/index.ts" && target.startsWith("rules/"));
  expect(breaches((file, target) => file.startsWith("rules/") && isOurs(target) && !isAllowed(file, target))).toEqual(
    [],
  );
});

test("the stages do no I/O", () => {
  expect(
    breaches(
      (file, target) => PURE.includes(layerOf(file)) && target.startsWith("node:") && !WITHOUT_IO.includes(target),
    ),
  ).toEqual([]);
});

test("no files import each other in a circle", () => {
  const left = new Map(
    imports.map(({ file }) => [file, imports.filter((it) => it.file === file).map((it) => it.target)]),
  );
  const prune = () => [...left].filter(([file, targets]) => !targets.some((it) => left.has(it)) && left.delete(file));
  const unused = () =>
    [...left.keys()].filter((file) => ![...left.values()].some((it) => it.includes(file)) && left.delete(file));
  while (prune().length > 0);
  while (unused().length > 0);
  expect([...left.keys()]).toEqual([]);
});
