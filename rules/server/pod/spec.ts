import type { PodResourceClaim, PodSpec } from "../../../schemas/types.d.ts";
import { type Checks, dnsLabel, dnsSubdomain, type Field, qualifiedName } from "../../../src/api/index.ts";
import { checkLabels } from "../meta/labels.ts";
import { checkAffinity, checkSpreadConstraints } from "./affinity.ts";
import { checkContainers } from "./containers.ts";
import { checkDns, checkHostAliases } from "./dns.ts";
import { checkOperatingSystem } from "./operating-system.ts";
import { checkPodResources } from "./pod-resources.ts";
import { checkOverhead } from "./resources.ts";
import type { PodScope } from "./scope.ts";
import { checkPodSecurity } from "./security.ts";
import { checkTolerations } from "./tolerations.ts";
import { checkVolumes } from "./volumes.ts";

const MAX_INT32 = 2 ** 31 - 1;

export function checkPodSpec(pod: PodScope, check: Checks): void {
  const { spec } = pod;
  checkVolumes(pod, check);
  checkContainers(pod, check);
  checkIdentity(spec, check);
  checkScheduling(pod, check);
  checkDns(spec, check);
  checkHostAliases(spec.at("hostAliases"), check);
  checkPodSecurity(spec, check);
  checkOperatingSystem(pod, check);
  checkPodResources(pod, check);
  checkOverhead(spec.at("overhead"), check);
  checkResourceClaims(spec.at("resourceClaims").items(), check);
  for (const gate of spec.at("readinessGates").items()) check.requiredFormat(gate.at("conditionType"), qualifiedName);
  checkLifetime(spec, check);
}

/** Each workload allows fewer values than these, and its own rule says which. */
function checkLifetime(spec: Field<PodSpec>, check: Checks): void {
  const { kind } = check.context.header;
  const standsAlone = kind === "Pod" || kind === "PodTemplate";
  if (standsAlone) check.oneOf(spec.at("restartPolicy").orIfEmpty("Always"), ["Always", "OnFailure", "Never"]);
  if (standsAlone || kind.endsWith("Job")) check.range(spec.at("activeDeadlineSeconds"), 1, MAX_INT32);
}

function checkIdentity(spec: Field<PodSpec>, check: Checks): void {
  const account = spec.at("serviceAccountName");
  check.formatIfSet(account.empty ? spec.at("serviceAccount") : account, dnsSubdomain);
  check.format(spec.at("runtimeClassName"), dnsSubdomain);
  checkHostnameOverride(spec, check);
  // A StatefulSet's controller overwrites both.
  if (check.context.header.kind === "StatefulSet") return;
  check.formatIfSet(spec.at("hostname"), dnsLabel);
  check.formatIfSet(spec.at("subdomain"), dnsLabel);
}

function checkHostnameOverride(spec: PodScope["spec"], check: Checks): void {
  const hostname = spec.at("hostnameOverride");
  if (!hostname.present) return;
  check.format(hostname, (text) => (text.length > 64 ? "may have at most 64 characters" : dnsSubdomain(text)));
  for (const key of ["hostNetwork", "setHostnameAsFQDN"] as const)
    check.unset(spec.at(key), "together with `hostnameOverride`");
}

function checkScheduling(pod: PodScope, check: Checks): void {
  const { spec } = pod;
  check.formatIfSet(spec.at("nodeName"), dnsSubdomain);
  check.formatIfSet(spec.at("priorityClassName"), dnsSubdomain);
  check.oneOf(spec.at("preemptionPolicy"), ["PreemptLowerPriority", "Never"]);
  checkLabels(spec.at("nodeSelector"), check);
  checkAffinity(pod, check);
  checkSpreadConstraints(pod, check);
  checkTolerations(spec.at("tolerations"), check);
  const gates = spec.at("schedulingGates").items();
  for (const gate of gates) check.requiredFormat(gate.at("name"), qualifiedName);
  check.unique(gates.map((gate) => gate.at("name")));
  if (pod.isPod && gates.length > 0) check.unset(spec.at("nodeName"), "while the Pod has `schedulingGates`");
}

function checkResourceClaims(claims: Field<PodResourceClaim>[], check: Checks): void {
  for (const claim of claims) {
    check.requiredFormat(claim.at("name"), dnsLabel);
    check.exactlyOne(claim, ["resourceClaimName", "resourceClaimTemplateName"]);
    check.format(claim.at("resourceClaimName"), dnsSubdomain);
    check.format(claim.at("resourceClaimTemplateName"), dnsSubdomain);
  }
  check.unique(claims.map((claim) => claim.at("name")));
}
