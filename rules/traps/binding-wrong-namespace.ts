import type { RoleBinding } from "../../schemas/types.d.ts";
import {
  asWritten,
  defineBatchRule,
  defineCollector,
  dnsLabel,
  formerNames,
  listed,
  type Member,
  perObject,
  quoted,
  stringAt,
} from "../../src/api/index.ts";
import { indexBy } from "./indexes.ts";
import { isKnown } from "./namespaces.ts";

const BINDINGS = ["RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io"];

interface Account {
  readonly index: number;
  readonly name: string;
  readonly namespace?: string;
}

const boundAccounts = defineCollector<Account[], RoleBinding>({
  id: "bound-accounts",
  kinds: BINDINGS,
  collect(binding, { header, built }) {
    const accounts: Account[] = [];
    for (const [index, subject] of binding.at("subjects").items().entries()) {
      const name = subject.at("name").value;
      // Every namespace has an account named `default`.
      if (subject.at("kind").value !== "ServiceAccount" || !name || name === "default") continue;
      const inherits = subject.at("namespace").empty && header.kind === "RoleBinding";
      const namespace = subject.at("namespace");
      const written = asWritten(stringAt(namespace.raw) ?? "");
      // An overlay that has set the namespaces, and has left a placeholder here, was meant to replace it.
      const isLeft = namespace.unknown && formerNames(built) && !written.includes("$") && !dnsLabel(written);
      accounts.push({ index, name, namespace: isLeft ? written : inherits ? header.namespace : namespace.value });
    }
    return accounts.length > 0 ? accounts : undefined;
  },
});

/** Undefined when one of them could be anywhere. */
const namespacesOf = perObject((accounts: readonly Member[]): ReadonlySet<string> | undefined => {
  const namespaces = accounts.map(({ header }) => header.namespace);
  return namespaces.every(isKnown) ? new Set(namespaces) : undefined;
});

export default defineBatchRule({
  id: "binding-wrong-namespace",
  outcome: "breaks",
  severity: "warning",
  summary: "A binding names a ServiceAccount in one namespace, and the account beside it is in another.",
  why: "The server does not check that a subject exists. The grant goes to an account that is not there, and the real one is refused.",
  cure: "Set the subject's `namespace` to the account's.",
  scope: "related",
  kinds: BINDINGS,
  collectors: [boundAccounts],
  check(objects, { report }) {
    const byName = indexBy(objects.ofKind("ServiceAccount"), ({ header }) => header.name);
    const bindings = objects
      .facts(boundAccounts)
      .map(({ member, fact }) => ({ member, byAccount: indexBy(fact, ({ name }) => name) }));
    // A binding that names one account in several namespaces shows that each of them has such an account.
    const shown = new Set(
      bindings
        .flatMap(({ byAccount }) => [...byAccount.values()])
        .filter((subjects) => new Set(subjects.map(({ namespace }) => namespace)).size > 1)
        .flatMap((subjects) => subjects.map(({ name, namespace }) => `${namespace}/${name}`)),
    );
    for (const { member, byAccount } of bindings) {
      for (const [name, subjects] of byAccount) {
        const accounts = byName.get(name) ?? [];
        const [account] = accounts;
        const [subject] = subjects;
        const actual = namespacesOf(accounts);
        if (!account || !subject?.namespace || !actual) continue;
        // A binding that also names the account here means the others: the same account in other namespaces.
        if (subjects.some(({ namespace }) => !namespace || !isKnown(namespace) || actual.has(namespace))) continue;
        if (subjects.length === 1 && shown.has(`${subject.namespace}/${name}`)) continue;
        const where = actual.size > 3 ? "other namespaces" : listed([...actual].map(quoted), "and");
        report({
          at: member.at("subjects", subject.index, "namespace"),
          message: `the subject is in ${quoted(subject.namespace)}, but ServiceAccount ${quoted(name)} is in ${where}`,
          effect: "the account here does not get the role",
          help: "set the subject's `namespace` to the account's",
          suggestion: actual.size === 1 ? account.header.namespace : undefined,
          related: [{ at: account.at("metadata", "namespace"), label: "the account is here" }],
        });
      }
    }
  },
});
