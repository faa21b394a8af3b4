import { formatPath, type Path } from "../base/json.ts";
import type { Finding } from "../model/finding.ts";
import type { Header } from "../model/object.ts";
import type { Diagnostic, Resource } from "../model/report.ts";
import { asWritten } from "../model/unknown.ts";

// No name or key that Kubernetes takes is longer, and every finding of an object repeats its name.
const LONGEST_NAME = 320;
const LONGEST_MESSAGE = 4000;

export function resourceOf(header: Header | undefined): Resource | undefined {
  if (!header?.kind) return undefined;
  const { apiVersion, kind, namespace, name } = header;
  return {
    apiVersion: shown(apiVersion),
    kind: shown(kind),
    namespace: namespace && shown(namespace),
    name: name && shown(name),
  };
}

/** What a finding says, as it is shown. */
export function wordsFor(
  { message, effect, help }: Finding,
  path: Path | undefined,
): Pick<Diagnostic, "message" | "effect" | "help" | "path"> {
  return {
    message: shown(message, LONGEST_MESSAGE),
    effect: effect && asWritten(effect),
    help: help && asWritten(help),
    path: path && formatPath(path.map((step) => (typeof step === "string" ? shown(step) : step))),
  };
}

function shown(text: string, longest = LONGEST_NAME): string {
  return asWritten(text.length > longest ? `${text.slice(0, longest)}...` : text);
}
