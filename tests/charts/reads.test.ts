import { describe, expect, test } from "vitest";
import { analysed, metadata, unread } from "./analysed.ts";

const VALUES = { a: { x: 1, y: 2 }, b: 3 };

describe("of a.x, a.y and b", () => {
  test.each([
    "{{ .Values.a.x }}",
    "{{ with .Values.a }}{{ .x }}{{ end }}",
    "{{ $a := .Values.a }}{{ $a.x }}",
    "{{ $a := .Values.c }}{{ if .Values.d }}{{ $a = .Values.a }}{{ end }}{{ $a.x }}",
    '{{ index .Values "a" "x" }}',
    '{{ dig "a" "x" "" .Values.AsMap }}',
    '{{ get (.Values.a | default dict) "x" }}',
    '{{ if hasKey .Values.a "x" }}yes{{ end }}',
    '{{ define "t" }}{{ .in.x }}{{ end }}{{ include "t" (dict "in" .Values.a "root" $) }}',
    '{{ define "t" }}{{ (index . 1).x }}{{ end }}{{ template "t" (list $ .Values.a) }}',
    '{{ define "web.t" }}{{ .x }}{{ end }}{{ include (printf "%s.t" .Chart.Name) .Values.a }}',
    '{{ define "t" }}{{ toYaml .Values.a }}{{ end }}{{ (include "t" . | fromYaml).x }}',
    "{{ (mergeOverwrite (deepCopy .Values.c) .Values.a).x }}",
    '{{ $d := dict }}{{ $_ := set $d "k" .Values.a }}{{ $d.k.x }}',
    '{{ $_ := set .Values "c" .Values.a }}{{ .Values.c.x }}',
    '{{ toYaml (pick .Values.a "x") }}',
    '{{ range list "a" "c" }}{{ (index $.Values .).x }}{{ end }}',
    '{{ $at := .Values }}{{ range splitList "." "a.x" }}{{ $at = index $at . }}{{ end }}{{ $at }}',
    '{{ tpl "{{ .Values.a.x }}" . }}',
    '{{ if eq "p" "q" }}{{ toYaml .Values }}{{ end }}{{ .Values.a.x }}',
    "{{ range .Values.c }}{{ if .on }}{{ $.Values.a.x }}{{ end }}{{ end }}",
  ])("%s reads only the first", (template) => {
    expect(unread(template, VALUES)).toEqual(["a.y", "b"]);
  });

  test.each([
    "{{ toYaml .Values.a }}",
    "{{ .Values.a | toJson | sha256sum }}",
    "{{ range $key, $value := .Values.a }}{{ $key }}{{ end }}",
    "{{ len .Values.a }}",
    "{{ index .Values.a .Values.c }}",
    "{{ someNewFunction .Values.a }}",
    '{{ (printf "k: %s" (toJson .Values.a) | fromYaml).k.x }}',
    '{{ $_ := set .Values.c "k" .Values.a }}{{ toYaml .Values.c }}',
    '{{ $d := dict }}{{ range until 2 }}{{ toYaml $d }}{{ $_ := set $d "k" $.Values.a }}{{ end }}',
    '{{ $v := "" }}{{ range until 2 }}{{ $v = $.Values.a }}{{ if . }}{{ break }}{{ end }}{{ $v = "" }}{{ end }}{{ toYaml $v }}',
    '{{ define "t" }}{{ range . }}{{ include "t" . }}{{ end }}{{ end }}{{ include "t" .Values.a }}',
  ])("%s leaves all of a open", (template) => {
    expect(unread(template, VALUES)).toEqual(["b"]);
  });

  test.each(["{{ toYaml . }}", "{{ toYaml .Values }}", "{{ .Values.YAML }}", "{{ if }}"])(
    "%s leaves everything open",
    (template) => {
      expect(unread(template, VALUES)).toEqual([]);
    },
  );
});

test("a key that is made of a constant is known", () => {
  const template = '{{ index .Values ("query-frontend" | replace "-" "_" | camelcase | untitle) }}';
  expect(unread(template, { queryFrontend: 1, other: 1 })).toEqual(["other"]);
});

