import {
  defineBatchRule,
  describeObject,
  type Finding,
  type Member,
  meets,
  quoted,
  type Requirement,
} from "../../src/api/index.ts";
import { indexBy } from "./indexes.ts";
import { placeKey } from "./namespaces.ts";
import { ADDED_LABELS, labelsAt, type Pods, podFacts, podIndexOf, podsOf } from "./pods.ts";
import { serviceFacts } from "./services.ts";

// OpenShift's labels are left out: they are ordinary words, which people also choose for their own.
const IGNORED = new Set(
  Object.entries(ADDED_LABELS).flatMap(([kind, keys]) => (kind === "DeploymentConfig" ? [] : keys)),
);

export default defineBatchRule({
  id: "selector-matches-nothing",
  outcome: "breaks",
  severity: "warning",
  summary: "A Service selects no pods, although a workload of the same name is beside it.",
  why: "A pod must have every label of the selector. With one missing or different, the Service has no endpoints, and nothing says so.",
  cure: "Make the selector a subset of the labels of the workload's pod template.",
  scope: "related",
  kinds: ["Service"],
  collectors: [serviceFacts, podFacts],
  check(objects, { report }) {
    const byName = indexBy(podsOf(objects), ({ namespace, member }) => placeKey(namespace, member.header.name));
    for (const { member, fact } of objects.facts(serviceFacts)) {
      const { namespace, name } = member.header;
      const namesake = byName.get(placeKey(namespace, name) ?? "")?.[0];
      const selector = fact.selector?.filter(({ key }) => !IGNORED.has(key));
      const unmet = namesake && selector?.find((wanted) => meets(namesake.labels, wanted) === false);
      if (!selector || !namesake || !unmet) continue;
      const others = podIndexOf(objects).possible(namespace, selector);
      if (others.every((selected) => selected.length === 0)) report(findingFor(member, unmet, namesake));
    }
  },
});

function findingFor(service: Member, { key, values = [] }: Requirement, pods: Pods): Finding {
  const actual = Object.hasOwn(pods.labels, key) ? pods.labels[key] : undefined;
  const has = actual === undefined ? `no label ${quoted(key)}` : quoted(`${key}: ${actual}`);
  const wanted = quoted(`${key}: ${values.join()}`);
  return {
    at: service.at("spec", "selector", key),
    message: `the selector wants ${wanted}, but the pods of ${describeObject(pods.member.header)} have ${has}`,
    effect: "the Service gets no endpoints, unless such pods come from elsewhere",
    help: "select only labels that the pod template has",
    suggestion: actual,
    related: [{ at: labelsAt(pods, key), label: `the pods have ${has}` }],
  };
}
