import type { BatchRule, Collector } from "../api/batch-rule.ts";
import type { ReleaseRule } from "../api/release-rule.ts";
import type { Kinds, ObjectRule } from "../api/rule.ts";
import type { UpdateRule } from "../api/update-rule.ts";
import type { RuleInfo } from "../model/finding.ts";

export type AnyRule = ObjectRule | BatchRule | RuleInfo;

export interface KindRules {
  readonly rules: readonly ObjectRule[];
  readonly updateRules: readonly UpdateRule[];
  readonly collectors: readonly Collector[];
}

/** The rules in force, indexed by the kinds that they look at. */
export interface Rulebook {
  readonly all: readonly RuleInfo[];
  readonly batchRules: readonly BatchRule[];
  readonly releaseRules: readonly ReleaseRule[];
  forKind(groupKind: string): KindRules;
}

export function createRulebook(parts: readonly (AnyRule | Collector)[]): Rulebook {
  const all = parts.filter((part): part is AnyRule => !("collect" in part));
  const objectRules = all.filter((rule): rule is ObjectRule => "check" in rule && !("scope" in rule));
  const updateRules = all.filter((rule): rule is UpdateRule => "checkUpdate" in rule);
  const batchRules = all.filter((rule): rule is BatchRule => "scope" in rule);
  const collectors = [
    ...new Set([...batchRules.flatMap((rule) => rule.collectors), ...parts.filter((part) => "collect" in part)]),
  ];
  const byKind = new Map<string, KindRules>();
  return {
    all,
    batchRules,
    releaseRules: all.filter((rule): rule is ReleaseRule => "checkRelease" in rule),
    forKind(groupKind) {
      let found = byKind.get(groupKind);
      if (!found) {
        const applies = ({ kinds }: { kinds: Kinds }): boolean => kinds === "*" || kinds.includes(groupKind);
        found = {
          rules: objectRules.filter(applies),
          updateRules: updateRules.filter(applies),
          collectors: collectors.filter(applies),
        };
        byKind.set(groupKind, found);
      }
      return found;
    },
  };
}