test("the items of a list are read by their fields", () => {
  expect(unread("{{ range .Values.hosts }}{{ .name }}{{ end }}", { hosts: [{ name: "a" }, { nmae: "b" }] })).toEqual([
    "hosts[1].nmae",
  ]);
});

test("a file that goes through tpl is a template too", () => {
  const files = {
    "templates/a.yaml": '{{ tpl (.Files.Glob "files/*").AsConfig . }}',
    "files/a": "{{ .Values.a.x }}",
    "docs/b": "{{ .Values.b }}",
  };
  expect(unread(files, VALUES)).toEqual(["a.y", "b"]);
});

test("so is a part of a file that is parsed first", () => {
  const files = {
    "templates/a.yaml": '{{ tpl (.Files.Get "all" | fromYaml).one . }}',
    all: 'one: "{{ .Values.a.x }}"',
  };
  expect(unread(files, VALUES)).toEqual(["a.y", "b"]);
});

test("a template in the values reads what it names, and what it includes", () => {
  const chart = '{{ tpl .Values.text . }}{{ define "spare" }}{{ .Values.b }}{{ end }}';
  expect(unread(chart, { ...VALUES, text: "{{ .Values.a.x }}" })).toEqual(["a.y", "b"]);
  expect(unread(chart, { ...VALUES, text: '{{ include "spare" . }}' })).toEqual(["a"]);
  expect(unread(chart, { ...VALUES, text: "{{ toYaml .Values.other.a }}" })).toEqual(["a", "b"]);
  expect(unread(chart, { ...VALUES, text: "{{ toYaml .Values }}" })).toEqual([]);
  expect(unread("{{ .Values.text }}", { b: 1, text: "{{ .Values.b }}" })).toEqual(["b"]);
});

describe("with subcharts", () => {
  const dependencies = [{ name: "db", alias: "store", condition: "store.enabled", tags: ["data"] }, { name: "common" }];
  const files = {
    "Chart.yaml": metadata("web", { dependencies }),
    "templates/a.yaml": '{{ include "common.name" . }}{{ include "db.host" .Subcharts.store }}',
    "charts/db/Chart.yaml": metadata("db"),
    "charts/db/templates/a.yaml":
      '{{ .Values.size }}{{ .Values.global.region }}{{ define "db.host" }}{{ .Values.host }}{{ end }}',
    "charts/common/Chart.yaml": metadata("common", { type: "library" }),
    "charts/common/templates/_a.tpl": '{{ define "common.name" }}{{ .Values.name }}{{ end }}',
  };

  test("each reads under its alias, and all share the globals", () => {
    const values = {
      name: 1,
      db: { size: 1 },
      store: { enabled: true, size: 1, host: 1, name: 1 },
      global: { region: 1, zone: 1 },
      tags: { data: true, other: true },
    };
    expect(unread(files, values)).toEqual(["db", "store.name", "global.zone", "tags.other"]);
  });

  test("one that is not at hand may read anything of its own", () => {
    const chart = { "Chart.yaml": metadata("web", { dependencies }), "templates/a.yaml": "{{ .Values.name }}" };
    expect(unread(chart, { store: { any: 1 }, global: { any: 1 }, other: 1 })).toEqual(["other"]);
    expect(unread({ ...chart, "templates/a.yaml": files["templates/a.yaml"] }, { other: 1 })).toEqual([]);
  });
});

test("templates that double their work at each step are given up on", () => {
  const steps = Array.from(
    { length: 40 },
    (_, n) => `{{ define "t${n}" }}{{ include "t${n + 1}" . }}{{ include "t${n + 1}" . }}{{ end }}`,
  );
  const { reads, problem } = analysed({ "templates/a.yaml": `${steps.join("")}{{ include "t0" . }}` });
  expect({ reads, problem }).toEqual({
    reads: { isOpen: true },
    problem: "its templates take too much work to follow",
  });
});
