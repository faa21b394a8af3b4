import { expect, test } from "vitest";
import { type JsonObject, valueAt } from "../../src/base/json.ts";
import { isUnknown, unknownValue } from "../../src/model/unknown.ts";
import { brief, crdOf, decode, fields, kindsOf, pod, type Setting, versionOf } from "./decoding.ts";

const object = (apiVersion: string, kind: string, more: JsonObject = {}) => ({
  apiVersion,
  kind,
  metadata: {},
  ...more,
});
const verdicts = (written: JsonObject, setting?: Setting) =>
  decode(written, setting).findings.map(({ rule, suggestion, fix }) =>
    [rule, suggestion, fix?.safety].join(" ").trim(),
  );

const FLOW = "flowcontrol.apiserver.k8s.io";
const ADMISSION = "admissionregistration.k8s.io";
const crd = crdOf([
  versionOf(fields({})),
  versionOf(fields({}), { name: "v1beta1", storage: false, deprecated: true }),
  versionOf(fields({}), { name: "v1alpha1", storage: false, served: false }),
]);

test.each<[string, string, number, string]>([
  ["batch/v1beta1", "CronJob", 34, "removed-api batch/v1 safe"],
  ["extensions/v1beta1", "Ingress", 34, "removed-api networking.k8s.io/v1 unsafe"],
  ["policy/v1beta1", "PodSecurityPolicy", 34, "removed-api"],
  [`${FLOW}/v1beta3`, "FlowSchema", 31, `deprecated-api ${FLOW}/v1 safe`],
  [`${FLOW}/v1beta3`, "FlowSchema", 32, `removed-api ${FLOW}/v1 safe`],
  [`${ADMISSION}/v1`, "ValidatingAdmissionPolicy", 29, "unknown-kind"],
  [`${ADMISSION}/v1beta1`, "ValidatingAdmissionPolicy", 30, `feature-gated ${ADMISSION}/v1 unsafe`],
  [`${ADMISSION}/v1beta1`, "ValidatingAdmissionPolicy", 34, `removed-api ${ADMISSION}/v1 unsafe`],
  [`${ADMISSION}/v1beta1`, "MutatingAdmissionPolicy", 34, "feature-gated"],
  ["v1", "Deployment", 34, "unknown-kind apps/v1 safe"],
  ["app/v1", "Deployment", 34, "unknown-kind apps/v1 safe"],
  ["app/v1", "deployment", 34, "unknown-kind apps/v1 safe"],
  ["apps", "Deployment", 34, "unknown-kind apps/v1 unsafe"],
  ["apps/v1", "Deploymnet", 34, "unknown-kind Deployment safe"],
  ["apps/v1", "Rollout", 34, "unknown-kind"],
  ["apps/v1/x", "Deployment", 34, "unknown-kind apps/v1"],
  ["networking.k8.io/v1", "Ingress", 34, "unknown-kind networking.k8s.io/v1 safe"],
  ["serving.example.dev/v1", "Service", 34, "no-schema"],
  ["example.com/v1beta1", "Widget", 34, "deprecated-api example.com/v1 unsafe"],
  ["example.com/v1alpha1", "Widget", 34, "removed-api example.com/v1 unsafe"],
  ["example.com/v2", "Widget", 34, "unknown-kind example.com/v1 unsafe"],
  ["example.com/v1", "Widgets", 34, "unknown-kind Widget safe"],
  ["example.com/v1", "ClusterWidget", 34, "no-schema"],
])("%s %s in 1.%i", (apiVersion, kind, minor, verdict) => {
  expect(verdicts(object(apiVersion, kind), { minor, kinds: kindsOf(crd) })).toEqual([verdict]);
});

test.each(["catalog", "schema-location"] as const)("what a %s lacks proves nothing, but for a slip", (source) => {
  const kinds = kindsOf(crd, source);
  expect(verdicts(object("example.com/v2", "Widget"), { kinds })).toEqual(["no-schema"]);
  expect(verdicts(object("example.com/v1", "Gadget"), { kinds })).toEqual(["no-schema"]);
  expect(verdicts(object("example.com/v1", "Widgets"), { kinds })).toEqual(["unknown-kind Widget unsafe"]);
});

test("an apiVersion is swapped only when the object then means the same", () => {
  const budget = (spec: JsonObject) => verdicts(object("policy/v1beta1", "PodDisruptionBudget", { spec }));
  expect(budget({ selector: { matchLabels: { a: "b" } } })).toEqual(["removed-api policy/v1 safe"]);
  expect(budget({ selector: { matchLabels: {} } })).toEqual(["removed-api policy/v1 unsafe"]);
  expect(budget({ selector: { matchLabels: { a: "b" } }, extra: 1 })).toEqual(["removed-api policy/v1 unsafe"]);
});

test("a field is new, then gated, then ordinary", () => {
  const written = pod({}, { resources: { limits: { cpu: 1 } } });
  expect(decode(written, { minor: 31 }).findings[0]?.help).toContain("new in Kubernetes 1.32, behind the feature gate");
  const gated = decode(written, { minor: 33 });
  expect(brief(gated)).toEqual(["unchecked feature-gated spec.resources"]);
  expect(isUnknown(valueAt(gated.value, ["spec", "resources"]))).toBe(true);
  expect(decode(written).findings).toEqual([]);
});

test("past the newest bundled version, only what is known to be wrong is an error", () => {
  const severity = (written: JsonObject) =>
    decode(written, { release: { minor: 34, ahead: true } }).findings[0]?.severity;
  expect([pod({ brandNew: 1 }), object("apps/v1", "BrandNew")].map(severity)).toEqual(["warning", "warning"]);
  expect([pod({ image: 1 }), object("batch/v1beta1", "CronJob")].map(severity)).toEqual(["error", "error"]);
});

test("a header that names no kind stops the rules", () => {
  expect(verdicts({ apiversion: "v1", kind: "Pod" })).toEqual(["unknown-field apiVersion safe"]);
  expect(verdicts({ apiVersion: 1, kind: null })).toEqual(["wrong-type", "missing-field"]);
  expect(verdicts({ apiVersion: unknownValue("${API}"), kind: "Pod" })).toEqual(["no-schema"]);
  expect(decode({ kind: "Pod" }).value).toBeUndefined();
});

test("without a schema, metadata is still decoded", () => {
  const written = object("example.com/v1", "Widget", { metadata: { lables: {} }, spec: { a: null } });
  const decoded = decode(written, { requireSchemas: true });
  expect(brief(decoded)).toEqual(["unchecked no-schema kind", "dropped unknown-field metadata.lables"]);
  expect(decoded.findings[0]?.severity).toBe("error");
  expect(decoded.value).toEqual({ ...written, metadata: {} });
});
