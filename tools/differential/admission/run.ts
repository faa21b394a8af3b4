import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { JsonObject } from "../../../src/base/json.ts";
import type { Diagnostic, Report } from "../../../src/model/report.ts";
import { packagePath } from "../../../src/system/package.ts";
import { startApiServer } from "../../cluster.ts";
import { Judge } from "../server.ts";
import { install, settle, type Verdict, verdictOn } from "./ask.ts";
import { Dice } from "./dice.ts";
import { randomObject } from "./objects.ts";
import { limitRange, namespaceOf, policyObjects, resourceQuota } from "./setups.ts";

interface Case {
  readonly setup: readonly JsonObject[];
  readonly object: JsonObject;
  readonly verdict: Verdict;
}

export interface Result {
  readonly minor: number;
  readonly refused: number;
  readonly accepted: number;
  /** Each as text, with the case. */
  readonly misses: string[];
  readonly alarms: string[];
}

const RULES = ["pod-security", "limit-range", "resource-quota", "admission-policy"];
const WORKLOADS = ["Pod", "Pod", "Deployment", "StatefulSet", "DaemonSet", "CronJob"];
const OTHERS = ["PersistentVolumeClaim", "Service", "Secret", "ConfigMap"];
const OBJECTS_A_SETUP = 5;

function randomSetup(dice: Dice, name: string): { setup: JsonObject[]; sorts: string[] } {
  const sort = dice.of("security", "limits", "quota", "policy");
  const setup = [
    namespaceOf(dice, name, sort === "security"),
    ...(sort === "limits" || (sort !== "security" && dice.oneIn(4)) ? [limitRange(dice, name)] : []),
    ...(sort === "quota" ? [resourceQuota(dice, name)] : []),
    ...(sort === "policy" ? policyObjects(dice, name) : []),
  ];
  return {
    setup,
    sorts: sort === "security" ? WORKLOADS : [...WORKLOADS, ...OTHERS.slice(0, sort === "limits" ? 1 : undefined)],
  };
}

async function judgedCases(seed: number, count: number): Promise<{ cases: Case[]; minor: number }> {
  const dice = new Dice(seed);
  const server = await startApiServer({ podSecurity: true });
  try {
    const installed: (ReturnType<typeof randomSetup> & { name: string })[] = [];
    for (let index = 0; installed.length * OBJECTS_A_SETUP < count; index++) {
      const name = `case-${index}`;
      const made = randomSetup(dice, name);
      if (await install(server, made.setup)) installed.push({ ...made, name });
    }
    await settle(server);
    const cases: Case[] = [];
    for (const { setup, sorts, name } of installed) {
      for (let left = OBJECTS_A_SETUP; left > 0; left--) {
        const object = randomObject(dice, name, sorts);
        if ((await verdictOn(server, object, "default")).is !== "accepted") continue;
        cases.push({ setup, object, verdict: await verdictOn(server, object) });
      }
    }
    return { cases, minor: await new Judge(server).minor() };
  } finally {
    server.stop();
  }
}

/** Each case has a folder, and so a cluster, of its own. */
function findingsOn(cases: readonly Case[], minor: number): Diagnostic[][] {
  const folder = mkdtempSync(join(tmpdir(), "kubevet-admission-"));
  try {
    for (const [index, { setup, object }] of cases.entries()) {
      mkdirSync(join(folder, String(index)));
      writeFileSync(
        join(folder, `${index}/setup.json`),
        JSON.stringify({ apiVersion: "v1", kind: "List", items: setup }),
      );
      writeFileSync(join(folder, `${index}/object.json`), JSON.stringify(object));
    }
    const flags = ["--no-config", "--no-cache", "--format", "json", "--kubernetes-version", `1.${minor}`];
    const options = { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 29 } as const;
    const run = spawnSync(process.execPath, [packagePath("bin", "kubevet.js"), ...flags, "."], options);
    if (!run.stdout) throw new Error(`kubevet gave no report: ${run.error?.message ?? run.stderr}`);
    const findings = cases.map((): Diagnostic[] => []);
    for (const finding of (JSON.parse(run.stdout) as Report).findings) {
      const isOurs = RULES.includes(finding.rule) || finding.rule === "internal-error";
      if (isOurs && finding.file.endsWith("object.json")) findings[Number.parseInt(finding.file, 10)]?.push(finding);
    }
    return findings;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Puts random objects to a real server and to kubevet, under random namespaces, ranges, quotas and policies. */
export async function runAdmissionDifferential(seed: number, count: number): Promise<Result> {
  const { cases, minor } = await judgedCases(seed, count);
  const findings = findingsOn(cases, minor);
  const accepted = cases.filter(({ verdict }) => verdict.is === "accepted").length;
  const result: Result = { minor, accepted, refused: cases.length - accepted, misses: [], alarms: [] };
  for (const [index, { setup, object, verdict }] of cases.entries()) {
    const said = findings[index] ?? [];
    const has = (wanted: string): boolean => said.some(({ outcome }) => outcome === wanted);
    const isAlarm = (has("rejected") && verdict.is !== "rejected") || (has("breaks") && verdict.is === "accepted");
    const isMiss = verdict.is !== "accepted" && !has(verdict.is === "rejected" ? "rejected" : "breaks");
    const text = [
      `server: ${verdict.message ?? "accepted"}`,
      ...said.map(({ message }) => `kubevet: ${message}`),
      JSON.stringify([...setup, object]),
    ];
    if (isAlarm || isMiss) result[isAlarm ? "alarms" : "misses"].push(text.join("\n"));
  }
  return result;
}
