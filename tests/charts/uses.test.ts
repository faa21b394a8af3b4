import { expect, test } from "vitest";
import { printedNumber } from "../../src/charts/numbers.ts";
import { usages } from "./analysed.ts";

const pod = (spec: string) => `apiVersion: v1\nkind: Pod\nspec:\n${spec}`;
const MAP = { a: { k: 1 } };

test.each([
  ["  affinity:\n    {{- toYaml .Values.a | nindent 4 }}", "a yaml Pod spec.affinity"],
  ["  affinity: {{ toJson .Values.a }}", "a yaml Pod spec.affinity"],
  ["  affinity:\n{{ toYaml .Values.a | indent 4 }}", "a yaml Pod spec.affinity"],
  [
    "  containers:\n  - name: a\n    resources: {{- toYaml .Values.a | nindent 6 }}",
    "a yaml Pod spec.containers[0].resources",
  ],
  ['  affinity: {{- tpl (toYaml (omit .Values.a "on")) . | nindent 4 }}', "a yaml Pod spec.affinity"],
  [
    '  {{- include "t" . | trim | nindent 2 }}\n{{ define "t" }}\naffinity:\n  {{- toYaml .Values.a | nindent 2 }}{{ end }}',
    "a yaml Pod spec.affinity",
  ],
  ['  {{- toYaml (dict "affinity" .Values.a) | nindent 2 }}', "a yaml Pod spec.affinity"],
  ["  hostname: {{ .Values.a.k }} # a comment", "a.k plain Pod spec.hostname"],
  ["  hostname: {{ .Values.a.k | default 2 | quote }}", "a.k quoted Pod spec.hostname"],
  ["  hostname: web-{{ .Values.a.k }}", "a.k text"],
  ["  hostname: |\n    name: {{ .Values.a.k }}", "a.k text"],
  ['  {{- if and .Values.b (contains "v" .Values.a.k) }}{{ end }}', "a.k argument?"],
  ['  hostname: {{ .Values.a.k | trimPrefix "v" }}', "a.k argument"],
  [
    '  {{- if .Capabilities.APIVersions.Has "v2" }}\n  affinity: {{ toJson .Values.a }}\n  {{- end }}',
    "a yaml Pod spec.affinity?",
  ],
  ["  affinity: {{ toJson (merge (dict) .Values.a .Values.b) }}", "a yaml Pod spec.affinity?"],
])("%j", (spec, usage) => {
  expect(usages(pod(spec), MAP)).toEqual([usage]);
});

test.each([
  "  # affinity: {{ toJson .Values.a }}",
  "  config: |\n    affinity:\n      {{- toYaml .Values.a | nindent 6 }}",
  "  {{ .Values.b }}: {{ toJson .Values.a }}",
  "  affinity: {{ index .Values .Values.b | toJson }}",
  "  {{- if and .Values.a (not .Values.a.k) }}\n  affinity: {{ toJson .Values.a }}\n  {{- end }}",
  '  {{- if kindIs "string" .Values.a }}\n  affinity: {{ toJson .Values.a }}\n  {{- end }}',
  '  {{- if include "on" . }}\n  affinity: {{ toJson .Values.a }}\n  {{- end }}{{ define "on" }}{{ if .Values.b }}true{{ end }}{{ end }}',
])("%j puts the value into no known field", (spec) => {
  expect(usages(pod(spec), MAP)).toEqual([]);
});

test("a condition within a range is that of each item", () => {
  const template = `{{ range .Values.pods }}{{ if .enabled }}\n---\n${pod("  affinity: {{ toJson .affinity }}")}\n{{ end }}{{ end }}`;
  const pods = { on: { enabled: true, affinity: MAP }, off: { enabled: false, affinity: MAP } };
  expect(usages(template, { pods })).toEqual(["pods.on.affinity yaml Pod spec.affinity"]);
});

test("a value that is a document of its own is an object", () => {
  const template = `${pod("  hostname: web")}\n{{ range .Values.extra }}\n---\n{{ tpl (toYaml .) $ }}\n{{ end }}`;
  expect(usages(template, { extra: [MAP] })).toEqual(["extra[0] yaml  "]);
});

test("a use that is sure stays so beside one that is not", () => {
  const template = ["{{ if .Values.a }}", "{{ end }}{{ if .Release.IsInstall }}", "{{ end }}"].join(
    `\n---\n${pod("  affinity: {{ toJson .Values.a }}")}\n`,
  );
  expect(usages(template, MAP)).toEqual(["a yaml Pod spec.affinity", "a yaml Pod spec.affinity?"]);
});

test("when branches differ on the kind, only the pod template is known", () => {
  const template = `kind: {{ if .Values.b }}DaemonSet{{ else }}StatefulSet{{ end }}
spec:
  updateStrategy: {{ toJson .Values.a }}
  template:
    spec: {{ toJson .Values.a }}`;
  expect(usages(template, MAP)).toEqual(["a yaml Deployment spec.template.spec"]);
});

test("numbers are printed as Go prints a float64", () => {
  expect([999999, 1000000, 20240101, 1.1, 0.0001, 0.00001, 1e21].map(printedNumber)).toEqual([
    "999999",
    "1e+06",
    "2.0240101e+07",
    "1.1",
    "0.0001",
    "1e-05",
    "1e+21",
  ]);
});
