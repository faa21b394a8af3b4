import { digest } from "../base/digest.ts";
import type { SurveyOptions } from "../repo/survey.ts";
import type { Tree } from "../repo/tree.ts";
import type { DiskTree } from "./disk-tree.ts";

type Topic = Exclude<keyof Tree, "root"> | "applier";

/** Questions by topic, and the digest of all their answers. */
export interface Testimony {
  readonly questions: Readonly<Partial<Record<Topic, readonly string[]>>>;
  readonly answers: string;
}

/** Stands between the survey and the repository, and notes all that the survey gets to know. */
interface Witness {
  readonly tree: Tree;
  readonly applierOf: SurveyOptions["applierOf"];
  /** Asks an earlier run's questions. True when every answer is the same, and so is all that was worked out from them. */
  confirms(testimony: Testimony): boolean;
  testimony(): Testimony;
}

export function createWitness(disk: DiskTree, applierOf: SurveyOptions["applierOf"]): Witness {
  const answerers: Readonly<Record<Topic, (subject: string) => unknown>> = {
    typeOf: (path) => disk.typeOf(path),
    real: (path) => disk.real(path) === path || disk.real(path),
    list: (folder) => disk.list(folder).join("/"),
    ignored: (path) => disk.ignored(path),
    text: (path) => disk.versionOf(path),
    objects: (path) => {
      disk.restOn(path);
      return disk.versionOf(path);
    },
    files: () => disk.files().join("\0"),
    mentioning: (kind) => disk.mentioning(kind).join("\0"),
    applier: applierOf,
  };
  const topics = Object.keys(answerers) as Topic[];
  const heard = new Map(topics.map((topic) => [topic, new Map<string, unknown>()]));
  const note = (topic: Topic, subject: string): string => {
    const answers = heard.get(topic);
    if (!answers?.has(subject)) answers?.set(subject, answerers[topic](subject));
    return subject;
  };
  const answersDigest = (): string =>
    digest(JSON.stringify(Array.from(heard.values(), (answers) => [...answers.values()])));

  return {
    tree: {
      root: disk.root,
      typeOf: (path) => disk.typeOf(note("typeOf", path)),
      real: (path) => disk.real(note("real", path)),
      list: (folder) => disk.list(note("list", folder)),
      ignored: (path) => disk.ignored(note("ignored", path)),
      text: (path) => disk.text(note("text", path)),
      objects: (path) => disk.objects(note("objects", path)),
      mentioning: (kind) => disk.mentioning(note("mentioning", kind)),
      files() {
        note("files", "");
        return disk.files();
      },
    },
    applierOf: (file) => applierOf(note("applier", file)),
    confirms({ questions, answers }) {
      for (const topic of topics) for (const subject of questions[topic] ?? []) note(topic, subject);
      return answersDigest() === answers;
    },
    testimony: () => ({
      questions: Object.fromEntries(Array.from(heard, ([topic, answers]) => [topic, [...answers.keys()]])),
      answers: answersDigest(),
    }),
  };
}
