import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/system/package.ts";
import { editorLatencies } from "./editor.ts";
import {
  deployment,
  gitOpsRepository,
  repeated,
  sharedBase,
  stream,
  workloads,
  writeAll,
  writeRepository,
} from "./inputs.ts";
import type { Command, Stopwatch } from "./measure.ts";
import type { Samples } from "./samples.ts";
import { SCHEMA_TEMPLATE, schemaFiles } from "./schemas.ts";

interface Bench {
  readonly folder: string;
  readonly watch: Stopwatch;
  readonly samples: Samples;
}

/** One line of the table. `figure` is absent when it needs kubeconform and there is none. */
export interface Row {
  readonly work: string;
  readonly measured: string;
  readonly figure?: number;
  readonly target: number;
  readonly unit: string;
}

const PEER = "× kubeconform";
const NODE = "× bare Node";
const ms = (time = Number.NaN): string => `${time.toFixed(time < 10 ? 1 : 0)} ms`;

function kubevet(cwd: string, ...args: string[]): Command {
  return { program: process.execPath, args: [packagePath("bin/kubevet.js"), ...args], cwd };
}

function ratio(work: string, target: number, unit: string, own = Number.NaN, other?: number): Row {
  const measured = other === undefined ? ms(own) : `${ms(own)} against ${ms(other)}`;
  return { work, measured, figure: other && own / other, target, unit };
}

function besidePeer({ folder, watch, samples }: Bench): Row[] {
  const location = join(writeAll(join(folder, "schemas"), schemaFiles(samples.crds)), SCHEMA_TEMPLATE);
  const cwd = writeRepository(join(folder, "real"), repeated(samples.files, 10_000));
  const own = kubevet(cwd, "--schema-location", location, ".");
  const changed = { ...own, before: () => appendFileSync(join(cwd, `copy-0/${samples.files[0]?.path}`), "# more\n") };
  const args = ["-strict", "-ignore-missing-schemas", "-schema-location", location, "."];
  const peers = spawnSync("kubeconform", ["-v"]).error ? [] : [{ program: "kubeconform", args, cwd }];
  const [cold, warm, peer] = watch.race(5, { ...own, args: [...own.args, "--no-cache"] }, changed, ...peers);
  return [
    ratio("10,000 small files, `--no-cache`", 0.8, PEER, cold, peer),
    ratio("The same, cached, with one file changed", 0.4, PEER, warm, peer),
  ];
}

function oneFile({ folder, watch }: Bench): Row[] {
  const lone = writeRepository(join(folder, "lone"), [{ path: "web.yaml", text: deployment("web") }]);
  const large = writeRepository(join(folder, "gitops"), gitOpsRepository());
  const file = "apps/app-0/base/deployment.yaml";
  const edited = (command: Command, path: string): Command => ({
    ...command,
    before: () => appendFileSync(join(command.cwd, path), "# more\n"),
  });
  const [alone, within, bare] = watch.race(
    21,
    edited(kubevet(lone, "web.yaml"), "web.yaml"),
    edited(kubevet(large, file), file),
    { program: process.execPath, args: ["-e", ""], cwd: folder },
  );
  return [
    ratio("One Deployment, whole process", 2.5, NODE, alone, bare),
    ratio("One file in a 1,000-file GitOps repository, second run", 5, NODE, within, bare),
  ];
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
    "in a base of 50 overlays there": "shared/deployment.yaml",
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

function atScale({ folder, watch }: Bench): Row[] {
  const asFiles = (count: number): Command =>
    kubevet(writeRepository(join(folder, `files-${count}`), workloads(count)), "--no-cache", ".");
  const asStream = (count: number): Command => {
    const cwd = writeRepository(join(folder, `stream-${count}`), [{ path: "stream", text: stream(count) }]);
    return { ...kubevet(cwd, "--no-cache", "-"), input: join(cwd, "stream") };
  };
  return Object.entries({ files: asFiles, "one stream": asStream }).flatMap(([form, make]) => {
    const large = make(100_000);
    const [many, few] = watch.race(1, large, make(10_000));
    const figure = watch.peakMemory(large);
    return [
      ratio(`100,000 objects against 10,000, as ${form}`, 11, "×", many, few),
      { work: `Peak memory for 100,000 objects, as ${form}`, measured: "", figure, target: 500, unit: "MiB" },
    ];
  });
}

export const TRIALS: Readonly<Record<string, (bench: Bench) => Row[] | Promise<Row[]>>> = {
  peer: besidePeer,
  start: oneFile,
  against: againstHead,
  editor: inEditor,
  scale: atScale,
};
