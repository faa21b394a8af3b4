import { type BatchContext, defaultClassAmong, type Group, STORAGE_CLASS, stringAt } from "../../src/api/index.ts";

/** The class that a claim gets when it names none, if just one in view is marked so. */
export function defaultClassIn(objects: Group, { sent }: Pick<BatchContext, "sent">): string | undefined {
  return stringAt(defaultClassAmong(objects.ofKind(STORAGE_CLASS).map(sent)), "metadata", "name");
}
