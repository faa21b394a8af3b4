import { isWithin, relativeTo } from "./paths.ts";

/** Patterns in `.gitignore` syntax. True: matched; false: excepted with `!`; undefined: not mentioned. */
export type Patterns = (path: string, isFolder?: boolean) => boolean | undefined;

export function compilePatterns(folder: string, patterns: readonly string[]): Patterns {
  if (patterns.length === 0) return () => undefined;
  const matcher = (require("ignore") as typeof import("ignore"))({ ignorecase: false, allowRelativePaths: true });
  matcher.add(patterns);
  return (path, isFolder) => {
    if (path === folder || !isWithin(folder, path)) return undefined;
    const { ignored, unignored } = matcher.test(relativeTo(folder, path) + (isFolder ? "/" : ""));
    return ignored || (unignored ? false : undefined);
  };
}
