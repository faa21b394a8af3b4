import { startApiServer } from "../cluster.ts";
import { compare, type Difference } from "./compare.ts";
import { HOSTS, hosted } from "./hosts.ts";
import { lintEach } from "./lint.ts";
import { type Mutant, Mutator, unchanged } from "./mutations.ts";
import { Random } from "./random.ts";
import { readSeeds, type Seed } from "./seeds.ts";
import { Judge, type Verdict } from "./server.ts";

export interface Plan {
  /** Of the random generator. */
  readonly seed: number;
  readonly count: number;
  /** Which seed files to use. */
  readonly only?: RegExp;
}

export interface Disagreement extends Difference {
  readonly mutant: Mutant;
}

export interface Result {
  readonly minor: number;
  readonly seeds: number;
  /** The seeds that this version lacks or refuses, each with the reason. */
  readonly unusable: readonly string[];
  /** How many objects got each verdict. The seeds themselves are among them. */
  readonly verdicts: Readonly<Record<Verdict["is"], number>>;
  readonly disagreements: readonly Disagreement[];
}

interface Judged {
  readonly mutant: Mutant;
  readonly verdict: Verdict;
}

const ROUND = 500;

/** Starts the API server on PATH, and puts the same objects to it and to the built kubevet. */
export async function runDifferential({ seed, count, only }: Plan): Promise<Result> {
  const server = await startApiServer();
  try {
    const judge = new Judge(server);
    const minor = await judge.minor();
    const random = new Random(seed);
    const { seeds, unusable } = await usableSeeds(judge, minor, random, only);
    const mutator = new Mutator(seeds, await judge.enums(seeds.map(({ kind }) => kind)), random);
    const judged = await breed(seeds, mutator, judge, count);

    const findings = lintEach(
      judged.map(({ mutant }) => mutant.object),
      minor,
    );
    const verdicts = { rejected: 0, stored: 0, local: 0 };
    const disagreements: Disagreement[] = [];
    for (const [index, { mutant, verdict }] of judged.entries()) {
      const difference = compare(verdict, findings[index] ?? []);
      verdicts[verdict.is]++;
      if (difference) disagreements.push({ ...difference, mutant });
    }
    return { minor, seeds: seeds.length, unusable, verdicts, disagreements };
  } finally {
    server.stop();
  }
}

/** Each round also changes the latest stored mutant of each seed, which reaches rules about several fields. */
async function breed(seeds: readonly Seed[], mutator: Mutator, judge: Judge, count: number): Promise<Judged[]> {
  const judgeEach = async (mutants: readonly Mutant[]): Promise<Judged[]> => {
    const all: Judged[] = [];
    for (const mutant of mutants) all.push({ mutant, verdict: await judge.verdict(mutant.object, mutant.seed.kind) });
    return all;
  };
  const first = seeds.map(unchanged);
  const judged = await judgeEach(first);
  const survivors = new Map<Seed, Mutant>();
  for (let left = count; left > 0; left -= ROUND) {
    const round = await judgeEach(mutator.mutate([...first, ...survivors.values()], Math.min(ROUND, left)));
    for (const { mutant, verdict } of round) {
      if (verdict.is === "stored" && verdict.dropped.length === 0) survivors.set(mutant.seed, mutant);
    }
    judged.push(...round);
  }
  return judged;
}

async function usableSeeds(
  judge: Judge,
  minor: number,
  random: Random,
  only?: RegExp,
): Promise<{ seeds: Seed[]; unusable: string[] }> {
  const { seeds: written, lacking } = readSeeds(minor, only);
  const candidates = [...written, ...written.flatMap((seed) => hosted(seed, minor, random.pick(HOSTS)))];
  const seeds: Seed[] = [];
  const unusable = lacking.map((label) => `${label}: not served`);
  for (const seed of candidates) {
    const verdict = await judge.verdict(seed.object, seed.kind);
    if (verdict.is === "stored") seeds.push(seed);
    else unusable.push(`${seed.label}: ${verdict.is === "local" ? "depends on the cluster" : verdict.message}`);
  }
  if (seeds.length === 0) throw new Error(["there is no usable seed", ...unusable].join("\n"));
  return { seeds, unusable };
}
