import { compareText } from "../../src/base/text.ts";
import type { Disagreement, Result } from "./run.ts";

const LEAST_AGREEMENT = 99;
const EXAMPLES = 2;
const LONGEST_LINE = 400;

export function passes(result: Result): boolean {
  return agreementOf(result) >= LEAST_AGREEMENT && result.disagreements.every(({ is }) => is === "miss");
}

export function formatResult(result: Result): string {
  const { minor, seeds, unusable, verdicts, disagreements } = result;
  const misses = disagreements.filter(({ is }) => is === "miss").length;
  const lines = [
    ...unusable.map((reason) => `left out ${reason}`),
    ...groupsOf(disagreements).flatMap(describeGroup),
    `Kubernetes 1.${minor}: ${seeds} seeds, ${unusable.length} more left out`,
    `${verdicts.rejected + verdicts.stored} objects compared: ${verdicts.rejected} rejected, ${verdicts.stored} stored; ` +
      `${verdicts.local} more left out, as the answer depends on the cluster`,
    `agreement ${agreementOf(result).toFixed(2)}%, misses ${misses}, false alarms ${disagreements.length - misses}`,
  ];
  return lines.map((line) => line.replaceAll("\n", " ").slice(0, LONGEST_LINE)).join("\n");
}

function agreementOf({ verdicts, disagreements }: Result): number {
  return 100 * (1 - disagreements.length / (verdicts.rejected + verdicts.stored));
}

function groupsOf(disagreements: readonly Disagreement[]): [string, Disagreement[]][] {
  const groups = new Map<string, Disagreement[]>();
  for (const disagreement of disagreements) {
    const title = `${disagreement.is}: ${disagreement.fault}`;
    const group = groups.get(title) ?? [];
    group.push(disagreement);
    groups.set(title, group);
  }
  return [...groups].sort(([a], [b]) => compareText(a, b));
}

/** The examples are those with the fewest changes, as they are the easiest to read. */
function describeGroup([title, group]: [string, Disagreement[]]): string[] {
  const examples = group.toSorted((a, b) => a.mutant.changes.length - b.mutant.changes.length).slice(0, EXAMPLES);
  return [
    `${title} (${group.length})`,
    ...examples.flatMap(({ mutant, said }) => [
      `  ${mutant.seed.label}`,
      ...mutant.changes.map((change) => `    ${change}`),
      `    => ${said}`,
    ]),
  ];
}
