import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../src/base/digest.ts";
import { type JsonObject, stringify } from "../../src/base/json.ts";

/** What Helm makes of some values: the lines of its output, or why it refuses them. */
export type Rendering = { readonly lines: readonly string[] } | { readonly refusal: string };

export interface Judge {
  render(values: JsonObject): Rendering;
  /** Whether Helm makes the same of both, what it draws at random aside. */
  agrees(a: JsonObject, b: JsonObject): boolean;
}

const FLAGS = [
  "--kube-version=1.34.0",
  "--api-versions=monitoring.coreos.com/v1,monitoring.coreos.com/v1/ServiceMonitor",
  "--values=-",
];

function run(folder: string, values: JsonObject, flags: readonly string[]): Rendering {
  const options = { input: stringify(values), encoding: "utf8", maxBuffer: 1 << 28 } as const;
  const { status, stdout, stderr, error } = spawnSync(
    "helm",
    ["template", "release", folder, ...FLAGS, ...flags],
    options,
  );
  if (status === null) throw error ?? new Error("helm was stopped");
  // Only the start of a line is needed to tell that it is one of the random ones.
  const shorten = (line: string): string => (line.length > 120 ? line.slice(0, 80) + digest(line) : line);
  return status === 0 ? { lines: stdout.split("\n").map(shorten).sort() } : { refusal: stderr };
}

const keyOf = (line: string): string => /^[^:=]*[:=]/.exec(line)?.[0] ?? "";

/** `cache` is a folder for Helm's answers, and `fingerprint` stands for the chart's files. */
export function judgeOf(folder: string, fingerprint: string, cache?: string, flags: readonly string[] = []): Judge {
  const answers = new Map<string, Rendering>();
  const render = (values: JsonObject, attempt = 0): Rendering => {
    const key = digest(stringify([fingerprint, values, flags, attempt])).replace(/\W/g, "");
    const file = cache && join(cache, `${key}.json`);
    const stored: Rendering | undefined =
      answers.get(key) ?? (file && existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined);
    const answer = stored ?? run(folder, values, flags);
    if (cache && file && !stored) {
      mkdirSync(cache, { recursive: true });
      writeFileSync(file, JSON.stringify(answer));
    }
    answers.set(key, answer);
    return answer;
  };
  const agrees = (a: JsonObject, b: JsonObject): boolean => {
    const [one, other] = [render(a), render(b)];
    if (!("lines" in one) || !("lines" in other)) return "lines" in one === "lines" in other;
    if (one.lines.length !== other.lines.length) return false;
    if (one.lines.join("\n") === other.lines.join("\n")) return true;
    const again = render(a, 1);
    const repeated = new Set("lines" in again ? again.lines : []);
    const random = new Set(one.lines.filter((line) => !repeated.has(line)).map(keyOf));
    const steady = (lines: readonly string[]): string => lines.filter((line) => !random.has(keyOf(line))).join("\n");
    return steady(one.lines) === steady(other.lines);
  };
  return { render, agrees };
}
