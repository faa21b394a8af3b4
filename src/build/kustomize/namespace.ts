import { child, isList, isObject, type JsonObject } from "../../base/json.ts";
import { withItems, withKey } from "../../base/json-edit.ts";
import { edited } from "./changes.ts";
import { withoutDuplicates } from "./duplicates.ts";
import { type Edit, editField, editFields, type FieldSpec, fieldSpec, Misfit, mustBeScalar } from "./field-specs.ts";
import { type Resource, remembered } from "./resource.ts";
import type { Setting } from "./setting.ts";
import type { Site, Transformer } from "./site.ts";

export interface NamespaceOptions {
  readonly unsetOnly?: boolean;
  /** Which subjects of a binding move too. Default: those named `default`. */
  readonly subjects?: string;
}

export const SUBJECT_MODES = ["defaultOnly", "allServiceAccounts", "none"];

const OWN_NAMESPACE = fieldSpec({ group: "", version: "", kind: "" }, "metadata/namespace", true);

function isBinding(kind: string): boolean {
  return kind === "RoleBinding" || kind === "ClusterRoleBinding";
}

export function namespaceTransformer(
  namespace: Setting,
  specs: readonly FieldSpec[],
  site: Site,
  options: NamespaceOptions = {},
): Transformer {
  const change = { site, setting: namespace, purpose: "set the namespace" };
  const move = (resource: Resource): Resource =>
    resource.isFromHelm
      ? resource
      : edited(remembered(resource), change, () => inNamespace(resource, namespace.text, specs, options));
  return (resources) => (namespace.text ? withoutDuplicates(resources.map(move), site, namespace) : resources);
}

export function inNamespace(
  { built, id }: Resource,
  namespace: string,
  specs: readonly FieldSpec[],
  options: NamespaceOptions,
): JsonObject {
  const edit: Edit = {
    blank: "",
    apply(value, path) {
      mustBeScalar(value, path);
      return options.unsetOnly && value !== null && value !== "" ? value : namespace;
    },
  };
  let value = id.isClusterScoped ? built.value : editField(built.value, OWN_NAMESPACE, edit);
  if (isBinding(id.kind) && options.subjects !== "none") value = withSubjects(value, edit, options);
  const applies = ({ kind, path }: FieldSpec): boolean =>
    path !== OWN_NAMESPACE.path &&
    (path !== "metadata/name" || built.value.apiVersion === "v1") &&
    (path !== "subjects/namespace" || !isBinding(kind));
  return editFields(value, id, specs.filter(applies), edit);
}

/** Other subjects follow their account when the build ends, and only if it is in the build. */
function withSubjects(binding: JsonObject, edit: Edit, options: NamespaceOptions): JsonObject {
  const { subjects = null } = binding;
  if (subjects === null) return binding;
  if (!isList(subjects)) throw new Misfit(["subjects"], "must be a list");
  const [key, wanted] = options.subjects === "allServiceAccounts" ? ["kind", "ServiceAccount"] : ["name", "default"];
  const moved = withItems(subjects, (subject, index) => {
    if (subject === null) return subject;
    if (!isObject(subject)) throw new Misfit(["subjects", index], "must be a map");
    if (child(subject, key) !== wanted) return subject;
    return withKey(subject, "namespace", edit.apply(subject.namespace ?? "", ["subjects", index, "namespace"]));
  });
  return withKey(binding, "subjects", moved);
}
