import {
  defineBatchRule,
  type Group,
  isDefinite,
  type Link,
  type Member,
  memoised,
  misspelled,
  once,
  quoted,
  referencesIn,
} from "../../src/api/index.ts";
import { indexBy } from "./indexes.ts";

/** Among more than this, a likeness is chance. */
const MOST_NAMESPACES = 500;
const ALWAYS_THERE = /^(?:default|kube-\w+|kube-node-lease|openshift(?:-.*)?)$/;

export default defineBatchRule({
  id: "namespace-not-found",
  outcome: "breaks",
  severity: "warning",
  summary: "An object is in, or refers into, a namespace that nothing creates, beside a Namespace of nearly that name.",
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
    for (const { link, other } of straysIn(objects, names, created)) {
      const [name = "", meant = ""] = [link.namespace, other.namespace];
      report({
        at: link.from.at(...(link.namespacePath ?? link.path)),
        message: `nothing is in the namespace ${quoted(name)}, and ${quoted(link.name)} is elsewhere looked for in ${quoted(meant)}`,
        effect: "the name leads nowhere, unless the namespace is made elsewhere",
        related: [{ at: other.from.at(...(other.namespacePath ?? other.path)), label: "the same name" }],
      });
    }
  },
});

/** The references into a namespace that nothing has, each with one to that name in the Namespace that it misspells. */
function straysIn(
  objects: Group,
  names: readonly string[],
  created: ReadonlySet<string | undefined>,
): { link: Link; other: Link }[] {
  const view = referencesIn(objects);
  const known = new Set([...names, ...created, ...objects.members.map(({ header }) => header.namespace)]);
  const meantFor = memoised((name: string) => (ALWAYS_THERE.test(name) ? undefined : misspelled(name, names)));
  const byPlace = once(() => indexBy(view.links, ({ kind, namespace, name }) => `${kind}/${namespace}/${name}`));
  return view.links.flatMap((link) => {
    const { kind, namespace, name } = link;
    const meant = isDefinite(namespace) && !known.has(namespace) ? meantFor(namespace) : undefined;
    // When the target is in view, the reference's own rule says where it is.
    if (!meant || view.named(kind, name).length > 0 || view.makersOf(link).length > 0) return [];
    const [other] = byPlace().get(`${kind}/${meant}/${name}`) ?? [];
    return other ? [{ link, other }] : [];
  });
}

/** A kind with no schema may be cluster-wide, unless its author gave it a namespace. */
function needsNamespace({ namespaced, formerly }: Member): boolean {
  return namespaced ?? (!formerly || formerly.at(-1)?.namespace !== undefined);
}
