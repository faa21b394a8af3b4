import type { AppArmorProfile, Toleration } from "../../../schemas/types.d.ts";
import {
  Checks,
  Field,
  type Format,
  isList,
  isObject,
  type Json,
  namesIn,
  parseJson,
  quoted,
  relativePath,
} from "../../../src/api/index.ts";
import type { PodScope } from "./scope.ts";
import { checkTolerations } from "./tolerations.ts";

const MIRROR = "kubernetes.io/config.mirror";
const DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";
const TOLERATIONS = "scheduler.alpha.kubernetes.io/tolerations";
const POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod";
const CONTAINER_SECCOMP = "container.seccomp.security.alpha.kubernetes.io/";
const APP_ARMOR = "container.apparmor.security.beta.kubernetes.io/";
const LOCALHOST = "localhost/";

const deletionCost: Format = (text) =>
  /^(?:0|[1-9]\d*|-\d+)$/.test(text) && Number(text) === (Number(text) | 0)
    ? undefined
    : "must be a 32-bit whole number, without `+` or leading zeros";

const appArmorProfile: Format = (text) =>
  ["", "runtime/default", "unconfined"].includes(text) || text.startsWith(LOCALHOST)
    ? undefined
    : "must be `runtime/default`, `unconfined` or `localhost/<profile>`";

const seccompProfile: Format = (text) => {
  if (["runtime/default", "docker/default", "unconfined"].includes(text)) return undefined;
  if (text.startsWith(LOCALHOST)) return relativePath(text.slice(LOCALHOST.length));
  return "must be `runtime/default`, `unconfined` or `localhost/<path>`";
};

/** The annotations that mean something on a pod. `checkSpec` takes the findings that also rest on its spec's fields. */
export function checkPodAnnotations(pod: PodScope, check: Checks, checkSpec: Checks): void {
  const annotations = pod.metadata.at("annotations");
  if (!annotations.present) return;
  const { spec } = pod;
  const containers = namesIn(spec.at("containers"), spec.at("initContainers"), spec.at("ephemeralContainers"));
  for (const { key, value } of annotations.entries()) {
    const name = key.value ?? "";
    if (name === MIRROR) checkMirror(pod, check);
    if (name === DELETION_COST) check.format(value, deletionCost);
    if (name === TOLERATIONS) checkEmbeddedTolerations(value, check);
    if (name === POD_SECCOMP || name.startsWith(CONTAINER_SECCOMP)) check.format(value, seccompProfile);
    if (!name.startsWith(APP_ARMOR)) continue;
    check.format(value, appArmorProfile);
    const container = name.slice(APP_ARMOR.length);
    if (containers.open || containers.known.has(container)) continue;
    check.invalid(key, `no container of this pod is named ${quoted(container)}`);
  }
  checkProfilesAgree(pod, checkSpec);
}

/** The kubelet's copy of a static pod. */
function checkMirror({ spec, isPod }: PodScope, check: Checks): void {
  const when = `with the annotation ${quoted(MIRROR)}`;
  check.required(spec.at("nodeName"), when);
  if (isPod && check.since("1.34")) check.unset(spec.at("resourceClaims"), when);
}

function checkProfilesAgree(pod: PodScope, check: Checks): void {
  const annotations = pod.metadata.at("annotations");
  const shared = pod.spec.at("securityContext");
  checkAgreement(annotations.get(POD_SECCOMP), shared.at("seccompProfile"), check);
  for (const container of pod.containers) {
    const name = container.at("name").value;
    if (!name) continue;
    const context = container.at("securityContext");
    checkAgreement(annotations.get(CONTAINER_SECCOMP + name), context.at("seccompProfile"), check);
    const [annotation, own] = [annotations.get<string>(APP_ARMOR + name), context.at("appArmorProfile")];
    // A Pod's annotation, if it names a profile, fills in its container's missing one, which overrides the pod's.
    const inherits = own.absent && (!pod.isPod || /^$|^localhost\/(?:$|\s)|\s$/.test(annotation.value ?? ""));
    checkAgreement(annotation, inherits ? shared.at("appArmorProfile") : own, check);
  }
}

function checkAgreement(annotation: Field<string>, profile: Field<AppArmorProfile>, check: Checks): void {
  const written = annotation.value?.replace(/^docker\/default$/, "runtime/default");
  const expected = annotationFor(profile);
  if (written === undefined || expected === undefined || written === expected) return;
  const message = `the annotation says ${quoted(annotation.value ?? "")}, but ${quoted(profile.key)} means ${quoted(expected)}`;
  const related = [{ at: profile.location, label: "the profile" }];
  check.invalid(annotation, message, { related, help: "remove the annotation, which the field replaces" });
}

function annotationFor(profile: Field<AppArmorProfile>): string | undefined {
  const [type, local] = [profile.at("type").value, profile.at("localhostProfile").value];
  if (type === "Localhost") return local === undefined ? undefined : LOCALHOST + local;
  return type === "RuntimeDefault" ? "runtime/default" : type === "Unconfined" ? "unconfined" : undefined;
}

/** The server still reads this old annotation as JSON, and validates what it finds. */
function checkEmbeddedTolerations(annotation: Field<string>, check: Checks): void {
  if (!annotation.value) return;
  const list = parseJson(annotation.value);
  if (list === null) return;
  if (!isList(list) || !list.every((item) => item === null || isObject(item))) {
    check.invalid(annotation, `${quoted(TOLERATIONS)} must hold a JSON list of tolerations`);
    return;
  }
  // Go matches these keys in any case, and refuses a value of another type.
  if (!list.every(isPlainToleration))
    return check.unchecked(annotation, `the JSON in ${quoted(TOLERATIONS)} was not checked`);
  const inner = new Checks({
    ...check.context,
    report: ({ message }) => check.invalid(annotation, `in ${quoted(TOLERATIONS)}, ${message}`),
  });
  checkTolerations(Field.root<readonly Toleration[]>(list, annotation.location.object), inner);
}

function isPlainToleration(item: Json): boolean {
  return Object.entries(item ?? {}).every(([key, value]) =>
    key === "tolerationSeconds" ? typeof value === "number" : /^[a-z]+$/.test(key) && typeof value === "string",
  );
}
