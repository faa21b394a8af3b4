import { type Collected, grouped, type Json, jsonEquals, type Member } from "../../src/api/index.ts";

/** Equal for objects that land in one namespace. Those of one batch that name none get the same from their applier. */
export function homeOf({ header, batch }: Member): string {
  return header.namespace ?? `/${batch.id}`;
}

/** By namespace. An object that several batches send counts once, and not at all when they disagree. */
export function byHome<F>(collected: readonly Collected<F>[], home = homeOf): Map<string, Collected<F>[]> {
  const copies = grouped(collected, ({ member }) => {
    const { groupKind, name } = member.header;
    return `${home(member)} ${groupKind} ${name ?? `${member.batch.id} ${member.position}`}`;
  });
  const agreed = [...copies.values()].flatMap(([first, ...others]) =>
    first && !first.member.implied && others.every(({ fact }) => jsonEquals(fact as Json, first.fact as Json))
      ? [first]
      : [],
  );
  return grouped(agreed, ({ member }) => home(member));
}
