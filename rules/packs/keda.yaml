- id: keda/scaled-object-name
  outcome: breaks
  summary: A ScaledObject's name is over 54 characters, or over 63 when it names its own autoscaler.
  why: >-
    The name becomes a label, which holds 63 characters. Since May 2026 KEDA's webhook holds the autoscaler's name,
    `keda-hpa-NAME`, to the same limit.
  help: shorten the name, or set `spec.advanced.horizontalPodAutoscalerConfig.name`
  source: https://github.com/kedacore/keda/blob/main/apis/keda/v1alpha1/scaledobject_webhook.go
  kinds: [ScaledObject.keda.sh]
  at: metadata.name
  let:
    longest: "object.?spec.?advanced.?horizontalPodAutoscalerConfig.?name.orValue('') == '' ? 54 : 63"
  assert: size(self) <= longest
  # Older releases take up to 63.
  unsure: size(self) <= 63
  message: this ScaledObject's name may have at most {longest} characters
  effect: KEDA refuses it, and the workload is not scaled

- id: keda/autoscaler
  outcome: breaks
  summary: KEDA gives each ScaledObject a HorizontalPodAutoscaler, named `keda-hpa-NAME` unless it says otherwise.
  why: Two owners of one autoscaler undo each other's changes.
  help: rename one of the two, or hand the autoscaler over with `scaledobject.keda.sh/transfer-hpa-ownership`
  source: https://github.com/kedacore/keda/blob/main/controllers/keda/hpa.go
  kinds: [ScaledObject.keda.sh]
  unless:
    metadata.annotations["scaledobject.keda.sh/transfer-hpa-ownership"]: "true"
  by: KEDA
  implies:
    - unless: { spec.advanced.horizontalPodAutoscalerConfig.name: "*" }
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      name: keda-hpa-{self}
    - at: spec.advanced.horizontalPodAutoscalerConfig.name
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      name: "{self}"

- id: keda/controller-name
  outcome: breaks
  summary: A KedaController is not named `keda`.
  why: The operator marks any other as ignored, and installs nothing for it.
  help: name it `keda`, in the operator's namespace
  source: &controller https://github.com/kedacore/keda-olm-operator/blob/main/internal/controller/keda/kedacontroller_controller.go
  kinds: [KedaController.keda.sh]
  names: [keda]
  effect: the operator ignores it

- id: keda/controller-namespace
  outcome: breaks
  severity: warning
  summary: A KedaController is in another namespace than the operator that the repository installs.
  why: The operator reads only the KedaController in its own namespace.
  help: move it to the operator's namespace
  source: *controller
  kinds: [KedaController.keda.sh]
  at: metadata.namespace
  let:
    subscriptions: >-
      lookUp('Subscription.operators.coreos.com')
        .filter(s, s.?spec.?name.orValue('') in ['keda', 'openshift-custom-metrics-autoscaler-operator'])
    deployments: lookUp('Deployment.apps/keda-olm-operator')
    namespaces: (subscriptions + deployments).map(operator, operator.?metadata.?namespace.orValue(self))
  assert: size(namespaces) == 0 || self in namespaces
  message: the KedaController is in `{self}`, but its operator is in `{namespaces}`
  effect: the operator ignores it

- id: keda/replica-bounds
  outcome: breaks
  summary: A ScaledObject's `minReplicaCount` is above its maximum, or its `idleReplicaCount` is not below its minimum.
  why: KEDA's webhook refuses it.
  help: keep `idleReplicaCount` below `minReplicaCount`, and that within `maxReplicaCount`
  source: https://github.com/kedacore/keda/blob/main/apis/keda/v1alpha1/scaledobject_types.go
  kinds: [ScaledObject.keda.sh]
  at: spec.minReplicaCount
  let:
    # The autoscaler's own minimum is never 0.
    least: "self > 0 ? self : 1"
  assert: least <= object.spec.?maxReplicaCount.orValue(100) && object.spec.?idleReplicaCount.orValue(-1) < least
  message: "`minReplicaCount` must be above `idleReplicaCount`, and not above `maxReplicaCount`"
  effect: KEDA refuses it, and the workload is not scaled
- id: keda/authentication-not-found
  summary: A KEDA trigger names an authentication that is not there.
  why: The kind defaults to TriggerAuthentication, which must be in the same namespace. The scaler then has no credentials.
  effect: the trigger fails, and nothing is scaled by it
  help: correct the name or the kind
  source: https://keda.sh/docs/latest/concepts/authentication/
  kinds: [ScaledObject.keda.sh, ScaledJob.keda.sh]
  refers:
    at: spec.triggers[*].authenticationRef.name
    to: [TriggerAuthentication.keda.sh, ClusterTriggerAuthentication.keda.sh]
    kindAt: ^.kind
