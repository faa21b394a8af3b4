import {
  CRD,
  child,
  defineCollector,
  type Group,
  groupKindOf,
  type Header,
  isBuiltinGroup,
  type Json,
  listAt,
  splitGroupKind,
  stringAt,
} from "../../src/api/index.ts";

/** How quotas and policies know a kind. */
export interface ResourceName {
  readonly plural: string;
  /** The versions in which the server has the same object. Absent when they are not known, or a webhook converts. */
  readonly versions?: readonly string[];
}

export const AUTOSCALER = "HorizontalPodAutoscaler.autoscaling";

export const resourceNames = defineCollector<readonly [groupKind: string, ResourceName], Json>({
  id: "resource-names",
  kinds: [CRD],
  collect({ raw }) {
    const [kind, plural] = ["kind", "plural"].map((key) => stringAt(raw, "spec", "names", key));
    if (!kind || !plural) return undefined;
    const served = listAt(raw, "spec", "versions").filter((version) => child(version, "served") === true);
    const isConverted = stringAt(raw, "spec", "conversion", "strategy") === "Webhook";
    const versions = isConverted ? undefined : served.flatMap((version) => stringAt(version, "name") ?? []);
    return [groupKindOf(stringAt(raw, "spec", "group") ?? "", kind), { plural, versions }];
  },
});

/** Its CRD's name or, as for every built-in kind, the English plural. */
export function resourceNamesIn(objects: Group): (header: Pick<Header, "kind" | "groupKind">) => ResourceName {
  const declared = new Map(objects.facts(resourceNames).map(({ fact }) => fact));
  return ({ kind, groupKind }) => {
    const versions =
      groupKind === AUTOSCALER ? ["v1", "v2"] : isBuiltinGroup(splitGroupKind(groupKind).group) ? [] : undefined;
    return declared.get(groupKind) ?? { plural: pluralOf(kind.toLowerCase()), versions };
  };
}

function pluralOf(name: string): string {
  if (name === "endpoints") return name;
  return /(?:s|x|ch|sh)$/.test(name) ? `${name}es` : `${name.replace(/(?<![aeiou])y$/, "ie")}s`;
}
