import { digest } from "../base/digest.ts";
import { stringify } from "../base/json.ts";
import { once } from "../base/lazy.ts";
import type { Batch } from "../model/batch.ts";
import type { Change, FileContext } from "../repo/context.ts";
import { type Survey, type SurveyOptions, surveyRepository } from "../repo/survey.ts";
import type { Cache } from "./cache.ts";
import type { DiskTree } from "./disk-tree.ts";
import { createWitness, type Testimony } from "./witness.ts";

const SHARD = "survey";
/** A larger record would cost a small run more to read than it saves. */
const MOST_KEPT = 1_000_000;

/** What earlier runs learnt. Each table is by file, but for `batches`, which is by id. */
interface Learnt {
  readonly contexts: Record<string, FileContext>;
  readonly batches: Record<string, Batch>;
  readonly batchesOf: Record<string, readonly string[]>;
  readonly batchesChangedBy: Record<string, readonly string[]>;
}

/**
 * A survey for a run of a few files, which would else follow every Flux and Argo CD object of the repository each time.
 * Earlier answers hold for as long as the repository replies to the survey's questions as it did then.
 */
export function cachedSurvey(tree: DiskTree, options: SurveyOptions, cache: Cache): Survey & { keep(): void } {
  const key = digest(stringify([tree.reach, options.batchFolders]));
  const earlier = cache.get<{ testimony: Testimony; learnt: Learnt }>(SHARD, SHARD, key);
  const examiner = createWitness(tree, options.applierOf);
  const holds = earlier && examiner.confirms(earlier.testimony);
  const witness = holds ? examiner : createWitness(tree, options.applierOf);
  const learnt = holds ? earlier.learnt : { contexts: {}, batches: {}, batchesOf: {}, batchesChangedBy: {} };

  let isNew = false;
  const survey = once(() => {
    isNew = true;
    return surveyRepository(witness.tree, { ...options, applierOf: witness.applierOf });
  });
  const batchesBy =
    (question: "batchesOf" | "batchesChangedBy") =>
    (file: string): Batch[] => {
      learnt[question][file] ??= survey()
        [question](file)
        .map((batch) => (learnt.batches[batch.id] ??= batch).id);
      return learnt[question][file].flatMap((id) => learnt.batches[id] ?? []);
    };

  return {
    contextOf: (file) => (learnt.contexts[file] ??= survey().contextOf(file)),
    batchesOf: batchesBy("batchesOf"),
    batchesChangedBy: batchesBy("batchesChangedBy"),
    keep() {
      if (!isNew) return;
      const isPublic = ({ uses }: FileContext): boolean => !uses.some(({ changes }) => changes.some(mayHoldSecret));
      const contexts = Object.fromEntries(Object.entries(learnt.contexts).filter(([, context]) => isPublic(context)));
      const kept = { ...learnt, contexts };
      const isSmall = stringify(kept).length <= MOST_KEPT;
      cache.set(SHARD, SHARD, isSmall ? key : "", isSmall && { testimony: witness.testimony(), learnt: kept });
    },
  };
}

/** A patch that sets `data` or `stringData`, and is for a Secret or for any kind. */
function mayHoldSecret(change: Change): boolean {
  if (change.op !== "merge" && change.op !== "json-patch") return false;
  const text = stringify(change);
  return /(?<!meta)data\b/i.test(text) && (text.includes("Secret") || !/^\w+$/.test(change.target.kind ?? ""));
}
