import { UsageError } from "../base/errors.ts";
import { listed, quoted } from "../base/text.ts";
import type { KindName } from "../model/schema.ts";

const ACTION = /\s*\{\{-\s+(.*?)\s*-?\}\}|\{\{\s*(.*?)\s*-?\}\}/g;
const OF_KIND: ReadonlyMap<string, (name: KindName) => string> = new Map([
  [".ResourceKind", (name: KindName) => name.kind.toLowerCase()],
  [".ResourceAPIVersion", (name) => name.version],
  [".Group", (name) => name.group],
  [".KindSuffix", (name) => `-${name.group.split(".")[0]}-${name.version}`],
]);
const KUBECONFORM_LAYOUT =
  "/{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json";
const CATALOG_LAYOUT = "/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";

/** A path or URL in which only the kind's variables are left, each written as `{{.Name}}`. */
export type Template = string;

function appended(text: string, layout: string): string {
  const query = /^https?:/i.test(text) ? text.indexOf("?") : -1;
  const [base, rest] = query < 0 ? [text, ""] : [text.slice(0, query), text.slice(query)];
  return base.endsWith("json") || text.endsWith("json") ? text : base.replace(/\/+$/, "") + layout + rest;
}

function settle(text: string, fixed: ReadonlyMap<string, string>): Template {
  const template = text.replace(ACTION, (_all, trimmed?: string, plain?: string) => {
    const variable = trimmed ?? plain ?? "";
    const known = fixed.get(variable) ?? (OF_KIND.has(variable) ? `{{${variable}}}` : undefined);
    if (known !== undefined) return known;
    const variables = listed([...OF_KIND.keys(), ...fixed.keys()], "and");
    throw new UsageError(`a schema location uses ${quoted(`{{${variable}}}`)}; the variables are ${variables}`);
  });
  if (template.replace(ACTION, "").includes("{{")) throw new UsageError("a schema location has `{{` without `}}`");
  return template;
}

/** As kubeconform reads `-schema-location`, in strict mode. `release` is `1.34`, `1.34.2` or `v1.34.2`. */
export function locationTemplate(text: string, release: string): Template {
  const [major, minor, patch = "0"] = release.replace(/^v/, "").split(/[.+-]/);
  const fixed = new Map([
    [".NormalizedKubernetesVersion", `v${major}.${minor}.${patch}`],
    [".StrictSuffix", "-strict"],
  ]);
  return settle(appended(text, KUBECONFORM_LAYOUT), fixed);
}

/** A catalog is a template, or the root of a tree laid out as the public catalog is. */
export function catalogTemplate(text: string): Template {
  return settle(text.includes("{{") ? text : appended(text, CATALOG_LAYOUT), new Map());
}

/** The name must have passed `isCustomName`. */
export function fillTemplate(template: Template, name: KindName): string {
  return template.replace(/\{\{(\.\w+)\}\}/g, (all, variable: string) => OF_KIND.get(variable)?.(name) ?? all);
}
