import type { JsonObject } from "../../base/json.ts";
import { isObject, valueAt } from "../../base/json.ts";
import { nearest } from "../../base/spelling.ts";
import { quoted } from "../../base/text.ts";
import type { Gap } from "../../model/built.ts";
import { NOBODY } from "../../model/built.ts";
import type { Finding } from "../../model/finding.ts";
import { valueFix } from "../../model/finding.ts";
import { nameOf } from "./duplicates.ts";
import type { Generated } from "./generators.ts";
import { unlessEmpty, withKeysChecked } from "./generators.ts";
import { describe, textOf } from "./identity.ts";
import type { Resource } from "./resource.ts";
import { changed, identitiesOf, knownAs, obscured } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site } from "./site.ts";

const BEHAVIORS = ["create", "merge", "replace"];

const UNSEEN_BASE: Gap = { path: [], reason: "remote", message: "it is merged into an object that is out of view" };

/** Adds a generated object, or lets it take the place of one that is there, as its `behavior` says. */
export function absorb(
  resources: readonly Resource[],
  { resource, entry }: Generated,
  site: Site,
): readonly Resource[] {
  const behavior = entry.at("behavior");
  const overlays = behavior.text === "merge" || behavior.text === "replace";
  const [old, other] = knownAs(resources, resource.id);
  if (!old) {
    if (!overlays) return [...resources, resource];
    if (!site.lacksObjects) site.fail(nothingToMergeInto(resource, behavior, resources));
    return [...resources, obscured({ ...resource, needsHash: false, isStandIn: !site.lacksObjects }, UNSEEN_BASE)];
  }
  const related = [old, ...(other ? [other] : [])].map((one) => ({ at: nameOf(one), label: "already in the build" }));
  if (other) {
    site.fail({ at: nameOf(resource), message: `several objects were once ${describe(resource.id)}`, related });
    return resources;
  }
  if (!overlays) {
    const message = `${describe(resource.id)} is there already, so \`behavior\` must be \`merge\` or \`replace\``;
    const at = behavior.isSet ? behavior.where() : nameOf(resource);
    const suggestion = behavior.text === "create" ? undefined : nearest(behavior.text, BEHAVIORS);
    const fix = valueFix(at, suggestion);
    site.fail({ at, message, related, suggestion, fix });
  }
  return resources.map((one) => (one === old ? overlaid(old, resource, behavior.text !== "replace") : one));
}

function nothingToMergeInto({ id }: Resource, behavior: Setting, resources: readonly Resource[]): Finding {
  const kin = resources.filter((other) => other.id.kind === id.kind);
  const namesake = kin.find((other) => identitiesOf(other).some(({ name }) => name === id.name));
  const near = namesake
    ? undefined
    : nearest(
        id.name,
        kin.flatMap(identitiesOf).map(({ name }) => name),
      );
  const namespace = namesake?.id.namespace;
  return {
    at: behavior.where(),
    message: `the build has no ${describe(id)} to ${behavior.text === "merge" ? "merge into" : "replace"}`,
    help: namesake
      ? `give the generator ${namespace ? `\`namespace: ${namespace}\`` : "no `namespace`"}`
      : near
        ? `did you mean ${quoted(near)}?`
        : "remove `behavior`, or take in the base that has it",
    related: namesake && [{ at: nameOf(namesake), label: "this one is in another namespace" }],
  };
}

/** Of the old object only the name, namespace, labels and annotations stay and, in a merge, the data. Not its `type`. */
function overlaid(old: Resource, fresh: Resource, merges: boolean): Resource {
  const [before, { value, writer, gaps }] = [old.built.value, fresh.built];
  const joined = (...path: string[]): JsonObject => {
    const entries = [before, value]
      .map((object) => valueAt(object, path))
      .filter(isObject)
      .flatMap(Object.entries);
    return unlessEmpty(
      path.at(-1) ?? "",
      entries.map(([key, item]) => [key, textOf(item)]),
    );
  };
  const { name, namespace } = old.id;
  const metadata = {
    name,
    ...(namespace && { namespace }),
    ...joined("metadata", "labels"),
    ...joined("metadata", "annotations"),
  };
  const rest = Object.entries(value).filter(([key]) => !merges || !/^(?:data|binaryData)$/.test(key));
  const next = { ...Object.fromEntries(rest), metadata, ...(merges && { ...joined("data"), ...joined("binaryData") }) };
  const needsHash = old.needsHash && fresh.needsHash;
  const result = withKeysChecked({ ...changed(old, next, writer ?? NOBODY), needsHash, fault: undefined });
  return gaps?.[0] ? obscured(result, gaps[0]) : result;
}
