import {
  describesOtherObjects,
  type Field,
  fieldsAt,
  type Header,
  type Json,
  mapsIn,
  writtenText,
} from "../../src/api/index.ts";

export type Language = "YAML" | "JSON" | "TOML";

/** A string that some program parses. */
export interface EmbeddedFile {
  readonly field: Field<Json>;
  readonly text: string;
  readonly language: Language;
  /** The program, when the field says which it is. Else only the key's ending tells the language. */
  readonly reader?: string;
}

type Known = readonly [path: string, language: Language, reader: string];

const helmValues = (spec: string): Known[] =>
  ["source", "sources[*]"].map((source) => [`${spec}.${source}.helm.values`, "YAML", "Helm"]);
const grafanaJson: Known[] = [["spec.json", "JSON", "Grafana"]];
const k3sValues: Known[] = [["spec.valuesContent", "YAML", "Helm"]];

const BY_KIND: Readonly<Record<string, readonly Known[]>> = {
  "Application.argoproj.io": helmValues("spec"),
  "ApplicationSet.argoproj.io": helmValues("spec.template.spec"),
  "HelmChart.helm.cattle.io": k3sValues,
  "HelmChartConfig.helm.cattle.io": k3sValues,
  "GrafanaDashboard.grafana.integreatly.org": grafanaJson,
  "GrafanaDashboard.integreatly.org": grafanaJson,
  "NetworkAttachmentDefinition.k8s.cni.cncf.io": [["spec.config", "JSON", "Multus"]],
};

const ARGO_YAML =
  /^(?:(?:dex|oidc)\.config|repositories|repository\.credentials|resource\.(?:exclusions|inclusions|compareoptions|customizations(?:\.(?:ignoreDifferences|ignoreResourceUpdates|knownTypeFields|actions)\..*)?))$/;
const ARGO_NOTIFICATIONS_YAML = /^(?:context|subscriptions|defaultTriggers|(?:service|template|trigger)\..*)$/;

/** The keys of well-known ConfigMaps that hold YAML, though their names do not say so. */
const BY_NAME: ReadonlyMap<string | undefined, readonly [keys: RegExp, reader: string]> = new Map([
  ["argocd-cm", [ARGO_YAML, "Argo CD"]],
  ["argocd-notifications-cm", [ARGO_NOTIFICATIONS_YAML, "Argo CD"]],
  ["aws-auth", [/^map(?:Roles|Users|Accounts)$/, "EKS"]],
]);

const ENDINGS: Readonly<Record<string, Language>> = { yaml: "YAML", yml: "YAML", json: "JSON", toml: "TOML" };
const FILE_NAME = /\.(ya?ml|json|toml)$/;
/** Where a map's keys are the names of files. In a chart's values, any map's may be. */
const FILE_MAPS = /^(?:data|stringData)$/;
const HOLDS_VALUES = /^(?:HelmRelease\.helm\.toolkit\.fluxcd\.io|Application(?:Set)?\.argoproj\.io)$/;

export const HOLDS_FILES: readonly string[] = [
  "ConfigMap",
  "Secret",
  "ExternalSecret.external-secrets.io",
  "ClusterExternalSecret.external-secrets.io",
  "HelmRelease.helm.toolkit.fluxcd.io",
  ...Object.keys(BY_KIND),
];

export function embeddedFilesOf(object: Field<Json>, header: Header): EmbeddedFile[] {
  const { groupKind, name } = header;
  if (!HOLDS_FILES.includes(groupKind) || describesOtherObjects(header)) return [];
  const files: EmbeddedFile[] = [];
  const add = (field: Field<Json>, language: Language, reader?: string): void => {
    const text = writtenText(field);
    if (text?.trim()) files.push({ field, text, language, reader });
  };
  for (const [path, language, reader] of BY_KIND[groupKind] ?? [])
    for (const field of fieldsAt(path, object)) if (path.endsWith(`.${field.key}`)) add(field, language, reader);
  const [keys, reader] = (groupKind === "ConfigMap" && BY_NAME.get(name)) || [];
  const isAnywhere = HOLDS_VALUES.test(groupKind);
  for (const map of mapsIn(object)) {
    const isFileMap = FILE_MAPS.test(String(map.key)) && !(groupKind === "Secret" && map.key === "data");
    if (!isFileMap && !isAnywhere) continue;
    for (const [key, value] of Object.entries(map.value ?? {})) {
      // One line under such a key of a chart's values is as likely a path or a name.
      if (typeof value !== "string" || (isAnywhere && !value.includes("\n"))) continue;
      const language = ENDINGS[FILE_NAME.exec(key)?.[1] ?? ""];
      if (language) add(map.get(key), language);
      else if (keys?.test(key)) add(map.get(key), "YAML", reader);
    }
  }
  return files;
}
