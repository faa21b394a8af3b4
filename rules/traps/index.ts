import bindingWrongNamespace from "./binding-wrong-namespace.ts";
import duplicateEnv from "./duplicate-env.ts";
import duplicateObject from "./duplicate-object.ts";
import envForwardReference from "./env-forward-reference.ts";
import memoryInMillibytes from "./memory-in-millibytes.ts";
import middlewareMisnamed from "./middleware-misnamed.ts";
import monitorPortNotFound from "./monitor-port-not-found.ts";
import monitorSelectsNothing from "./monitor-selects-nothing.ts";
import nameTaken from "./name-taken.ts";
import namespaceNotFound from "./namespace-not-found.ts";
import overlappingBudgets from "./overlapping-budgets.ts";
import podSecurityLabel from "./pod-security-label.ts";
import probePortNotFound from "./probe-port-not-found.ts";
import referenceNotGranted from "./reference-not-granted.ts";
import routeNotAllowed from "./route-not-allowed.ts";
import sealedSecretMoved from "./sealed-secret-moved.ts";
import selectorMatchesNothing from "./selector-matches-nothing.ts";
import serviceLinkCollision from "./service-link-collision.ts";
import serviceNamedKubernetes from "./service-named-kubernetes.ts";
import serviceSelectsJob from "./service-selects-job.ts";
import statefulsetNameTooLong from "./statefulset-name-too-long.ts";
import subsetNotFound from "./subset-not-found.ts";
import targetPortNotFound from "./target-port-not-found.ts";

export default [
  bindingWrongNamespace,
  duplicateEnv,
  duplicateObject,
  envForwardReference,
  memoryInMillibytes,
  middlewareMisnamed,
  monitorPortNotFound,
  monitorSelectsNothing,
  nameTaken,
  namespaceNotFound,
  overlappingBudgets,
  podSecurityLabel,
  probePortNotFound,
  referenceNotGranted,
  routeNotAllowed,
  sealedSecretMoved,
  selectorMatchesNothing,
  serviceLinkCollision,
  serviceNamedKubernetes,
  serviceSelectsJob,
  statefulsetNameTooLong,
  subsetNotFound,
  targetPortNotFound,
];
