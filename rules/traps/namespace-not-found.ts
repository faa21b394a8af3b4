import { defineBatchRule, isDefinite, type Member, misspelled, quoted } from "../../src/api/index.ts";
import { indexBy } from "./indexes.ts";

/** Among more than this, a likeness is chance. */
const MOST_NAMESPACES = 500;
const ALWAYS_THERE = /^(?:default|kube-\w+|kube-node-lease|openshift(?:-.*)?)$/;

export default defineBatchRule({
  id: "namespace-not-found",
  outcome: "breaks",
  severity: "warning",
  summary: "An object is in a namespace that nothing creates, beside a Namespace of nearly that name.",
  why: "The server refuses an object whose namespace is not there. If someone creates it, the object is away from all that belongs with it.",
  cure: "Correct the namespace, or add a Namespace of that name.",
  source: "https://kubernetes.io/docs/reference/access-authn-authz/admission-controllers/#namespacelifecycle",
  scope: "cluster",
  kinds: ["Namespace"],
  collectors: [],
  check(objects, { report }) {
    const defined = indexBy(objects.ofKind("Namespace"), ({ header }) => header.name);
    const names = [...defined.keys()];
    if (names.length > MOST_NAMESPACES || !names.every(isDefinite)) return;
    const isHomeless = ({ header: { namespace }, namespaced, implied }: Member): boolean =>
      isDefinite(namespace) && !defined.has(namespace) && namespaced !== false && !implied;
    const homeless = indexBy(objects.members.filter(isHomeless), ({ header }) => header.namespace);
    const created = new Set(objects.batches.map(({ createdNamespace }) => createdNamespace));
    for (const [name, members] of homeless.size > MOST_NAMESPACES ? [] : homeless) {
      const [member] = members;
      // A name that several batches agree on is meant.
      if (!member || members.some(({ batch }) => batch !== member.batch)) continue;
      // What could not be built may create it, but then more than one object would be in it.
      if (member.batch.incomplete && members.length > 1) continue;
      if (!members.some(needsNamespace)) continue;
      const meant = created.has(name) || ALWAYS_THERE.test(name) ? undefined : misspelled(name, names);
      const [home] = defined.get(meant ?? "") ?? [];
      if (meant === undefined || !home) continue;
      report({
        at: member.at("metadata", "namespace"),
        message: `nothing creates the namespace ${quoted(name)}, but there is ${quoted(meant)}`,
        effect: "the object is refused, unless the namespace is made elsewhere",
        suggestion: meant,
        related: [{ at: home.at("metadata", "name"), label: "the Namespace" }],
      });
    }
  },
});

/** A kind with no schema may be cluster-wide, unless its author gave it a namespace. */
function needsNamespace({ namespaced, formerly }: Member): boolean {
  return namespaced ?? (!formerly || formerly.at(-1)?.namespace !== undefined);
}
