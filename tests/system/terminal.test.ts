import { readdirSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { POD, POD_WITH_TYPO } from "../support/samples.ts";
import { BUILD_TIMEOUT, installed, makeGitRepository, shell, succeed } from "../support/user.ts";

const cwd = makeGitRepository({ "examples/pod.yaml": POD });
const run = (script: string) => succeed(script, cwd, { prefix: installed() });

beforeAll(() => void installed(), BUILD_TIMEOUT);

test.each([
  ["ex", "explain examples"],
  ["--format s", "sarif"],
  ["schemas pull --up", "--update"],
])("bash completes `kubevet %s` to `%s`", (line, words) => {
  const script = `eval "$(kubevet completion bash)"
    COMP_WORDS=(kubevet ${line}) COMP_CWORD=${line.split(" ").length}
    _kubevet kubevet "\${COMP_WORDS[COMP_CWORD]}" || true
    echo "\${COMPREPLY[*]}"`;
  expect(run(script)).toBe(`${words}\n`);
});

// The `script` of util-linux runs a command on a terminal.
test.runIf(process.platform === "linux")("a pipe without `-` is pointed out on a terminal, and nowhere else", () => {
  const piped = "cat examples/pod.yaml | kubevet";
  expect(run(`script -qec '${piped}' /dev/null`)).toContain("to check standard input, run `kubevet -`");
  expect(run("script -qec kubevet /dev/null")).not.toContain("standard input");
  expect(run(piped)).toMatch(/^no errors/);
});

test.runIf(process.platform === "linux")("a run past a second shows progress on a terminal, and then clears it", () => {
  const slow = "(sleep 3; cat examples/pod.yaml) | kubevet -";
  const shown = run(`script -qec '${slow}' /dev/null`);
  expect(shown).toContain("\rchecking file 1 of 1\u001b[K");
  expect(shown).toContain("\r\u001b[Kno errors");
  expect(run(`${slow} 2>&1`)).toMatch(/^no errors/);
});

test.runIf(process.platform === "linux")("init asks on a terminal, and its hook then refuses only what is new", () => {
  const own = makeGitRepository({ "old.yaml": POD_WITH_TYPO });
  const machine = { prefix: installed(), env: { CI: undefined } };
  const shown = succeed(String.raw`printf '\nwhat\nyes\nn\n' | script -qec 'kubevet init' /dev/null`, own, machine);
  expect(shown.match(/\[Y\/n]/g)).toHaveLength(4);
  expect(readdirSync(own).sort()).toEqual([".git", ".kubevet-baseline.json", ".kubevet.yaml", "old.yaml"]);
  const commit = "git add --all && git commit --quiet -m next";
  expect(shell(commit, own, machine).status).toBe(0);
  expect(shell(`cp old.yaml new.yaml && ${commit}`, own, machine).output).toContain("new.yaml:8:7");
});
