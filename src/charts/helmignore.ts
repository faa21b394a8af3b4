import { baseName } from "../base/paths.ts";
import { compileRegex, literalPattern } from "../base/regex.ts";

/** Whether Helm leaves out a path, given from the chart's top. */
export type Helmignore = (path: string, isFolder: boolean) => boolean;

const HIDDEN_TEMPLATES = "templates/.?*";

/** It only looks like `.gitignore`: any line that matches decides, and `!x` leaves out everything that is not `x`. */
export function readHelmignore(text: string): Helmignore {
  const lines = text.split("\n").map((line) => line.trim());
  const rules = [...lines.filter((line) => line && line[0] !== "#"), HIDDEN_TEMPLATES].map(ruleOf);
  return (path, isFolder) => rules.some((rule) => rule(path, isFolder));
}

function ruleOf(line: string): Helmignore {
  const isNegated = line[0] === "!";
  const pattern = line.slice(Number(isNegated)).replace(/\/$/, "");
  const regex = compileRegex(`^${regexOf(pattern.replace(/^\//, ""))}$`);
  if (!("test" in regex)) return () => false;
  return (path, isFolder) => {
    const matches = (isFolder || !line.endsWith("/")) && regex.test(pattern.includes("/") ? path : baseName(path));
    return matches !== isNegated;
  };
}

/** The syntax of Go's `filepath.Match`. */
function regexOf(pattern: string): string {
  return pattern.replace(/\[[^\]]+\]|\\?[^\w/-]|\\./g, (part) => {
    if (part === "*") return "[^/]*";
    if (part === "?") return "[^/]";
    return part.length > 2 ? part : literalPattern(part.slice(-1));
  });
}
