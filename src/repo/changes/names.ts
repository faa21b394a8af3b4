import { child, isList, isObject, type Json, type JsonObject, stringAt } from "../../base/json.ts";
import { isBuiltinGroup } from "../../model/groups.ts";
import { CRD, type Header, splitApiVersion } from "../../model/object.ts";
import { asWritten, isUnknown, unknownValue } from "../../model/unknown.ts";
import { obscured, updated, withKey } from "./edit.ts";

const API_SERVICE = "APIService.apiregistration.k8s.io";

/** kustomize's `namespace`. It rewrites a reference only when the object meant is in the same build. */
export function inNamespace(object: JsonObject, header: Header, namespace: string, namespaced?: boolean): JsonObject {
  const set = (target: JsonObject, path: string, create: boolean): JsonObject =>
    updated(target, path.split("."), create, () => namespace);
  const doubt = (reference: Json | undefined): Json | undefined =>
    isObject(reference) && reference.namespace !== namespace
      ? withKey(reference, "namespace", obscured(reference.namespace))
      : reference;
  const moved = namespaced === false ? object : set(object, "metadata.namespace", true);
  switch (header.groupKind) {
    case "Namespace":
      return set(object, "metadata.name", true);
    case CRD:
      return set(object, "spec.conversion.webhook.clientConfig.service.namespace", false);
    case API_SERVICE:
      return set(object, "spec.service.namespace", true);
    case "RoleBinding.rbac.authorization.k8s.io":
    case "ClusterRoleBinding.rbac.authorization.k8s.io":
      return updated(moved, ["subjects", "*"], false, (subject) =>
        child(subject, "kind") === "ServiceAccount" ? doubt(subject) : subject,
      );
    case "MutatingWebhookConfiguration.admissionregistration.k8s.io":
    case "ValidatingWebhookConfiguration.admissionregistration.k8s.io":
      return updated(object, ["webhooks", "clientConfig", "service"], false, doubt);
    default:
      return moved;
  }
}

/** kustomize's `namePrefix` and `nameSuffix`. */
export function withAffixes(object: JsonObject, header: Header, prefix: string, suffix: string): JsonObject {
  if (header.groupKind === CRD || header.groupKind === "Namespace") return object;
  const builtin = isBuiltinGroup(splitApiVersion(header.apiVersion).group);
  const referring = builtin ? rewrite(object, "", doubtName) : object;
  if (!header.name || header.groupKind === API_SERVICE) return referring;
  const name = joined([prefix, header.name, suffix]);
  return updated(referring, ["metadata", "name"], false, () => name);
}

function joined(parts: readonly string[]): string {
  const text = parts.join("");
  return parts.some(isUnknown) ? unknownValue(asWritten(text)) : text;
}

const NAMING_KEYS =
  /^(?:serviceAccount|service|claim|secret|volume|storageClass|priorityClass|ingressClass|policy)Name$/;
const REFERENCES = /^(?:(?:configMap|secret)(?:Ref|KeyRef)?|imagePullSecrets|roleRef|subjects|scaleTargetRef|service)$/;

function doubtName(text: string, key: string, parentKey: string): Json {
  return NAMING_KEYS.test(key) || (key === "name" && REFERENCES.test(parentKey)) ? obscured(text) : text;
}

/** kustomize's `images`. */
export function withImages(object: JsonObject, header: Header, images: readonly Json[]): JsonObject {
  if (header.groupKind === CRD) return object;
  return rewrite(object, "", (text, key, parentKey) =>
    key === "image" && /^(?:containers|initContainers)$/.test(parentKey) ? images.reduce(retagged, text) : text,
  );
}

function retagged(image: string, entry: Json): string {
  const [, name = "", version = ""] = /^(.*?)((?::[^:/@]*)?(?:@.*)?)$/s.exec(image) ?? [];
  if (name !== stringAt(entry, "name")) return image;
  const [tag, digest] = [stringAt(entry, "newTag"), stringAt(entry, "digest")];
  const replaced = [...(tag ? [":", tag] : []), ...(digest ? ["@", digest] : [])];
  return joined([stringAt(entry, "newName") ?? name, ...(replaced.length > 0 ? replaced : [version])]);
}

/** In any other place than a variable's value, `$(NAME)` is unknown already or does no harm. */
export function withVars(object: JsonObject, names: readonly string[]): JsonObject {
  return rewrite(object, "", (text, key, parentKey) =>
    key === "value" && parentKey === "env" && names.some((name) => text.includes(`$(${name})`)) ? obscured(text) : text,
  );
}

type Rewrite = (text: string, key: string, parentKey: string) => Json;

/** Passes each string in a map, with its key and the key of that map or of the list that holds it. */
function rewrite(object: JsonObject, parentKey: string, change: Rewrite): JsonObject {
  let result = object;
  for (const [key, value] of Object.entries(object)) {
    const visit = (item: Json): Json => (isObject(item) ? rewrite(item, key, change) : item);
    if (typeof value === "string") result = withKey(result, key, change(value, key, parentKey));
    else result = withKey(result, key, isList(value) ? value.map(visit) : visit(value));
  }
  return result;
}
