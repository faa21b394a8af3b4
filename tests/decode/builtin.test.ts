import { describe, expect, test } from "vitest";
import { type JsonObject, valueAt } from "../../src/base/json.ts";
import { OBJECT_META } from "../../src/decode/object-meta.ts";
import type { Schema } from "../../src/model/schema.ts";
import { isUnknown, unknownValue } from "../../src/model/unknown.ts";
import { BUNDLED_MINORS, bundledSchemas } from "../../src/schemas/bundled.ts";
import { brief, crdOf, decode, pod, versionOf } from "./decoding.ts";

const CONTAINER = ["spec", "containers", 0];
const secret = (data: JsonObject) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "a" }, data });

describe("Go's JSON rules", () => {
  test("a clean object is not copied, and neither `required` nor enums are enforced", () => {
    const object = pod({ imagePullPolicy: "Sometimes", ports: [{}] });
    const { value, findings } = decode(object);
    expect(findings).toEqual([]);
    expect(value).toBe(object);
  });

  test("a wrong type is reported once and becomes unknown, and the input stays", () => {
    const object = pod({ env: { A: "b" } });
    const before = structuredClone(object);
    const decoded = decode(object);
    expect(brief(decoded)).toEqual(["rejected wrong-type spec.containers[0].env"]);
    expect(isUnknown(valueAt(decoded.value, [...CONTAINER, "env"]))).toBe(true);
    expect(object).toEqual(before);
  });

  test("a null field is absent, and a null item or map value is a zero value", () => {
    const { value } = decode(pod({ args: [null], env: [null], command: null, resources: { limits: { cpu: null } } }));
    const expected = { name: "app", image: "app", args: [""], env: [{}], resources: { limits: { cpu: 0 } } };
    expect(valueAt(value, CONTAINER)).toEqual(expected);
  });

  test.each<[JsonObject, string | undefined]>([
    [{ ports: [{ containerPort: 2 ** 31 - 1 }] }, undefined],
    [{ ports: [{ containerPort: 2 ** 31 }] }, "`containerPort` does not fit in a 32-bit integer"],
    [{ securityContext: { runAsUser: 2n ** 63n - 1n } }, undefined],
    [{ securityContext: { runAsUser: 2n ** 63n } }, "`runAsUser` does not fit in a 64-bit integer"],
    [{ livenessProbe: { tcpSocket: { port: 1.5 } } }, "`port` must be an integer or a string, not a fraction"],
    [{ resources: { limits: { cpu: 0.5, memory: " 1Gi " } } }, undefined],
    [{ resources: { limits: { memory: "1GB" } } }, "`memory` is `1GB`, which is not an amount"],
    [{ args: [1] }, "`args[0]` must be a string, not a number"],
  ])("value %#", (container, message) => {
    expect(decode(pod(container)).findings[0]?.message).toBe(message);
  });

  test("base64 may hold line ends, and a Secret's values are never repeated", () => {
    const decoded = decode(secret({ a: "YW\nJj\n", b: "hunter2", c: 314159 }));
    expect(brief(decoded)).toEqual(["rejected invalid-value data.b", "rejected wrong-type data.c"]);
    expect(JSON.stringify(decoded.findings)).not.toMatch(/hunter2|314159/);
  });

  test("status is read and then discarded", () => {
    const decoded = decode({ ...pod({}), status: { startTime: "yesterday" } });
    expect(brief(decoded)).toEqual(["rejected invalid-value status.startTime"]);
    expect(decoded.value).not.toHaveProperty("status");
  });

  test("keys that JavaScript treats specially are ordinary", () => {
    const odd = '{"__proto__": null, "constructor": "x"}';
    const decoded = decode(pod(JSON.parse(odd), { nodeSelector: JSON.parse(odd) }));
    expect(decoded.findings.map(({ at }) => at.path.at(-1))).toEqual(["__proto__", "constructor"]);
    expect(Object.keys(valueAt(decoded.value, ["spec", "nodeSelector"])!)).toEqual(["__proto__", "constructor"]);
  });

  test("an unknown key may be any field", () => {
    const decoded = decode(pod({ [unknownValue("${KEY}")]: 1, env: unknownValue() }));
    expect(decoded.findings).toEqual([]);
    expect(isUnknown(valueAt(decoded.value, [...CONTAINER, "command"]))).toBe(true);
  });

  test("a patch may hold directives", () => {
    const patch = pod({ $patch: "replace", imagee: "b" }, { "$setElementOrder/containers": [] });
    expect(brief(decode(patch, { partial: true }))).toEqual(["dropped unknown-field spec.containers[0].imagee"]);
  });

  test("a flood of unknown keys is cut short, and counted", () => {
    const { findings } = decode(pod(Object.fromEntries(Array.from({ length: 100_000 }, (_, i) => [`key${i}`, i]))));
    expect(findings).toHaveLength(501);
    expect(findings.at(-1)?.message).toContain("99500 more unknown fields");
  });

  test("so is a flood of wrong values", () => {
    const { findings } = decode(pod({ args: Array(1000).fill(1) }));
    expect(findings.at(-1)?.message).toBe(
      "`args[500]` must be a string, not a number (more findings follow, and are not listed)",
    );
  });

  test("a CRD's keyword beneath `items` is lost in silence", () => {
    const crd = crdOf([
      versionOf({ type: "array", maxitems: 1, items: { type: "string", maxlength: 1, examples: [] } }),
    ]);
    expect(decode(crd).findings.map(({ rule, suggestion }) => [rule, suggestion])).toEqual([
      ["unknown-field", "maxItems"],
      ["silent-loss", "maxLength"],
      ["silent-loss", "example"],
    ]);
  });
});

