import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { pictureOf } from "../../tools/reference/picture.ts";
import { snippet } from "../support/manual.ts";
import { ROOT, runCli } from "../support/run.ts";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

test("the README shows the real output for its example", () => {
  const [, path, shown] = /```text\n\$ kubevet (\S+)\n(.*?)```/s.exec(read("README.md"))!;
  const parts = shown.split("…\n");
  const { stdout, status } = runCli(["--no-cache", path], { cwd: ROOT });
  expect(status).toBe(1);
  for (const part of parts) expect(stdout).toContain(part);
});

test("the manual's picture is current: `npm run reference` draws it", () => {
  expect(read("docs/output.svg")).toBe(pictureOf(ROOT));
});

const DOCS = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", "CONTRIBUTING.md", ...DOCS.map((name) => `docs/${name}`)];

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const anchorsOf = (file: string) =>
    Array.from(read(file).matchAll(/^#+ (.*)$/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const prose = read(page).replace(/```.*?```/gs, "");
  const dead = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});

test("the README links to every page of the manual", () => {
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
});

test.each(["hooks", "ci", "editors"])("the README's recipe for %s is the manual's, which tests/system runs", (page) => {
  const recipes = Array.from(read("README.md").matchAll(/```(?:yaml|lua)\n(.*?)```/gs), ([, block]) => block);
  expect(recipes.filter((recipe) => read(`docs/${page}.md`).includes(recipe))).toHaveLength(1);
});

test("the README installs as the manual does", () => {
  expect(read("README.md")).toContain(snippet("install.md", "--global --allow-git"));
});
