import type { Container } from "../../../schemas/types.d.ts";
import { type Checks, dnsLabel, type Field, type Format } from "../../../src/api/index.ts";
import { checkEnvironment } from "./environment.ts";
import { checkMountsAndDevices } from "./mounts.ts";
import { checkHostPorts, checkPorts } from "./ports.ts";
import { checkProbesAndHooks, PROBES_AND_HOOKS } from "./probes.ts";
import { checkContainerResources } from "./resources.ts";
import { checkRestartRules } from "./restart-rules.ts";
import type { PodScope } from "./scope.ts";
import { checkSecurityContext } from "./security.ts";

export function checkContainers(pod: PodScope, check: Checks): void {
  const { spec, containers } = pod;
  check.required(spec.at("containers"));
  check.unset(spec.at("ephemeralContainers"), "in a manifest: `kubectl debug` adds them to a running Pod");
  for (const container of spec.at("initContainers").items()) checkInitContainer(container, pod, check);
  for (const container of spec.at("containers").items()) {
    if (check.since("1.34")) checkRestartRules(container, false, check);
    else check.forbidden(container.at("restartPolicy"), "except on an init container");
    checkProbesAndHooks(container, pod, check);
  }
  for (const container of containers) checkContainer(container, pod, check);
  check.unique(containers.map((container) => container.at("name")));
  checkHostPorts(pod, check);
}

const unpadded: Format = (text) => (text === text.trim() ? undefined : "must not start or end with a space");

function checkContainer(container: Field<Container>, pod: PodScope, check: Checks): void {
  check.requiredFormat(container.at("name"), dnsLabel);
  check.required(container.at("image"));
  if (pod.isPod) check.format(container.at("image"), unpadded);
  check.oneOfIfSet(container.at("imagePullPolicy"), ["Always", "IfNotPresent", "Never"]);
  check.oneOfIfSet(container.at("terminationMessagePolicy"), ["File", "FallbackToLogsOnError"]);
  checkPorts(container.at("ports").items(), check);
  checkEnvironment(container, pod, check);
  checkMountsAndDevices(container, pod, check);
  checkContainerResources(container.at("resources"), pod, check);
  checkResizePolicy(container, pod, check);
  checkSecurityContext(container.at("securityContext"), pod.spec, check);
}

function checkInitContainer(container: Field<Container>, pod: PodScope, check: Checks): void {
  const policy = container.at("restartPolicy");
  const isProbed = PROBES_AND_HOOKS.some((key) => container.at(key).present);
  if (!check.since("1.34")) check.oneOf(policy, ["Always"]);
  else checkRestartRules(container, isProbed || policy.value === "Always", check);
  if (policy.unknown || policy.value === "Always") checkProbesAndHooks(container, pod, check);
  else if (policy.present && isProbed) {
    check.oneOf(policy, ["Always"], "on an init container with probes or hooks");
  } else {
    const when = "on an init container, unless `restartPolicy: Always` makes it a sidecar";
    for (const key of PROBES_AND_HOOKS) check.forbidden(container.at(key), when);
  }
}

function checkResizePolicy(container: Field<Container>, pod: PodScope, check: Checks): void {
  const policies = container.at("resizePolicy").items();
  for (const policy of policies) {
    check.requiredOneOf(policy.at("resourceName"), ["cpu", "memory"]);
    check.requiredOneOf(policy.at("restartPolicy"), ["NotRequired", "RestartContainer"]);
    if (pod.spec.at("restartPolicy").value !== "Never") continue;
    check.oneOf(policy.at("restartPolicy"), ["NotRequired"], "when the pod's `restartPolicy` is `Never`");
  }
  check.unique(policies.map((policy) => policy.at("resourceName")));
}
