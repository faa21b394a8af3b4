import { isList, type Json, type Path } from "../../src/api/index.ts";

/** The strings of an object that pass a test, each with its path. */
export function stringsIn(root: Json | undefined, isWanted: (text: string) => boolean): { path: Path; text: string }[] {
  const found: { path: Path; text: string }[] = [];
  const path: (string | number)[] = [];
  const visit = (value: Json | undefined): void => {
    if (typeof value === "string" && isWanted(value)) found.push({ path: [...path], text: value });
    if (typeof value !== "object" || value === null) return;
    if (isList(value)) value.forEach(visitAt);
    else for (const key of Object.keys(value)) visitAt(value[key], key);
  };
  const visitAt = (item: Json | undefined, step: string | number): void => {
    path.push(step);
    visit(item);
    path.pop();
  };
  visit(root);
  return found;
}
