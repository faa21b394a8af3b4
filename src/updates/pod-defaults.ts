import { child, isObject, type Json, type JsonObject, listAt, stringAt, valueAt } from "../base/json.ts";
import { isUnknown } from "../model/unknown.ts";

/** The fields that a struct of one type gets where it lacks them. An undefined one has no default there. */
export type Defaults = Fields | ((struct: JsonObject) => Fields);
export type Fields = Readonly<Record<string, Json | undefined>>;

const FILE_MODE = { defaultMode: 0o644 };
const RBD = { pool: "rbd", user: "admin", keyring: "/etc/ceph/keyring" };
const SCALE_IO = { storageMode: "ThinProvisioned", fsType: "xfs" };

const container: Defaults = ({ image }) => ({
  imagePullPolicy: pullPolicyOf(image),
  terminationMessagePath: "/dev/termination-log",
  terminationMessagePolicy: "File",
});

/** By the name of the Go type, for all that a pod's spec can hold. */
export const POD_DEFAULTS: Readonly<Record<string, Defaults>> = {
  AzureDiskVolumeSource: { cachingMode: "ReadWrite", fsType: "ext4", kind: "Shared", readOnly: false },
  ConfigMapVolumeSource: FILE_MODE,
  Container: container,
  ContainerPort: { protocol: "TCP" },
  DownwardAPIVolumeSource: FILE_MODE,
  EphemeralContainer: container,
  GRPCAction: { service: "" },
  HTTPGetAction: { path: "/", scheme: "HTTP" },
  HostPathVolumeSource: { type: "" },
  ISCSIPersistentVolumeSource: { iscsiInterface: "default" },
  ISCSIVolumeSource: { iscsiInterface: "default" },
  ImageVolumeSource: ({ reference }) => ({ pullPolicy: pullPolicyOf(reference) }),
  ObjectFieldSelector: { apiVersion: "v1" },
  PersistentVolumeClaimSpec: { volumeMode: "Filesystem" },
  PodSpec: ({ serviceAccount }) => ({
    dnsPolicy: "ClusterFirst",
    restartPolicy: "Always",
    schedulerName: "default-scheduler",
    securityContext: {},
    serviceAccountName: serviceAccount,
    terminationGracePeriodSeconds: 30,
  }),
  Probe: { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 },
  ProjectedVolumeSource: FILE_MODE,
  RBDPersistentVolumeSource: RBD,
  RBDVolumeSource: RBD,
  ScaleIOPersistentVolumeSource: SCALE_IO,
  ScaleIOVolumeSource: SCALE_IO,
  SecretVolumeSource: FILE_MODE,
  ServiceAccountTokenProjection: { expirationSeconds: 3600 },
  Volume: (volume) => (Object.keys(volume).some((key) => key !== "name") ? {} : { emptyDir: {} }),
};

const HOST = String.raw`[a-zA-Z\d](?:[a-zA-Z\d.-]*[a-zA-Z\d])?(?::\d+)?`;
const PART = String.raw`[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*`;
const LATEST = new RegExp(String.raw`^(?:${HOST}/)?${PART}(?:/${PART})*(?::latest(?:@\w+:[\da-f]{32,})?)?$`);
const LONGEST_IMAGE = 400;

/** An image that cannot be parsed has no tag, and so not `latest`. */
function pullPolicyOf(image: Json | undefined): Json {
  if (typeof image !== "string") return "IfNotPresent";
  if (isUnknown(image)) return image;
  return image.length <= LONGEST_IMAGE && LATEST.test(image) ? "Always" : "IfNotPresent";
}

/** What a Pod gets, and a pod template does not. */
export function withPodOnlyDefaults(spec: JsonObject): JsonObject {
  const completed: Record<string, Json> = { enableServiceLinks: true, ...spec };
  for (const key of ["initContainers", "containers"]) {
    if (spec[key] === undefined || isUnknown(spec[key])) continue;
    completed[key] = listAt(spec, key).map((one) => (isObject(one) ? completeContainer(one, spec) : one));
  }
  if (Number(spec.terminationGracePeriodSeconds) < 0) completed.terminationGracePeriodSeconds = 1;
  return completed;
}

function completeContainer(one: JsonObject, { hostNetwork }: JsonObject): JsonObject {
  const completed: Record<string, Json> = { ...one };
  const [limits, requests = {}] = [valueAt(one, ["resources", "limits"]), valueAt(one, ["resources", "requests"])];
  if (isObject(one.resources) && isObject(limits) && isObject(requests)) {
    completed.resources = { ...one.resources, requests: { ...limits, ...requests } };
  }
  if (hostNetwork === true && one.ports !== undefined && stringAt(one, "ports") === undefined) {
    completed.ports = listAt(one, "ports").map((port) =>
      isObject(port) ? { hostPort: child(port, "containerPort") ?? 0, ...port } : port,
    );
  }
  return completed;
}
