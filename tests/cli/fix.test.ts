import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixText } from "../../src/report/fix.ts";
import { Session } from "../../src/run/session.ts";
import { encodeText } from "../../src/yaml/encoding.ts";
import { makeRepository, runCli } from "../support/run.ts";

const VALID = `# The shop's front end.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2   # at least two
  selector: { matchLabels: { app: web } }
  template:
    metadata:
      labels: { app: web }
    spec:
      "serviceAccountName": web
      containers:
      - name: app
        image: 'registry.example/app:1'
        imagePullPolicy: IfNotPresent
        ports:
          - containerPort: 8080
        readinessProbe:
          httpGet: { path: /ready, port: 8080 }
        securityContext:
          readOnlyRootFilesystem: true
`;
const TYPO = VALID.replace("readinessProbe", "readynessProbe");

const session = new Session({ cwd: makeRepository({}), cache: false });
function fixed(text: string) {
  return fixText(text, (now) => {
    session.setBuffer("app.yaml", { text: now });
    return session.checkNow(["app.yaml"]).findings;
  }).text;
}

test.each([
  [
    "the key is there already",
    TYPO.replace("        ports:", "        readinessProbe: { exec: { command: [a] } }\n$&"),
  ],
  ["two keys want one name", VALID.replace("  replicas: 2", "  replcas: 1\n  replicass: 2")],
  ["the value would be wrong", VALID.replace("replicas: 2", "replcas: two")],
  ["the map is anchored", TYPO.replace("    spec:", "    spec: &pod")],
  ["SOPS signs the file", `${TYPO}sops:\n  mac: ENC[AES256_GCM,data:a]\n`],
])("nothing is fixed when %s", (_why, text) => {
  expect(fixed(text)).toBe(text);
});

test("--fix keeps the encoding, the line ends and the mode", () => {
  const saved = (text: string) => encodeText(text.replaceAll("\n", "\r\n"), "utf-16le");
  const cwd = makeRepository({ "a.yaml": saved(TYPO), "b.yaml": `\uFEFF${TYPO.replaceAll("web", "api")}` });
  chmodSync(join(cwd, "a.yaml"), 0o750);
  expect(runCli(["--fix"], { cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("2 findings in 2 files"),
  });
  expect(readFileSync(join(cwd, "a.yaml"))).toEqual(saved(VALID));
  expect(readFileSync(join(cwd, "b.yaml"), "utf8")).toBe(`\uFEFF${VALID.replaceAll("web", "api")}`);
  if (process.platform !== "win32") expect(statSync(join(cwd, "a.yaml")).mode & 0o777).toBe(0o750);
});

test("--fix prints standard input fixed, and what is left goes to standard error", () => {
  const run = runCli(["--fix", "-"], { cwd: makeRepository({}), input: `${TYPO}nonsense: 1\n` });
  expect(run).toEqual({ status: 1, stdout: `${VALID}nonsense: 1\n`, stderr: expect.stringContaining("nonsense") });
});

test("--diff writes nothing, and exits with 1 only while there is something to do", () => {
  const cwd = makeRepository({ "a.yaml": TYPO, "good/b.yaml": VALID });
  const { status, stdout } = runCli(["--diff"], { cwd });
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^--- a\/a.yaml\n\+\+\+ b\/a.yaml\n@@ -17,7 \+17,7 @@\n[^]*^- +readynessProbe:\n\+ +readinessProbe:$/m,
  );
  expect(readFileSync(join(cwd, "a.yaml"), "utf8")).toBe(TYPO);
  expect(runCli(["--diff", "good"], { cwd })).toMatchObject({ status: 0, stdout: "" });
});

test("--diff shows no value of a Secret", () => {
  const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  word: hunter2\n  pin: 987654\n";
  const { stdout, stderr } = runCli(["--diff"], { cwd: makeRepository({ "a.yaml": secret }) });
  expect(stdout).toContain("+  pin: ********");
  expect(stdout + stderr).not.toMatch(/hunter2|987654/);
});
