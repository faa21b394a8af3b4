import type { Summary } from "../model/report.ts";

// What kubevet adds to the protocol. The VS Code extension shares this file.

export const FIX_ALL = "source.fixAll.kubevet";
export const SHOW_BUILT = "source.showBuilt.kubevet";

/** A command. It takes a document's URI. */
export const PULL_COMMAND = "kubevet.pull";
/** A command. It takes a document's URI and a position, and gives YAML. */
export const BUILT_COMMAND = "kubevet.built";

export const STATUS = "kubevet/status";

/** How much of a document was checked. */
export interface Status {
  readonly uri: string;
  /** Absent when it could not be checked at all. */
  readonly summary?: Summary;
  /** Why it was skipped, and the remarks about the run. */
  readonly notes: readonly string[];
}
