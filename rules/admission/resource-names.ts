import {
  CRD,
  defineCollector,
  type Group,
  groupKindOf,
  type Header,
  type Json,
  stringAt,
} from "../../src/api/index.ts";

export const pluralNames = defineCollector<readonly [groupKind: string, plural: string], Json>({
  id: "plural-names",
  kinds: [CRD],
  collect({ raw }) {
    const [kind, plural] = ["kind", "plural"].map((key) => stringAt(raw, "spec", "names", key));
    return kind && plural ? [groupKindOf(stringAt(raw, "spec", "group") ?? "", kind), plural] : undefined;
  },
});

/** The name by which quotas and policies know a kind: its CRD's or, as for every built-in kind, the English plural. */
export function pluralsIn(objects: Group): (header: Pick<Header, "kind" | "groupKind">) => string {
  const declared = new Map(objects.facts(pluralNames).map(({ fact }) => fact));
  return ({ kind, groupKind }) => {
    const name = kind.toLowerCase();
    if (groupKind === "Endpoints") return name;
    return (
      declared.get(groupKind) ??
      (/(?:s|x|ch|sh)$/.test(name) ? `${name}es` : `${name.replace(/(?<![aeiou])y$/, "ie")}s`)
    );
  };
}
