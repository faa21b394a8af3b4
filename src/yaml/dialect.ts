/**
 * Whose reading of YAML. The two cut a file and parse it almost alike. kustomize then follows YAML 1.2 for `yes` and
 * for `<<`, knows dates, and refuses a repeated key or one that is no string.
 */
export type Dialect = "kubectl" | "kustomize";

/** The messages about syntax name kubectl. */
export function inWordsFor<T extends string | undefined>(dialect: Dialect, words: T): T {
  return (dialect === "kubectl" ? words : words?.replace(/\bkubectl(?= )/g, dialect)) as T;
}
