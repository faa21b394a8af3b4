import { definitionIndex, type Group, grouped, HELM_RELEASE, isUnknown, type Member } from "../../src/api/index.ts";

/** Objects that make an operator install things which the input does not show. */
const INSTALLERS = [
  HELM_RELEASE,
  "HelmChart.helm.cattle.io",
  "Subscription.operators.coreos.com",
  "Provider.pkg.crossplane.io",
  "Configuration.pkg.crossplane.io",
  "CompositeResourceDefinition.apiextensions.crossplane.io",
  "ConstraintTemplate.templates.gatekeeper.sh",
  "APIService.apiregistration.k8s.io",
];

interface Supplies {
  readonly crdsOf: (member: Member) => readonly Member[];
  /** By name; under `undefined` when the name is unknown. */
  readonly namespaces: ReadonlyMap<string | undefined, readonly Member[]>;
  /** Something unseen may bring what is missing. */
  readonly open: boolean;
}

const supplies = new WeakMap<Group, Supplies>();

/** The CRDs and Namespaces among some objects. Many batches ask about the same group, so it is indexed once. */
export function suppliesOf(objects: Group): Supplies {
  const known = supplies.get(objects) ?? {
    crdsOf: definitionIndex(objects),
    namespaces: namespaceIndex(objects.ofKind("Namespace")),
    open: objects.members.some(({ header, batch }) => batch.incomplete || INSTALLERS.includes(header.groupKind)),
  };
  supplies.set(objects, known);
  return known;
}

function namespaceIndex(namespaces: readonly Member[]): Map<string | undefined, Member[]> {
  return grouped(namespaces, ({ header: { name } }) => (isUnknown(name) ? undefined : name));
}
