import { join } from "node:path";
import { deployment, stream, workloads, writeRepository } from "./inputs.ts";
import type { Command } from "./measure.ts";
import { type Bench, kubevet, type Row, ratio } from "./rows.ts";
import type { Sample } from "./samples.ts";
import { overlays, references } from "./shapes.ts";

const FEW_SECONDS = 5;

function wholeRun(folder: string, files: Iterable<Sample>): Command {
  return kubevet(writeRepository(folder, files), "--no-cache", ".");
}

function streamRun(folder: string, count: number): Command {
  const cwd = writeRepository(folder, [{ path: "stream", text: stream(count) }]);
  return { ...kubevet(cwd, "--no-cache", "-"), input: join(cwd, "stream") };
}

const GROWTHS: readonly { what: string; count: number; make(folder: string, count: number): Command }[] = [
  { what: "files", count: 100_000, make: (folder, count) => wholeRun(folder, workloads(count)) },
  { what: "objects in one stream", count: 100_000, make: streamRun },
  { what: "overlays of one base", count: 3000, make: (folder, count) => wholeRun(folder, overlays(count)) },
  { what: "renamed references", count: 5000, make: (folder, count) => wholeRun(folder, references(count)) },
];

export function* atScale({ folder, watch }: Bench): Generator<Row> {
  for (const [index, { what, count, make }] of GROWTHS.entries()) {
    const runOf = (size: number): Command => make(join(folder, `growth-${index}-${size}`), size);
    const [many, few] = [count, count / 10].map((size) => watch.once(runOf(size)));
    const work = `${count.toLocaleString("en")} ${what}`;
    yield ratio(`${work}, against a tenth of them`, 11, "×", many?.time, few?.time);
    if (count < 100_000) continue;
    yield { work: `Peak memory for ${work}`, measured: "", figure: many?.memory, target: 500, unit: "MiB" };
  }
}

export function* atExtremes({ folder, watch }: Bench): Generator<Row> {
  const blank = (): string => "\n".repeat(200 * 1024 * 1024);
  const extremes = {
    "200 MiB of blank lines, and then an object": () => `${blank()}---\n${deployment("web", -1)}`,
    "200,000 findings": () => deployment("web") + `---\n${"a: b\n".repeat(1000)}`.repeat(250),
  };
  for (const [index, [work, text]] of Object.entries(extremes).entries()) {
    const { time } = watch.once(wholeRun(join(folder, `extreme-${index}`), [{ path: "a.yaml", text: text() }]));
    yield { work, measured: "", figure: time / 1000, target: FEW_SECONDS, unit: "s" };
  }
}
