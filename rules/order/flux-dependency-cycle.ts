import {
  addTo,
  defineBatchRule,
  defineCollector,
  FLUX_KUSTOMIZATION,
  type Group,
  HELM_RELEASE,
  headerOf,
  isUnknown,
  type Json,
  listAt,
  type Member,
  quoted,
  stringAt,
  valueAt,
} from "../../src/api/index.ts";

type Dependencies = { name?: string; namespace?: string }[];

interface Edge {
  readonly waiter: Member;
  readonly target: Member;
  /** The place in `dependsOn`. Absent for a Kustomization's wait for what it applies. */
  readonly index?: number;
}

const dependencies = defineCollector<Dependencies, Json>({
  id: "flux-dependencies",
  kinds: [FLUX_KUSTOMIZATION, HELM_RELEASE],
  collect({ raw }) {
    const items = listAt(raw, "spec", "dependsOn");
    if (items.length === 0) return undefined;
    return items.map((item) => ({ name: stringAt(item, "name"), namespace: stringAt(item, "namespace") }));
  },
});

export default defineBatchRule({
  id: "flux-dependency-cycle",
  outcome: "out-of-order",
  summary: "Flux Kustomizations or HelmReleases wait for each other, through `dependsOn` or `wait`.",
  why: "None of them ever becomes ready, so none is applied. A Kustomization with `wait: true` waits for all that it applies, so nothing there can depend on it.",
  cure: "Take one of the dependencies out.",
  source: "https://fluxcd.io/flux/components/kustomize/kustomizations/#dependencies",
  scope: "cluster",
  kinds: [FLUX_KUSTOMIZATION, HELM_RELEASE],
  collectors: [dependencies],
  check(objects, { report }) {
    for (const { waiter, index, target } of closingEdges(edgesIn(objects))) {
      const name = quoted(target.header.name ?? "");
      const isWait = index === undefined;
      const cycle = target === waiter ? `${name} depends on itself` : `${name} in turn waits for this one`;
      report({
        at: isWait ? waiter.at("spec", "wait") : waiter.at("spec", "dependsOn", index, "name"),
        message: isWait ? `this waits for ${name}, which it applies, and ${cycle}` : cycle,
        effect: "nothing in the cycle is ever ready",
        related: target === waiter ? [] : [{ at: target.at("spec", "dependsOn"), label: "waits here" }],
      });
    }
  },
});

function edgesIn(objects: Group): Map<Member, Edge[]> {
  const keyOf = (kind: string, { name, namespace }: Dependencies[number]): string => `${kind} ${namespace} ${name}`;
  const members = [FLUX_KUSTOMIZATION, HELM_RELEASE]
    .flatMap((kind) => objects.ofKind(kind))
    .filter(({ header }) => !isUnknown(header.name));
  const byKey = new Map(members.map((member) => [keyOf(member.header.kind, member.header), member]));
  const edges = new Map<Member, Edge[]>();
  for (const waiter of byKey.values()) {
    const { kind, namespace } = waiter.header;
    for (const [index, wanted] of (objects.factOf(waiter, dependencies) ?? []).entries()) {
      const target = byKey.get(keyOf(kind, { name: wanted.name, namespace: wanted.namespace ?? namespace }));
      if (target) addTo(edges, waiter, { waiter, target, index });
    }
  }
  for (const target of byKey.values()) {
    const { source } = target.batch;
    const maker = source.kind === "flux" ? source.declaration.object : undefined;
    const waiter = valueAt(maker, ["spec", "wait"]) === true && byKey.get(keyOf("Kustomization", headerOf(maker)));
    if (waiter && waiter !== target) addTo(edges, waiter, { waiter, target });
  }
  return edges;
}

/** The edges that lead back to an object on the way to them, by a search that needs no call stack. */
function closingEdges(edges: ReadonlyMap<Member, readonly Edge[]>): Edge[] {
  const closing: Edge[] = [];
  const state = new Map<Member, "open" | "done">();
  for (const start of edges.keys()) {
    const way = state.has(start) ? [] : [{ waiter: start, next: 0 }];
    for (let step = way.at(-1); step; step = way.at(-1)) {
      const edge = edges.get(step.waiter)?.[step.next++];
      state.set(step.waiter, edge ? "open" : "done");
      if (!edge) way.pop();
      else if (state.get(edge.target) === "open") closing.push(edge);
      else if (!state.has(edge.target)) way.push({ waiter: edge.target, next: 0 });
    }
  }
  return closing;
}
