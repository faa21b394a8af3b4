import { type JsonObject, valueAt } from "../../base/json.ts";
import { compileRegex } from "../../base/regex.ts";
import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import { wholeGap } from "../../model/built.ts";
import { type Finding, type Related, reported } from "../../model/finding.ts";
import { apiVersionOf } from "../../model/object.ts";
import { trace } from "../../model/trace.ts";
import { describe, identify } from "./identity.ts";
import { parseSelector } from "./patch-selectors.ts";
import { knownAs, originalId, type Resource } from "./resource.ts";
import type { Written } from "./resources-objects.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

/** The parts of a `target` that are regular expressions, with the texts of a resource that each may match. */
const PATTERNS: Readonly<Record<string, (resource: Resource) => string[]>> = {
  kind: ({ id }) => [id.kind],
  name: (resource) => [resource.id.name, originalId(resource).name],
  group: ({ id }) => [id.group],
  version: ({ id }) => [id.version],
  namespace: (resource) => [resource.id.scope, originalId(resource).scope],
};
const SELECTORS = { labelSelector: "labels", annotationSelector: "annotations" } as const;

interface Condition {
  readonly key: string;
  readonly setting: Setting;
  holds(resource: Resource): boolean;
}

/** Whether an object has what `labelSelector` and `annotationSelector` ask for. Nothing when one is malformed. */
export function matchesSelectors(selector: Setting, value: JsonObject): boolean | undefined {
  for (const [key, field] of Object.entries(SELECTORS)) {
    const test = parseSelector(selector.at(key).text);
    if ("error" in test) return undefined;
    if (!test(valueAt(value, ["metadata", field]))) return false;
  }
  return true;
}

/** The resources that a `target` selects. */
export function selectTargets(target: Setting, resources: readonly Resource[], site: Site): Resource[] {
  const conditions: Condition[] = [];
  for (const [key, textsOf] of Object.entries(PATTERNS)) {
    const setting = target.at(key);
    if (setting.text === "") continue;
    const pattern = patternOf(setting.text);
    if ("error" in pattern) {
      const help = setting.text.startsWith("*") ? "write `.*` for any text" : undefined;
      site.fail({ at: setting.where(), message: `\`${key}\` is a regular expression: ${pattern.error}`, help });
      return [];
    }
    conditions.push({ key, setting, holds: (resource) => textsOf(resource).some((text) => pattern.test(text)) });
  }
  for (const [key, field] of Object.entries(SELECTORS)) {
    const setting = target.at(key);
    if (setting.text === "") continue;
    const test = parseSelector(setting.text);
    if (!("error" in test)) {
      conditions.push({ key, setting, holds: ({ built }) => test(valueAt(built.value, ["metadata", field])) });
      continue;
    }
    // kustomize parses a selector only once an object has met all that comes before it.
    const isReached = resources.some((resource) => conditions.every(({ holds }) => holds(resource)));
    const finding = { at: setting.where(), message: `\`${key}\` cannot be parsed: ${test.error}` };
    if (isReached) site.fail(finding);
    else site.report(reported("patch-ignored", "dropped", { ...finding, severity: "warning" }));
    return [];
  }
  const selected = resources.filter((resource) => conditions.every(({ holds }) => holds(resource)));
  const isIdle = selected.length === 0 && !site.lacksObjects && !resources.some(({ built }) => wholeGap(built));
  const idle = isIdle ? { ...whyIdle(target, conditions, resources), severity: "warning" as const } : undefined;
  site.noteUse({ at: target.where(), idle: idle && reported("patch-ignored", "dropped", idle) });
  return selected;
}

function patternOf(text: string): ReturnType<typeof compileRegex> {
  return /^[\w:-]+$/.test(text) ? { test: (other) => other === text } : compileRegex(`^(?:${text})$`);
}

function placeOf(resource: Resource, label = `${describe(resource.id)} is here`): Related[] {
  return [{ at: trace(resource.built, ["metadata", "name"]).at, label }];
}

