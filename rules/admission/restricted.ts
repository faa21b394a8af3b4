import { type Field, type Json, quoted, words } from "../../src/api/index.ts";
import { BASELINE_CAPABILITIES } from "./baseline.ts";
import {
  addedCapabilities,
  type Check,
  forbid,
  inContexts,
  isInUserNamespace,
  isNoneOf,
  isSet,
  itemsOf,
  type Pod,
  type Violation,
} from "./pod-checks.ts";

const RESTRICTED_VOLUMES = words(
  "name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret",
);

/** Windows has none of these settings. An unknown system may be Windows. */
const isExempt = ({ spec }: Pod, version: number): boolean => {
  const system = spec.get("os").get("name");
  return version >= 25 && (system.value === "windows" || system.unknown);
};

/** Each container lacks the setting, unless the pod gives it one. */
function demand(pod: Pod, what: string, path: readonly string[], isInherited: boolean): Violation[] {
  const [shared, ...own] = inContexts(pod, ...path);
  if (isInherited && !shared?.absent) return [];
  return pod.containers.flatMap((field, index) => (own[index]?.absent ? [{ field, what, isMissing: true }] : []));
}

/** What it adds to `baseline`: https://kubernetes.io/docs/concepts/security/pod-security-standards/#restricted */
export const RESTRICTED: readonly Check[] = [
  {
    violations: ({ spec }) =>
      itemsOf(spec.get("volumes"))
        .flatMap((volume) => (volume as Field<Record<string, Json>>).entries())
        .filter(
          ({ key, value }) =>
            key.present && value.present && ![...RESTRICTED_VOLUMES, "hostPath"].includes(String(key.key)),
        )
        .map(({ value }) => ({ field: value, what: `a volume of type ${quoted(value.key)}` })),
  },
  {
    since: 35,
    violations: (pod, version) =>
      isInUserNamespace(pod, version) ? forbid(inContexts(pod, "procMount"), isNoneOf(["Default"])) : [],
  },
  {
    since: 8,
    violations: (pod, version) =>
      isExempt(pod, version)
        ? []
        : [
            ...forbid(inContexts(pod, "allowPrivilegeEscalation"), isSet),
            ...demand(pod, "`allowPrivilegeEscalation: false`", ["allowPrivilegeEscalation"], false),
          ],
  },
  {
    violations: (pod, version) =>
      isInUserNamespace(pod, version)
        ? []
        : [
            ...forbid(inContexts(pod, "runAsNonRoot"), (value) => value === false),
            ...demand(pod, "`runAsNonRoot: true`", ["runAsNonRoot"], true),
          ],
  },
  {
    since: 23,
    violations: (pod, version) =>
      isInUserNamespace(pod, version) ? [] : forbid(inContexts(pod, "runAsUser"), (value) => value === 0),
  },
  {
    since: 19,
    violations: (pod, version) =>
      isExempt(pod, version) ? [] : demand(pod, "`seccompProfile: {type: RuntimeDefault}`", ["seccompProfile"], true),
  },
  {
    since: 22,
    violations(pod, version) {
      if (isExempt(pod, version)) return [];
      const [, ...dropped] = inContexts(pod, "capabilities", "drop");
      const mayDropAll = (list: Field<Json> | undefined): boolean =>
        !list || list.unknown || itemsOf(list).some((one) => one.unknown || one.value === "ALL");
      const isOnlyBaseline = (value: Json): boolean =>
        value !== "NET_BIND_SERVICE" && BASELINE_CAPABILITIES.includes(String(value));
      return [
        ...forbid(addedCapabilities(pod), isOnlyBaseline, "the capability"),
        ...pod.containers.flatMap((field, index) =>
          mayDropAll(dropped[index]) ? [] : [{ field, what: "`capabilities: {drop: [ALL]}`", isMissing: true }],
        ),
      ];
    },
  },
];
