import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { version } from "../../package.json";
import { snippet } from "../support/manual.ts";
import { makeFolder, ROOT, writeFiles } from "../support/run.ts";
import { POD_WITH_TYPO, TOASTER, TOASTER_CRD } from "../support/samples.ts";
import {
  BUILD_TIMEOUT,
  installed,
  makeGitRepository,
  packed,
  published,
  recipe,
  shell,
  succeed,
  withNpm,
} from "../support/user.ts";

const WITH_CEL = TOASTER_CRD.replace(
  "spec: { type: object,",
  "$& x-kubernetes-validations: [{ rule: self.slots < 3 }],",
);
const FILES = {
  "package.json": '{ "private": true }\n',
  ".gitignore": "node_modules\n",
  "apps/pod.yaml": POD_WITH_TYPO,
  "apps/toaster.yaml": TOASTER,
  "crds/toaster.yaml": WITH_CEL,
};

/** Reaches what a package could lack: the bundled schemas, the libraries that load late, and the rules' examples. */
function expectWorking(command: string, cwd: string, prefix?: string) {
  const run = (args: string) => shell(`${command} ${args}`, cwd, { prefix });
  expect(run("--version")).toEqual({ status: 0, output: `${version}\n` });
  expect(run("--format line --kubernetes-version 1.29")).toEqual({
    status: 1,
    output: expect.stringMatching(
      /^apps\/pod.yaml:8:7: error: .*`command`.*\napps\/toaster.yaml:4:.*self.slots < 3.*\n$/,
    ),
  });
  expect(run("--diff").output).toContain("+      command: [serve]");
  expect(run("explain duplicate-env").output).toContain("env:");
  expect(run("init").output).toContain("Wrote .kubevet.yaml.\n2 errors");
}

describe("kubevet runs outside the checkout", { timeout: BUILD_TIMEOUT }, () => {
  test("from the tarball, which needs no network and no other package", () => {
    expectWorking("kubevet", makeGitRepository(FILES), installed());
    expect(readdirSync(join(installed(), "lib/node_modules/kubevet"))).not.toContain("node_modules");
  });

  test("from a git URL, for every repository", () => {
    const [cwd, prefix] = [makeGitRepository(FILES), makeFolder()];
    succeed(recipe("install.md", "--global --allow-git", published()), cwd, { prefix });
    expectWorking("kubevet", cwd, prefix);
  });

  test("from a git URL, for one repository, under the strictest npm", () => {
    const cwd = makeGitRepository(FILES);
    expect(shell(recipe("install.md", "--save-dev"), cwd, { programs: withNpm(12) })).toEqual({
      status: 1,
      output: expect.stringContaining("error[unknown-field]"),
    });
    expectWorking("npx --no-install kubevet", cwd);
  });
});

describe("the library, from the installed package", () => {
  const cwd = makeGitRepository(FILES);
  const compile = (file: string, module = "nodenext") =>
    shell(`"$TSC" --strict --target es2022 --module ${module} ${file}`, cwd, {
      env: { TSC: join(ROOT, "node_modules/.bin/tsc") },
    });
  beforeAll(() => {
    succeed('npm install --offline "$PACKED"/*.tgz', cwd, { env: { PACKED: packed() } });
  }, BUILD_TIMEOUT);

  test.each(["nodenext", "preserve"])("the manual's TypeScript compiles as %s, and runs", (module) => {
    writeFiles(cwd, { "example.mts": snippet("library.md", "import { check") });
    expect(compile("example.mts", module)).toEqual({ status: 0, output: "" });
    expect(succeed("node example.mjs", cwd)).toBe("apps/pod.yaml:8: Container has no field `comand`\n");
  });

  test("the types refuse a wrong option and a wrong outcome", () => {
    const wrong = `import { check } from "kubevet";
const { findings } = await check([], { applier: "fluxx" });
findings.filter(({ outcome }) => outcome === "lost");
`;
    writeFiles(cwd, { "wrong.mts": wrong });
    expect(compile("wrong.mts").output).toMatch(/^wrong.mts\(2,.*"fluxx".*\nwrong.mts\(3,.*"lost"/);
  });

  test("the manual's JavaScript checks text that is in no file", () => {
    writeFiles(cwd, { "example.cjs": snippet("library.md", "require(") });
    expect(succeed("node example.cjs", cwd)).toBe("1\n");
  });

  test("it returns what the command prints, and rejects where that cannot run", () => {
    const script = `import { check, UsageError } from "kubevet";
const refused = await check(["absent"]).catch((error) => error instanceof UsageError && error.message);
console.log(JSON.stringify({ report: await check(), refused }));
`;
    writeFiles(cwd, { "compare.mjs": script });
    expect(JSON.parse(succeed("node compare.mjs", cwd))).toEqual({
      report: JSON.parse(shell("node_modules/.bin/kubevet --format json", cwd).output),
      refused: expect.stringContaining("absent"),
    });
  });
});