/** Names the one condition that stands between the target and an object, where there is one. */
function whyIdle(target: Setting, conditions: readonly Condition[], resources: readonly Resource[]): Finding {
  const effect = "kustomize says nothing, and the patch changes nothing";
  for (const condition of conditions.toReversed()) {
    const { key, setting } = condition;
    const others = conditions.filter((other) => other !== condition);
    const close = resources.filter((resource) => others.every(({ holds }) => holds(resource)));
    const textsOf = PATTERNS[key] ?? (() => []);
    const isNamed = others.some((other) => other.key === "name");
    const suggestion =
      isNamed && close.length === 1 && close[0] ? textsOf(close[0])[0] : nearest(setting.text, close.flatMap(textsOf));
    const meant = close.find((resource) => suggestion !== undefined && textsOf(resource).includes(suggestion));
    if (!meant) continue;
    const message = `no object matches this target: ${describe(meant.id)} has another \`${key}\``;
    const isUsable = suggestion && !(key === "namespace" && meant.id.isClusterScoped);
    return {
      at: setting.where(),
      message,
      effect,
      suggestion: isUsable ? suggestion : undefined,
      related: placeOf(meant),
    };
  }
  return { at: target.where(), message: "no object matches this target", effect };
}

/** The one resource that a merge patch with no `target` names. */
export function namedTarget(patch: Written, resources: readonly Resource[], site: Site): Resource | undefined {
  const id = identify(patch.value);
  const [found, another] = knownAs(resources, id);
  if (found && !another) return found;
  const at = patch.writer(["metadata", "name"]);
  if (!at || (!found && site.lacksObjects)) return undefined;
  if (found && another) {
    const related = [found, another].flatMap((resource) => placeOf(resource));
    const message = `more than one object is, or was, ${describe(id)}`;
    site.fail({ at, message, help: "use the name that it has by now, or give the patch a `target`", related });
  } else {
    const message = `there is no ${describe(id)} for this patch`;
    site.fail({ at, message, ...nearMiss(patch, resources, message) });
  }
  return undefined;
}

function nearMiss({ value, writer }: Written, resources: readonly Resource[], message: string): Partial<Finding> {
  const id = identify(value);
  const namesOf = (resource: Resource): string[] => [resource.id, ...resource.earlier].map(({ name }) => name);
  const ofKind = resources.filter((resource) => resource.id.kind === id.kind);
  const namesakes = resources.filter((resource) => namesOf(resource).includes(id.name));
  const about = (meant: Resource, path: string[], detail: string, suggestion?: string): Partial<Finding> => {
    const at = writer(path);
    return { ...(at && { at }), message: `${message}: ${detail}`, suggestion, related: placeOf(meant) };
  };
  const twins = namesakes.filter((resource) => resource.id.kind === id.kind);
  const twin = twins.find((other) => other.id.group === id.group && other.id.version === id.version) ?? twins[0];
  if (twin) {
    const apiVersion = apiVersionOf(twin.id.group, twin.id.version);
    const { namespace } = twin.id;
    if (apiVersion !== value.apiVersion) return about(twin, ["apiVersion"], `it is ${quoted(apiVersion)}`, apiVersion);
    if (!namespace) return about(twin, ["metadata", "namespace"], "at this step it has no namespace");
    const found = about(twin, ["metadata", "namespace"], `it is in ${quoted(namespace)}`, id.namespace && namespace);
    return id.namespace ? found : { ...found, suggestion: undefined, help: `add \`namespace: ${namespace}\`` };
  }
  const name = nearest(id.name, ofKind.flatMap(namesOf));
  const meant = ofKind.find((resource) => name !== undefined && namesOf(resource).includes(name));
  if (meant) return about(meant, ["metadata", "name"], "there is one of nearly that name", name);
  const [other, another] = namesakes;
  return other && !another ? about(other, ["kind"], `that is the name of a ${other.id.kind}`) : {};
}
