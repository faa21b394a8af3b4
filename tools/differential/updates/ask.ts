import { setTimeout as sleep } from "node:timers/promises";
import { child, isList, isObject, type Json, type JsonObject, stringAt, stringify } from "../../../src/base/json.ts";
import { type ApiServer, startApiServer } from "../../cluster.ts";
import { hosted } from "../hosts.ts";
import { type Mutant, Mutator, unchanged } from "../mutations.ts";
import { Random } from "../random.ts";
import type { Plan } from "../run.ts";
import { readSeeds, type Seed } from "../seeds.ts";
import { Judge, type Verdict } from "../server.ts";
import { everyEdit, everySwap, type Pair } from "./edits.ts";
import { Stage, UPDATERS, type Updater } from "./stage.ts";

export interface Answers {
  readonly minor: number;
  readonly seeds: number;
  readonly unusable: readonly string[];
  /** The seeds' CRD, as their resources are stored under it and as they are updated under it. */
  readonly crd?: { readonly before: JsonObject; readonly after: JsonObject };
  readonly pairs: readonly Pair[];
  readonly verdicts: Readonly<Record<Updater, readonly Verdict[]>>;
}

const CONSTRAINTS = /^(?:x-kubernetes-validations|(?:min|max)\w+|pattern|enum|format|oneOf)$/;

/** Starts the API server on PATH, and has it judge updates: `count` random ones or, with none, one for every field. */
export async function askAboutUpdates({ seed: start, count, only }: Plan): Promise<Answers> {
  const server = await startApiServer();
  try {
    const judge = new Judge(server);
    const minor = await judge.minor();
    const random = new Random(start);
    const [own, shared] = [readSeeds(minor, only, "updates/seeds"), readSeeds(minor, only)];
    const written = [...own.seeds, ...shared.seeds].filter(({ kind }) => kind.kind !== "CustomResourceDefinition");
    const inJobs = shared.seeds.flatMap((seed) => hosted(seed, minor, "Job"));
    const seeds = [...written, ...inJobs, ...shared.seeds.flatMap((seed) => hosted(seed, minor, "Deployment"))];
    const builtin = seeds.filter(({ kind }) => kind.builtin);
    const mutator = new Mutator(seeds, await judge.enums(builtin.map(({ kind }) => kind)), random);
    const candidates =
      count > 0
        ? randomPairs(seeds, mutator, count)
        : [...everyEdit(seeds, mutator.known, new Set(own.seeds)), ...everySwap(written)];

    // What is refused as a new object is no test of an update.
    const isValid = new Map<JsonObject, boolean>();
    const [ordinary, custom]: [Pair[], Pair[]] = [[], []];
    for (const pair of candidates) {
      const { after, seed } = pair;
      if (seed.kind.builtin && !isValid.has(after)) {
        const verdict = await judge.verdict(after, seed.kind);
        isValid.set(after, verdict.is === "stored" && verdict.dropped.length === 0);
      }
      if (!seed.kind.builtin) custom.push(pair);
      else if (isValid.get(after)) ordinary.push(pair);
    }

    const strict = own.seeds.find(({ kind }) => kind.kind === "CustomResourceDefinition")?.object;
    const crd = strict && { before: loosened(strict) as JsonObject, after: strict };
    const stage = new Stage(server, judge);
    const verdicts: Record<Updater, Verdict[]> = { "kubectl-apply": [], "kubectl-server-side": [] };
    for (const applier of UPDATERS) {
      verdicts[applier] = await stage.verdicts(ordinary, applier);
      if (!crd) continue;
      await install(server, crd.before);
      verdicts[applier].push(...(await stage.verdicts(custom, applier, () => install(server, crd.after))));
    }
    const unusable = [...own.lacking, ...shared.lacking].map((label) => `${label}: not served`);
    return { minor, seeds: seeds.length, unusable, crd, pairs: [...ordinary, ...custom], verdicts };
  } finally {
    server.stop();
  }
}

/** A mutant replaces its seed, or the other way round, or a mutant of its own replaces it. */
function randomPairs(seeds: readonly Seed[], mutator: Mutator, count: number): Pair[] {
  const isSameObject = ({ before, after }: Pair): boolean =>
    [before, after].every((one) =>
      Object.keys(one.metadata ?? {}).every((key) => /^(?:name|labels|annotations)$/.test(key)),
    ) &&
    stringAt(before, "metadata", "name") !== undefined &&
    stringAt(before, "metadata", "name") === stringAt(after, "metadata", "name");
  const pairOf = (mutant: Mutant, index: number): Pair[] => {
    const { seed, object, changes } = mutant;
    if (index % 3 === 0) return [{ seed, before: seed.object, after: object, changes }];
    if (index % 3 === 1) return [{ seed, before: object, after: seed.object, changes: ["undo", ...changes] }];
    return mutator
      .mutate([mutant], 1)
      .map((next) => ({ seed, before: object, after: next.object, changes: next.changes }));
  };
  return mutator.mutate(seeds.map(unchanged), count).flatMap(pairOf).filter(isSameObject);
}

function loosened(value: Json): Json {
  if (isList(value)) return value.map(loosened);
  if (!isObject(value)) return value;
  const isConstraint = (key: string): boolean =>
    CONSTRAINTS.test(key) || (key === "required" && child(value.properties, "name") === undefined);
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, inner]) => (isConstraint(key) ? [] : [[key, loosened(inner)]])),
  );
}

async function install({ send }: ApiServer, crd: JsonObject): Promise<void> {
  const url = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${stringAt(crd, "metadata", "name")}`;
  const { status, body } = await send(
    "PATCH",
    `${url}?fieldManager=seeds`,
    stringify(crd),
    "application/apply-patch+yaml",
  );
  if (status >= 300) throw new Error(`the seeds' CRD was refused: ${body}`);
  // Nothing says when a changed schema is being served.
  await sleep(3000);
}
