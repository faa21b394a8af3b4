import { globPattern } from "../base/glob.ts";
import { child, type Json, listAt, type Path, stringAt, stringsAt } from "../base/json.ts";
import { pointerKeys } from "../base/pointer.ts";
import { compileRegex } from "../base/regex.ts";
import { type Header, splitApiVersion } from "../model/object.ts";
import type { Unit } from "../model/unit.ts";

const ANY_ITEM = "[]";

/**
 * Whether the applier has been told to keep a field as the cluster has it: by Flux's `ignore`, or by Argo CD's
 * `ignoreDifferences` under `RespectIgnoreDifferences`. Where it cannot be told, it may have been.
 */
export function keepsAsStored({ source, syncOptions }: Unit, header: Header, path: Path): boolean {
  if (source.kind !== "flux" && source.kind !== "argocd") return false;
  const { object } = source.declaration;
  const { group } = splitApiVersion(header.apiVersion);
  const facts = { group, kind: header.kind, name: header.name ?? "", namespace: header.namespace };
  const covers = (steps: readonly string[]): boolean =>
    steps.every((step, at) => at >= path.length || step === ANY_ITEM || step === String(path[at]));
  if (source.kind === "flux") {
    return listAt(object, "spec", "ignore").some(
      (rule) => selects(child(rule, "target"), facts, matchesRegex) && pointersIn(rule, "paths").some(covers),
    );
  }
  if (!syncOptions?.includes("RespectIgnoreDifferences=true")) return false;
  return listAt(object, "spec", "ignoreDifferences").some(
    (rule) =>
      selects(rule, facts, (glob, text) => globPattern(glob, ".*").test(text)) &&
      [...pointersIn(rule, "jsonPointers"), ...stringsAt(rule, "jqPathExpressions").map(stepsOfJq)].some(covers),
  );
}

function selects(
  selector: Json | undefined,
  facts: Record<string, string | undefined>,
  matches: (pattern: string, text: string) => boolean,
): boolean {
  return Object.entries(facts).every(([key, text]) => {
    const pattern = stringAt(selector, key);
    return !pattern || text === undefined || matches(pattern, text);
  });
}

function matchesRegex(pattern: string, text: string): boolean {
  const regex = compileRegex(`^(?:${pattern})$`);
  return !("test" in regex) || regex.test(text);
}

function pointersIn(rule: Json, key: string): string[][] {
  return stringsAt(rule, key).map(pointerKeys);
}

/** The plain path with which a jq expression begins: all that it selects lies beneath. */
function stepsOfJq(expression: string): string[] {
  if (expression.includes(",")) return [];
  const steps = expression.trim().matchAll(/(?:\.(\w+)|\.?\[?"([^"]*)"\]?|\.?\[\d*\])\??/gy);
  return Array.from(steps, ([, word, text]) => word ?? text ?? ANY_ITEM);
}
