import {
  defineBatchRule,
  describeObject,
  type Finding,
  type Group,
  type Member,
  meets,
  perObject,
  quoted,
  type Requirement,
  type Selector,
} from "../../src/api/index.ts";
import { indexBy } from "./indexes.ts";
import { LabelIndex } from "./label-index.ts";
import { placeKey } from "./namespaces.ts";
import { ADDED_LABELS, labelsAt, type Pods, podFacts, podIndexOf, podsOf } from "./pods.ts";
import { serviceFacts } from "./services.ts";

// OpenShift's labels are left out: they are ordinary words, which people also choose for their own.
const IGNORED = new Set(
  Object.entries(ADDED_LABELS).flatMap(([kind, keys]) => (kind === "DeploymentConfig" ? [] : keys)),
);

/** Pods label themselves with these, or an operator does. */
const SET_AT_RUN_TIME = /role|leader|active|master|primary|ready|state|color|colour/i;
const ELECTED = /(?:^|[^a-z])(?:leader|active)$/i;

export default defineBatchRule({
  id: "selector-matches-nothing",
  outcome: "breaks",
  severity: "warning",
  summary: "A Service selects no pods, although a workload of the same name, or of nearly those labels, is beside it.",
  why: "A pod must have every label of the selector. With one missing or different, the Service has no endpoints, and nothing says so.",
  cure: "Make the selector a subset of the labels of the workload's pod template.",
  scope: "related",
  kinds: ["Service"],
  collectors: [serviceFacts, podFacts],
  check(objects, { report }) {
    const byName = indexBy(podsOf(objects), ({ namespace, member }) => placeKey(namespace, member.header.name));
    for (const { member, fact } of objects.facts(serviceFacts)) {
      const { namespace, name } = member.header;
      const selector = fact.selector?.filter(({ key }) => !IGNORED.has(key));
      if (
        !selector ||
        podIndexOf(objects)
          .possible(namespace, selector)
          .some((selected) => selected.length > 0)
      )
        continue;
      const meant = byName.get(placeKey(namespace, name) ?? "")?.[0] ?? meantBy(member, selector, objects);
      const unmet = meant && selector.find((wanted) => meets(meant.labels, wanted) === false);
      if (meant && unmet && !isElected(unmet, meant)) report(findingFor(member, unmet, meant));
    }
  },
});

/** One of the pods gets this label when it takes the lead, so no template has it. */
function isElected({ key, values = [] }: Requirement, { labels }: Pods): boolean {
  return !Object.hasOwn(labels, key) && [key, ...values].some((word) => ELECTED.test(word));
}

const byOwnLabels = perObject(
  (objects: Group) => new LabelIndex(podsOf(objects).map((pods) => ({ ...pods, labels: pods.ownLabels, pods }))),
);

/** The workload that has the selector's labels itself, or whose pods lack just one, which has its name. */
function meantBy({ header: { namespace }, batch }: Member, selector: Selector, objects: Group): Pods | undefined {
  if (batch.incomplete) return undefined;
  const labelled = byOwnLabels(objects).certain(namespace, selector);
  if (labelled.length === 1) return labelled[0]?.pods;
  for (const wanted of selector.length > 1 ? selector : []) {
    const rest = selector.filter((other) => other !== wanted);
    const [pods, another] = SET_AT_RUN_TIME.test(wanted.key) ? [] : podIndexOf(objects).certain(namespace, rest);
    if (!pods || another || pods.member.batch !== batch || Object.hasOwn(pods.labels, wanted.key)) continue;
    // The rest may be labels that kustomize gives to everything.
    if (wanted.values?.some((value) => pods.member.header.name?.includes(value))) return pods;
  }
  return undefined;
}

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
