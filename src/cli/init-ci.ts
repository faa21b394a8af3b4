import { existsSync } from "node:fs";
import { inFolder } from "../base/paths.ts";
import { LOCK_NAME } from "../schemas/lock.ts";
import { DISK } from "../system/disk.ts";
import { PACKAGE_VERSION, packageUrl } from "../system/package.ts";
import { fromHere, mentionsKubevet, writeInto } from "./init-files.ts";
import { say } from "./terminal.ts";

export const NAMES_OF_CI = { github: "GitHub Actions", gitlab: "GitLab CI" } as const;
type CiSystem = keyof typeof NAMES_OF_CI;

export function isCiSystem(name: string | undefined): name is CiSystem {
  return Object.hasOwn(NAMES_OF_CI, name ?? "");
}

const WORKFLOWS = ".github/workflows";
const WORKFLOW = `${WORKFLOWS}/kubevet.yml`;
const PIPELINE = ".gitlab-ci.yml";
const INCLUDED_JOB = ".gitlab/kubevet.yml";

const workflow = (url: string, hasLock: boolean): string => `name: kubevet
on: [push, pull_request]
permissions: { contents: read }
jobs:
  kubevet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ${new URL(url).pathname.slice(1)}@v${PACKAGE_VERSION}
${hasLock ? "        with: { pull-schemas: true }\n" : ""}`;

const gitlabJob = (url: string): string => `kubevet:
  image: node:22
  script:
    - npm install --global --allow-git=all "git+${url}#v${PACKAGE_VERSION}"
    - if [ -f kubevet.lock ]; then kubevet schemas pull; fi
    - |
      base=\${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
      if [ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ]; then base=\${base:-$CI_COMMIT_BEFORE_SHA}; fi
      if [ -n "$base" ]; then
        git fetch --quiet --depth 1 origin "$base" || true
      else
        base="origin/$CI_DEFAULT_BRANCH..."
        git fetch --quiet --depth 1000 origin "$CI_COMMIT_SHA" "+$CI_DEFAULT_BRANCH:refs/remotes/\${base%...}" || true
      fi
    - kubevet --try-against "$base" --report gitlab=code-quality.json --report junit=junit.xml
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
      junit: junit.xml
`;

/** The system that is asked for or else in use, and whether it has a step for kubevet. */
export function ciSystemOf(root: string, given?: CiSystem): { system: CiSystem; isSetUp: boolean } {
  const system = given ?? (existsSync(inFolder(root, PIPELINE)) ? "gitlab" : "github");
  const workflows = Array.from(DISK.list(inFolder(root, WORKFLOWS)).entries.keys(), (name) => `${WORKFLOWS}/${name}`);
  const [own, others] = system === "github" ? [WORKFLOW, workflows] : [INCLUDED_JOB, [PIPELINE]];
  const isSetUp = existsSync(inFolder(root, own)) || others.some((name) => mentionsKubevet(inFolder(root, name)));
  return { system, isSetUp };
}

/** Always in a new file: a pipeline that is there has stages and defaults of its own. */
export function addCiStep(root: string, system: CiSystem): void {
  if (ciSystemOf(root, system).isSetUp) return say(`${NAMES_OF_CI[system]} has a file for kubevet already.`);
  const url = packageUrl();
  const name = system === "github" ? WORKFLOW : existsSync(inFolder(root, PIPELINE)) ? INCLUDED_JOB : PIPELINE;
  writeInto(root, name, system === "github" ? workflow(url, existsSync(inFolder(root, LOCK_NAME))) : gitlabJob(url));
  if (name === INCLUDED_JOB) say(`To turn it on, add \`local: ${name}\` to the \`include\` list of ${PIPELINE}.`);
  if (url.includes("/OWNER/")) {
    say(`In ${fromHere(inFolder(root, name))}, replace OWNER with the account that you have kubevet from.`);
  }
}
