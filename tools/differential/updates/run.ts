import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "../../../src/base/json.ts";
import { compare } from "../compare.ts";
import { findingsIn } from "../lint.ts";
import type { Disagreement, Plan, Result } from "../run.ts";
import { type Answers, askAboutUpdates } from "./ask.ts";
import { UPDATERS } from "./stage.ts";

/** Puts the same updates to a real server and to the built kubevet, under both of kubectl's ways to apply. */
export async function runUpdates(plan: Plan): Promise<Result> {
  return compareUpdates(await askAboutUpdates(plan));
}

function compareUpdates(answers: Answers): Result {
  const { minor, seeds, unusable, pairs } = answers;
  const verdicts = { rejected: 0, stored: 0, local: 0 };
  const disagreements: Disagreement[] = [];
  const folder = mkdtempSync(join(tmpdir(), "kubevet-updates-"));
  try {
    commitAndChange(folder, answers);
    for (const applier of UPDATERS) {
      const files = ["crd.json", ...pairs.map((_, index) => fileOf(index))].slice(answers.crd ? 0 : 1);
      const findings = findingsIn(folder, minor, ["--against", "HEAD", "--applier", applier, ...files]);
      for (const [index, { seed, after, changes }] of pairs.entries()) {
        const verdict = answers.verdicts[applier][index] ?? { is: "local" };
        const refusals = findings.get(fileOf(index))?.filter(({ outcome }) => outcome === "rejected");
        const difference = compare(verdict, refusals ?? []);
        verdicts[verdict.is]++;
        if (difference)
          disagreements.push({ ...difference, mutant: { seed, object: after, changes: [applier, ...changes] } });
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return { minor, seeds, unusable, verdicts, disagreements };
}

/** Each has a folder, and so a cluster, of its own. */
function fileOf(index: number): string {
  return `${index}/o.json`;
}

function commitAndChange(folder: string, { pairs, crd }: Answers): void {
  const write = (side: "before" | "after"): void => {
    if (crd) writeFileSync(join(folder, "crd.json"), stringify(crd[side]));
    for (const [index, pair] of pairs.entries()) {
      mkdirSync(join(folder, String(index)), { recursive: true });
      writeFileSync(join(folder, fileOf(index)), stringify(pair[side]));
    }
  };
  write("before");
  const author = ["-c", "user.name=kubevet", "-c", "user.email=kubevet@example.com", "-c", "gc.auto=0"];
  for (const args of [["init"], ["add", "."], ["commit", "--quiet", "--no-verify", "-m", "before"]]) {
    execFileSync("git", [...author, ...args], { cwd: folder, stdio: "ignore" });
  }
  write("after");
}
