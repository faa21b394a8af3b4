import fc from "fast-check";

/** One object and the patches of it, as YAML that is written in many ways. */
export interface PatchCase {
  readonly resource: string;
  readonly field: "patches" | "patchesStrategicMerge" | "patchesJson6902";
  readonly entries: readonly unknown[];
}

/** A string is a scalar's own YAML. */
type Node = string | readonly Node[] | { readonly [key: string]: Node | undefined };

function yamlOf(node: Node, indent = ""): string {
  if (typeof node === "string") return node === "" ? "\n" : ` ${node}\n`;
  const lines = Array.isArray(node)
    ? node.map((item: Node) => `${indent}-${yamlOf(item, `${indent}  `)}`)
    : Object.entries(node).flatMap(([key, value]) =>
        value === undefined ? [] : `${indent}${key}:${yamlOf(value, `${indent}  `)}`,
      );
  return lines.length > 0 ? `\n${lines.join("")}` : Array.isArray(node) ? " []\n" : " {}\n";
}

const of = fc.constantFrom;
const often = <T>(arbitrary: fc.Arbitrary<T>, share = 0.5) =>
  fc.tuple(fc.nat(99), arbitrary).map(([roll, value]) => ((roll * 37) % 100 < share * 100 ? value : undefined));
const scalar = of(..."a b 'c' \"1\" 1 1.10 0644 true yes 'no' null ~ 2024-01-02 500m".split(" "), "");

function objects(isPatch: boolean) {
  const $patch = often(of("delete", "replace", "merge"), isPatch ? 0.12 : 0);
  const list = (item: fc.Arbitrary<Node>, share?: number) => {
    const steering = fc.record({ $patch: of("delete", "replace", "merge") });
    const items = fc.tuple(fc.array(item, { maxLength: 3 }), often(steering, isPatch ? 0.12 : 0));
    const whole = items.map(([some, last]): Node => (last ? [...some, last] : some));
    return often(fc.oneof({ arbitrary: whole, weight: 15 }, { arbitrary: of("null", ""), weight: 1 }), share);
  };
  const name = often(of("a", "b", "c"), 0.93);
  const map = often(fc.record({ x: often(scalar), z: often(scalar), $patch }));
  const port = (key: string) =>
    fc.record({ [key]: often(of("80", "53"), 0.9), protocol: often(of("TCP", "UDP")), name, $patch });
  const container = fc.record({
    name,
    image: often(scalar),
    args: list(scalar, 0.3),
    env: list(fc.record({ name, value: often(scalar, 0.8), $patch })),
    ports: list(port("containerPort")),
    resources: often(fc.record({ limits: map, $patch })),
    $patch,
  });
  const spread = fc.record({ topologyKey: name, whenUnsatisfiable: often(of("p", "q")), maxSkew: scalar, $patch });
  const pod = fc.record({ containers: list(container, 0.9), topologySpreadConstraints: list(spread, 0.3), $patch });
  const metadata = fc.record({ labels: map, annotations: map, finalizers: list(of("f", "g", "h"), 0.2) });
  const service = fc.record({ ports: list(port("port"), 0.9), selector: map });
  return {
    Pod: fc.record({ metadata, spec: pod }),
    Service: fc.record({ metadata, spec: service }),
    Widget: fc.record({ metadata, spec: fc.oneof(pod, service) }),
  };
}

const pointer = of(
  "/spec/x",
  "/spec/selector",
  "/spec/selector/x",
  "/spec/ports/0",
  "/spec/ports/-",
  "/spec/containers/0/args/-1",
  "/spec/containers/0/image",
  "/metadata/annotations/x",
  "/metadata/labels/a~1b",
  "spec/x",
  "/x",
);
const operation = fc.record({
  op: of("add", "add", "add", "replace", "replace", "remove", "move", "copy", "test"),
  path: pointer,
  from: pointer,
  value: fc.oneof(scalar, scalar, fc.record({ x: scalar })),
});

export function patchCases(seed: number, count: number): PatchCase[] {
  const [bases, merges] = [objects(false), objects(true)];
  const cases = of("Pod", "Pod", "Service", "Widget" as const).chain((kind) => {
    const patch = fc.oneof(merges[kind], merges[kind], fc.array(operation, { minLength: 1, maxLength: 2 }));
    const patches = fc.array(fc.tuple(patch, fc.boolean()), { minLength: 1, maxLength: 2 });
    const field = of("patches", "patches", "patches", "patchesStrategicMerge", "patchesJson6902" as const);
    return fc.record({ kind: fc.constant(kind), base: bases[kind], patches, field });
  });
  return fc.sample(cases, { seed, numRuns: count, unbiased: true }).map(({ kind, base, patches, field }, index) => {
    const name = `o${index}`;
    const whole = ({ metadata, spec }: typeof base) =>
      yamlOf({ apiVersion: "v1", kind, metadata: { name, ...metadata }, spec });
    const entries = patches.flatMap(([patch, isTargeted]): unknown[] => {
      const target = { kind, name };
      if (Array.isArray(patch)) return field === "patchesStrategicMerge" ? [] : [{ patch: yamlOf(patch), target }];
      if (field === "patches") return [{ patch: whole(patch), target: isTargeted ? target : undefined }];
      return field === "patchesStrategicMerge" ? [whole(patch)] : [];
    });
    return { resource: whole(base), field, entries };
  });
}

/** The files of one kustomization that holds all of these cases. */
export function filesOf(cases: readonly PatchCase[]): Record<string, string> {
  const kustomization: Record<string, unknown[]> = { resources: ["objects.yaml"] };
  for (const { field, entries } of cases) kustomization[field] = [...(kustomization[field] ?? []), ...entries];
  return {
    "kustomization.yaml": JSON.stringify(kustomization),
    "objects.yaml": cases.map(({ resource }) => resource).join("---"),
  };
}