describe("appliers", () => {
  const twice = pod({
    env: [{ name: "A" }, { name: "A" }],
    ports: [{ containerPort: 53 }, { containerPort: 53, protocol: "UDP" }],
  });

  test.each(["kubectl-server-side", "flux", "helm"] as const)("%s refuses a repeated key", (applier) => {
    expect(brief(decode(twice, { applier }))).toEqual(["rejected duplicate-item spec.containers[0].env[1].name"]);
  });

  test.each([undefined, "kubectl-apply", "kubectl-create", "argocd"] as const)("%s takes one", (applier) => {
    expect(brief(decode(twice, { applier }))).toEqual([]);
  });

  test("server-side apply refuses a null in a list with keys", () => {
    const decoded = decode(pod({ args: [null] }, { imagePullSecrets: [null] }), { applier: "kubectl-server-side" });
    expect(brief(decoded)).toEqual(["rejected wrong-type spec.imagePullSecrets[0]"]);
  });

  test("client-side apply never sends an unknown key whose value is null", () => {
    expect(decode(pod({ extra: null }), { applier: "kubectl-apply" }).findings).toEqual([]);
    expect(decode(pod({ extra: null }), { applier: "kubectl-create" }).findings).toHaveLength(1);
  });
});

describe.each(BUNDLED_MINORS)("the schemas of 1.%i", (minor) => {
  const source = bundledSchemas(minor);

  test("every reference leads to a struct with fields", () => {
    const seen = new Set<Schema>();
    const visit = (schema: Schema | boolean | undefined): void => {
      if (typeof schema !== "object" || seen.has(schema)) return;
      seen.add(schema);
      for (const below of [schema.items, schema.additionalProperties, ...Object.values(schema.properties ?? {})])
        visit(below);
    };
    for (const name of source.names()) visit(source.find(name)?.schema);
    const empty = [...seen].filter(({ title, properties }) => title && Object.keys(properties!).length === 0);
    const meant = [
      "CustomResourceSubresourceStatus",
      "StorageVersionSpec",
      ...(minor > 34 ? ["BasicSchedulingPolicy"] : []),
    ];
    expect(empty.map(({ title }) => title)).toEqual(meant);
  });

  test("ObjectMeta is as custom resources are taken to have it", () => {
    const shape = (schema: Schema): unknown => [
      schema.type,
      schema.format,
      schema.items && shape(schema.items),
      Object.entries(schema.properties ?? {}).map(([key, field]) => [key, shape(field)]),
    ];
    const namespace = source.find({ group: "", version: "v1", kind: "Namespace" })!;
    expect(namespace.namespaced).toBe(false);
    expect(shape(namespace.schema.properties!.metadata!)).toEqual(shape(OBJECT_META));
  });
});
