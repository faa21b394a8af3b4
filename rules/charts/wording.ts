import { type Finding, formatPath, type Hint, type Path, quoted, unsafeFix, type Values } from "../../src/api/index.ts";

export const nameOf = (path: Path): string => quoted(formatPath(path));

/** Whether a key is written next to this one. What the chart's own values file has does not count against a release's. */
export function isSetBeside(values: Values, path: Path, key: string): boolean {
  const origin = values.originOf([...path.slice(0, -1), key]);
  return origin !== undefined && (origin !== "defaults" || values.originOf(path) === "defaults");
}

/** The end of a message about a key that the chart does not know, and what goes with it. */
export function hinted(message: string, hint: Hint | undefined, path: Path, values: Values): Finding {
  const at = values.at(path, "key");
  if (!hint) return { at, message };
  if (hint.type === "wrapper") return { at, message: `${message}; what it holds belongs one level up` };
  if (hint.type === "home")
    return {
      at,
      message: `${message}; ${hint.of ? nameOf(hint.of) : "it"} belongs ${hint.path.length > 0 ? `under ${nameOf(hint.path)}` : "at the top"}`,
    };
  const { key } = hint;
  const ending = hint.type === "alias" ? "; that subchart takes its values under its alias" : "";
  const canRename = values.originOf(path) !== "parameter" && !isSetBeside(values, path, key);
  // A value that begins to count changes what is deployed.
  const fix = canRename ? unsafeFix(`rename to ${quoted(key)}`, { op: "rename", at, key }) : undefined;
  return { at, message: message + ending, suggestion: key, fix };
}
