export const DATA = {
  name: "Shop_One",
  none: "",
  on: true,
  count: 3,
  path: { path: "apps/shop/prod", segments: ["apps", "shop", "prod"] },
  labels: { b: "2", a: "1" },
};

/** Templates, and what Go and Sprig make of them with `DATA`. */
export const EVALUATIONS: readonly (readonly [template: string, output: string])[] = [
  [
    "{{ .name }} {{ .on }} {{ .count }} {{ .path.segments }} {{ .labels }}",
    "Shop_One true 3 [apps shop prod] map[a:1 b:2]",
  ],
  ['{{ index .path.segments 1 }} {{ index .labels "a" }} {{ len .labels }}', "shop 1 2"],
  ['{{ .name | lower | replace "_" "-" | trunc 6 | quote }}', '"shop-o"'],
  ['{{ .none | default "x" }} {{ .absent | default "y" }} {{ coalesce .none .name }}', "x y Shop_One"],
  ['{{ if eq .name "a" "Shop_One" }}1{{ else }}2{{ end }}{{ if not .on }}3{{ else if .count }}4{{ end }}', "14"],
  ["{{ and .on .name }} {{ or .none .count }} {{ if and .none .none.a }}x{{ end }}", "Shop_One 3 "],
  ["{{ range $k, $v := .labels }}{{ $k }}={{ $v }}{{ $.none }},{{ end }}", "a=1,b=2,"],
  ['{{ range .path.segments }}{{ if eq . "apps" }}{{ continue }}{{ end }}{{ . }}{{ break }}{{ end }}', "shop"],
  [
    '{{ $a := "x" }}{{ with .path }}{{ $a = .path }}{{ end }}{{ $a }}{{ with .none }}1{{ else }}2{{ end }}',
    "apps/shop/prod2",
  ],
  ['{{ define "t" }}<{{ . }}>{{ end }}{{ template "t" .name }}', "<Shop_One>"],
  ['{{ printf "%s-%v%%" .name .count }} {{ cat "a" .on }}', "Shop_One-3% a true"],
  [
    '{{ dig "path" "path" "x" . }} {{ dig "path" "other" "x" . }} {{ hasKey . "on" }} {{ get .labels "c" }}',
    "apps/shop/prod x true ",
  ],
  ['{{ base .path.path }} {{ dir .path.path }} {{ dir "a" }} {{ ext "a.b.yaml" }}', "prod apps/shop . .yaml"],
  [
    '{{ splitList "/" .path.path | rest | join "-" }} {{ (split "/" .path.path)._0 }} {{ last .path.segments }}',
    "shop-prod apps prod",
  ],
  ['{{ slice .path.segments 1 2 }} {{ has "shop" .path.segments }} {{ ternary "a" "b" .on }}', "[shop] true a"],
  [
    '{{ trimPrefix "apps/" .path.path | trimSuffix "/prod" }} {{ regexReplaceAll "^(.)[a-z]+" .name "$1" }}',
    "shop S_One",
  ],
  ["{{ toJson .labels }}{{ toYaml .labels | nindent 2 }}", '{"a":"1","b":"2"}\n  a: "1"\n  b: "2"'],
  ['{{ (fromYaml "a: {b: c}").a.b }} {{ (dict "a" 1).a }} {{ b64enc "a" }}', "c 1 YQ=="],
];
