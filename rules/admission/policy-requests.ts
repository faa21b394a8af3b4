import {
  type BatchContext,
  DEFAULT_CLASS,
  type Group,
  grouped,
  type Header,
  headerOf,
  isObject,
  isUnknown,
  type Json,
  type JsonObject,
  type Member,
  memoised,
  once,
  type Path,
  splitApiVersion,
  unknownValue,
} from "../../src/api/index.ts";
import { asAdmitted } from "./as-admitted.ts";
import { defaultClassIn } from "./default-class.ts";
import { limitItemsIn } from "./limit-items.ts";
import { admittedForms, claimsOf, podOf } from "./made-objects.ts";
import { makesPods } from "./pods.ts";
import type { Target } from "./policy-match.ts";
import { AUTOSCALER, resourceNamesIn } from "./resource-names.ts";

/** One request that applying a member leads to: its own, or its controller's. */
export interface Request {
  readonly member: Member;
  readonly made?: "pods" | "claims";
  readonly kind: string;
  readonly target: Target;
  /** They need the member's build. Each has the forms that it may take, and is denied only if all of them are. */
  readonly objects: () => readonly {
    readonly forms: readonly JsonObject[];
    /** For an update, what each form takes the place of. */
    readonly stored?: readonly Json[];
    readonly path: Path;
  }[];
}

export interface Requests {
  /** Those of one resource together. */
  readonly byResource: readonly (readonly Request[])[];
  readonly admitted: (member: Member) => JsonObject | undefined;
}

/** No policy applies to these, so that a bad one can always be removed. */
const EXEMPT = /^(?:Validating|Mutating)AdmissionPolicy(?:Binding)?\.admissionregistration\.k8s\.io$/;

export function requestsIn(objects: Group, { decoded, earlier, minor, sent }: BatchContext): Requests {
  const [nameOf, itemsFor] = [resourceNamesIn(objects), limitItemsIn(objects)];
  const defaultClass = defaultClassIn(objects, { sent });
  const admitted = memoised((member: Member) => {
    const { value, schema } = decoded(member);
    return value && asAdmitted(value, schema, member.batch.applier);
  });
  const targetOf = (header: Header, namespaced: boolean | undefined, isUpdate: boolean): Target => ({
    ...splitApiVersion(header.apiVersion),
    resource: nameOf(header).plural,
    equivalents: nameOf(header).versions,
    name: isUnknown(header.name) ? undefined : header.name,
    namespaced,
    operation: isUpdate ? "UPDATE" : "CREATE",
  });
  const requestsOf = (member: Member): Request[] => {
    const { header } = member;
    const before = earlier(member);
    const formsOf = (object: JsonObject): JsonObject[] => {
      if (headerOf(object).groupKind === "Pod") return admittedForms(object, itemsFor(member), minor);
      const { spec } = object;
      const getsDefault = defaultClass && isObject(spec) && spec.storageClassName === DEFAULT_CLASS;
      return [getsDefault ? { ...object, spec: { ...spec, storageClassName: defaultClass } } : object];
    };
    const storedForms = (): Json[] => {
      const { value, schema } = decoded(member, before);
      return value ? formsOf(asAdmitted(value, schema, member.batch.applier)) : [];
    };
    const request = (
      of: Header,
      made: Request["made"],
      find: (object: JsonObject) => { object: JsonObject; path: Path }[],
    ): Request => ({
      member,
      made,
      kind: of.kind,
      target: targetOf(of, member.namespaced ?? (header.namespace ? true : undefined), !made && !!before),
      objects: once(() => {
        const own = admitted(member);
        return (own ? find(own) : []).map(({ object, path }) => ({
          forms: formsOf(object),
          stored: !made && before ? storedForms() : undefined,
          path,
        }));
      }),
    });
    const core = (kind: string): Header => ({ apiVersion: "v1", kind, groupKind: kind });
    return [
      request(header, undefined, (object) => [{ object, path: [] }]),
      ...(makesPods(member) ? [request(core("Pod"), "pods", (object) => [podOf(member, object)])] : []),
      ...(header.groupKind === "StatefulSet.apps" ? [request(core("PersistentVolumeClaim"), "claims", claimsOf)] : []),
    ];
  };
  const all = objects.members
    .filter(({ implied, header }) => !implied && !EXEMPT.test(header.groupKind))
    .flatMap(requestsOf);
  const keyOf = ({ target }: Request): string =>
    `${target.group} ${target.version} ${target.resource} ${target.namespaced} ${target.operation}`;
  return { byResource: [...grouped(all, keyOf).values()], admitted };
}

/** The `request` of an expression. Who sends it is not known. */
export function requestValue({ member, kind, target }: Request): Json {
  const { group, version, resource, name = unknownValue(), namespaced, operation } = target;
  const isNamespace = member.header.groupKind === "Namespace";
  const namespace = isNamespace ? name : namespaced === false ? null : (member.header.namespace ?? unknownValue());
  return {
    kind: { group, version, kind },
    requestKind: { group, version, kind },
    resource: { group, version, resource },
    requestResource: { group, version, resource },
    name,
    namespace,
    operation,
    userInfo: unknownValue(),
    options: unknownValue(),
    dryRun: false,
  };
}

/** An object in another of its versions. Those of an autoscaler differ in all but these fields. */
export function converted(object: Json): Json {
  if (!isObject(object)) return object;
  const { spec } = object;
  if (headerOf(object).groupKind !== AUTOSCALER || !isObject(spec)) return { ...object, apiVersion: unknownValue() };
  const { scaleTargetRef = null, minReplicas = null, maxReplicas = null } = spec;
  return {
    ...object,
    apiVersion: unknownValue(),
    spec: { scaleTargetRef, minReplicas, maxReplicas, [unknownValue()]: null },
  };
}
