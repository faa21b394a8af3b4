import type { ClusterRole, PolicyRule } from "../../schemas/types.d.ts";
import {
  addTo,
  defineRule,
  type Field,
  type Finding,
  finalText,
  nearest,
  quoted,
  suggesting,
} from "../../src/api/index.ts";
import { BUILT_IN_GROUPS, groupsByResource, resourcesOf } from "./api-resources.ts";

const VERBS = ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"];
const RARE_VERBS = ["impersonate", "bind", "escalate", "approve", "sign", "attest", "use", "proxy"];
/** A rule about URLs takes the methods of HTTP. */
const METHODS = ["post", "put", "head", "options"];
const effect = "the server stores the rule, and it grants nothing for this";

export default defineRule<ClusterRole>({
  id: "rbac-grants-nothing",
  outcome: "breaks",
  severity: "warning",
  summary: "A role has a misspelled verb, group or resource, or has a built-in resource in the wrong group.",
  why: "The server takes any word in a rule. Requests for what was meant are forbidden. Nothing is reported when another rule of the role grants it.",
  cure: "Use the plural name in lower case, with its group and no version, as `kubectl api-resources` lists it.",
  source: "https://kubernetes.io/docs/reference/access-authn-authz/rbac/",
  kinds: ["Role.rbac.authorization.k8s.io", "ClusterRole.rbac.authorization.k8s.io"],
  check(role, { report }) {
    const rules = role.at("rules").items();
    const grants = grantsOf(rules);
    for (const rule of rules)
      for (const finding of [...verbSlips(rule), ...groupSlips(rule), ...resourceSlips(rule, grants)]) report(finding);
  },
});

type Grants = (group: string, resource: string) => boolean;

function grantsOf(rules: readonly Field<PolicyRule>[]): Grants {
  const groupsOf = new Map<string, (readonly string[])[]>();
  for (const { value } of rules) {
    for (const resource of value?.resources ?? []) addTo(groupsOf, resource, value?.apiGroups ?? []);
  }
  const has = (group: string, resource: string): boolean =>
    groupsOf.get(resource)?.some((groups) => groups.includes(group) || groups.includes("*")) ?? false;
  return (group, resource) => has(group, resource) || has(group, "*");
}

function slip(field: Field<string>, message: string, meant: string): Finding {
  return { at: field.location, message, effect, ...suggesting(field, meant) };
}

function verbSlips(rule: Field<PolicyRule>): Finding[] {
  const verbs = rule.at("verbs").items();
  const known = [...VERBS, ...RARE_VERBS, ...METHODS];
  return verbs.flatMap((field) => {
    const verb = finalText(field);
    if (!verb || known.includes(verb)) return [];
    if (/\w[ ,]+\w/.test(verb))
      return { at: field.location, message: `${quoted(verb)} is one verb`, effect, help: "write each as an item" };
    // Any program may ask about verbs of its own.
    const meant = nearest(verb, [...VERBS, ...RARE_VERBS]);
    if (!meant || verbs.some(({ value }) => value === meant || value === "*")) return [];
    return slip(field, `${quoted(verb)} is no verb`, meant);
  });
}

function groupSlips(rule: Field<PolicyRule>): Finding[] {
  const groups = rule.at("apiGroups").items();
  const resources = rule.at("resources").items();
  return groups.flatMap((field) => {
    const group = finalText(field);
    if (!group || BUILT_IN_GROUPS.includes(group)) return [];
    const versionless = /^(?:core|(.*\/)?v\d+(?:(?:alpha|beta)\d+)?)$/.exec(group);
    const serves = (name: string): boolean => resources.some(({ value = "" }) => resourcesOf(name).includes(value));
    const isShortFor = (name: string): boolean => name.startsWith(`${group}.`) || group === `${name}.k8s.io`;
    const candidates = BUILT_IN_GROUPS.filter(serves);
    const meant = versionless
      ? (versionless[1] ?? "").replace(/^core\/$|\/$/, "")
      : (candidates.find(isShortFor) ?? nearest(group, candidates));
    if (meant === undefined || groups.some(({ value }) => value === meant)) return [];
    const help = meant ? undefined : 'write `""` for the core group';
    return { ...slip(field, `there is no API group ${quoted(group)}`, meant), help };
  });
}

function resourceSlips(rule: Field<PolicyRule>, grants: Grants): Finding[] {
  const groups = rule
    .at("apiGroups")
    .items()
    .map(({ value }) => value ?? "*");
  // Another group may have a resource of any name.
  if (groups.length === 0 || !groups.every((group) => BUILT_IN_GROUPS.includes(group))) return [];
  const served = groups.flatMap(resourcesOf);
  return rule
    .at("resources")
    .items()
    .flatMap((field) => {
      const written = finalText(field) ?? "";
      const [name = ""] = written.split("/");
      if (served.includes(name)) return [];
      const homes = groupsByResource().get(name);
      if (homes) {
        if (homes.some((home) => grants(home, written))) return [];
        const [home = ""] = homes;
        const message = `${quoted(name)} is in ${home ? `the group ${quoted(home)}` : "the core group"}, which this rule does not name`;
        return { at: field.location, message, effect, help: `give it a rule with \`apiGroups: ["${home}"]\`` };
      }
      const meant = nearest(name, served)?.concat(written.slice(name.length));
      if (!meant || groups.some((group) => grants(group, meant))) return [];
      return slip(field, `there is no resource ${quoted(name)}`, meant);
    });
}
