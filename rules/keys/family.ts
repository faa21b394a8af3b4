import { listed, nearest, quoted, words } from "../../src/api/index.ts";

/** What is wrong with a value, to follow "`key` is `value`, ", and the value that was likely meant. */
export type ValueCheck = (value: string) => { problem: string; meant?: string } | undefined;

/** The keys that one program reads. Names are separated by white space. */
export interface Family {
  readonly reader: string;
  readonly domains: readonly string[];
  /** Read only as annotations, only as labels, and as either or by no fixed rule. */
  readonly annotations?: string;
  readonly labels?: string;
  readonly either?: string;
  /** Those of its names that count on a pod, and not on the workload that makes it. */
  readonly onPods?: string;
  /** For each list of names, the check of their values. */
  readonly values?: Readonly<Record<string, ValueCheck>>;
  /** Any name is good in this domain. */
  readonly isOpen?: boolean;
  readonly ignoresCase?: boolean;
}

interface Choices {
  /** Values that mean nothing to the reader, but say what it does anyway. */
  readonly harmless?: string;
  readonly ignoresCase?: boolean;
}

export function oneOf(choices: string, { harmless, ignoresCase }: Choices = {}): ValueCheck {
  const fold = (text: string): string => (ignoresCase ? text.toLowerCase() : text);
  return (value) => {
    const allowed = words(choices);
    if ([...allowed, ...words(harmless)].some((choice) => fold(choice) === fold(value))) return undefined;
    const meant = nearest(value, allowed) ?? (allowed.length === 1 ? allowed[0] : undefined);
    return { problem: `and must be ${listed(allowed.map(quoted))}`, meant };
  };
}

/** Items between commas. */
export function listOf(check: ValueCheck): ValueCheck {
  return (value) => {
    for (const item of value.split(",").map((text) => text.trim())) {
      const found = item ? check(item) : undefined;
      if (!found) continue;
      const problem = item === value ? found.problem : `where ${quoted(item)} is wrong, ${found.problem}`;
      return { problem, meant: found.meant && value.replace(item, () => found.meant ?? "") };
    }
    return undefined;
  };
}

export function satisfying(test: (value: string) => boolean, wanted: string): ValueCheck {
  return (value) => (test(value) ? undefined : { problem: `and must be ${wanted}` });
}

export function matching(pattern: RegExp, wanted: string): ValueCheck {
  return satisfying((value) => pattern.test(value), wanted);
}

export const integer = matching(/^[-+]?\d+$/, "a whole number");
export const goBoolean = oneOf("true false", { harmless: "1 0 t f T F True False TRUE FALSE" });
/** For a reader that compares the text with `true`. */
export const exactlyTrue = oneOf("true", { harmless: "false False FALSE" });
