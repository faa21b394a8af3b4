import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { editorLatencies } from "./editor.ts";
import { deployment, gitOpsRepository, sharedBase, writeAll, writeRepository } from "./inputs.ts";
import { inRepositories, ofSmallFiles, withEdits } from "./repositories.ts";
import { type Bench, bareNode, kubevet, NODE, type Row, ratio } from "./rows.ts";
import { atExtremes, atScale } from "./scale.ts";

function oneFile({ folder, watch }: Bench): Row[] {
  const cwd = writeRepository(join(folder, "lone"), [{ path: "web.yaml", text: deployment("web") }]);
  const [alone, bare] = watch.race(21, withEdits(cwd, "web.yaml"), bareNode(folder));
  return [ratio("One Deployment, whole process", 2.5, NODE, alone, bare)];
}

function committed(cwd: string): string {
  const author = ["-c", "user.name=kubevet", "-c", "user.email=kubevet@example.com"];
  for (const args of [["init"], ["add", "."], ["commit", "--no-verify", "-m", "before"]]) {
    execFileSync("git", [...author, ...args], { cwd, stdio: "ignore" });
  }
  return cwd;
}

/** The server compares with the commit, as it does by default. */
async function inEditor({ folder, watch }: Bench): Promise<Row[]> {
  const cwd = committed(writeAll(join(folder, "editor"), [...gitOpsRepository(980), ...sharedBase(50)]));
  const files = {
    "in a repository of 5,000 files": "apps/app-0/base/deployment.yaml",
    "in a base of 50 overlays there": "common/deployment.yaml",
  };
  const rows: Row[] = [];
  for (const [where, file] of Object.entries(files)) {
    const { diagnostics, completion, names, hover } = await editorLatencies(
      kubevet(cwd, "lsp"),
      watch.env,
      join(cwd, file),
    );
    const row = (work: string, figure: number, target: number): Row => ({
      work: `${work}, ${where}`,
      measured: "",
      figure,
      target,
      unit: "ms",
    });
    rows.push(row("Diagnostics after an edit", diagnostics, 50), row("Completion of a key", completion, 20));
    rows.push(row("Completion of a name", names, 20), row("Hover", hover, 20));
  }
  return rows;
}

/** The file differs from the commit in a value, so that there is an update to judge. */
function againstHead({ folder, watch }: Bench): Row[] {
  const cwd = committed(writeAll(join(folder, "history"), gitOpsRepository()));
  const file = "apps/app-0/base/deployment.yaml";
  const text = readFileSync(join(cwd, file), "utf8");
  let edits = 0;
  const before = (): void => writeFileSync(join(cwd, file), text.replace(/image: \S+/, `image: web:${++edits}`));
  const [judged, plain] = watch.raceForCpu(
    21,
    { ...kubevet(cwd, "--against", "HEAD", file), before },
    { ...kubevet(cwd, file), before },
  );
  return [ratio("That file with `--against HEAD`, in CPU time with git's", 1.5, "× without", judged, plain)];
}

export const TRIALS: Readonly<Record<string, (bench: Bench) => Iterable<Row> | Promise<Row[]>>> = {
  start: oneFile,
  repositories: inRepositories,
  files: ofSmallFiles,
  against: againstHead,
  editor: inEditor,
  scale: atScale,
  extremes: atExtremes,
};
