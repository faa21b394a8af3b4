# What a reference may ask of Kubernetes' own objects, and which objects appear because of them.
- id: kubernetes/keys
  kinds: [ConfigMap, Secret]
  unless:
    # A controller adds keys to these.
    type: kubernetes.io/service-account-token
    metadata.annotations["secret-generator.v1.mittwald.de/autogenerate"]: "*"
    metadata.annotations["secret-generator.v1.mittwald.de/type"]: "*"
    metadata.annotations["replicator.v1.mittwald.de/replicate-from"]: "*"
    metadata.annotations["reflector.v1.k8s.emberstack.com/reflects"]: "*"
    metadata.annotations["service.beta.openshift.io/inject-cabundle"]: "*"
    metadata.labels["config.openshift.io/inject-trusted-cabundle"]: "*"
  has:
    key: [data, binaryData, stringData]
- id: kubernetes/ports
  kinds: [Service]
  unless: { spec.type: ExternalName }
  has:
    port: ["spec.ports[*].port", "spec.ports[*].name"]
    port or targetPort: ["spec.ports[*].port", "spec.ports[*].name", "spec.ports[*].targetPort"]
- id: kubernetes/addresses
  kinds: [Service]
  # The name of a headless Service leads to its pods, on any port.
  unless: { spec.type: ExternalName, spec.clusterIP: None }
  has:
    port number: spec.ports[*].port
- id: kubernetes/volumes
  kinds: [PersistentVolume]
  # A volume that names its claim is bound to it without a check.
  unless: { spec.claimRef: "*" }
  has:
    class: spec.storageClassName
    access mode: spec.accessModes[*]
- id: kubernetes/claims
  kinds: [StatefulSet.apps]
  makes:
    - at: spec.volumeClaimTemplates[*].metadata.name
      kind: PersistentVolumeClaim
      name: "{self}-{object.metadata.name}-*"
- id: kubernetes/copies
  kinds: [ConfigMap, Secret]
  makes:
    - at:
        - metadata.annotations["reflector.v1.k8s.emberstack.com/reflection-allowed"]
        - metadata.annotations["replicator.v1.mittwald.de/replicate-to"]
        - metadata.annotations["replicator.v1.mittwald.de/replicate-to-matching"]
        - metadata.annotations["kubed.appscode.com/sync"]
      kind: [ConfigMap, Secret]
      name: "{object.metadata.name}"
      namespace: "*"
      maybe: true
- id: openshift/serving-certificate
  kinds: [Service]
  makes:
    - at:
        - metadata.annotations["service.beta.openshift.io/serving-cert-secret-name"]
        - metadata.annotations["service.alpha.openshift.io/serving-cert-secret-name"]
      kind: Secret
      name: "{self}"
- id: helm/release-objects
  kinds: [HelmRelease.helm.toolkit.fluxcd.io]
  # A chart names nearly all that it makes after its release, or after itself.
  makes:
    - at: [metadata.name, spec.releaseName, spec.chart.spec.chart, $values.fullnameOverride, $values.nameOverride]
      kind: "*"
      name: "*{self}*"
      namespace: "{object.spec.targetNamespace}"
      maybe: true
- id: helm/application-objects
  kinds: [Application.argoproj.io]
  makes:
    - at: [spec.source.chart, "spec.sources[*].chart"]
      kind: "*"
      name: "*{object.metadata.name}*"
      namespace: &destination ["{object.spec.destination.namespace}", "*"]
      maybe: true
    - at: [spec.source.chart, "spec.sources[*].chart", $spec.releaseName, $spec.fullnameOverride, $spec.nameOverride]
      kind: "*"
      name: "*{self}*"
      namespace: *destination
      maybe: true
- id: helm/app-template-service
  kinds: [HelmRelease.helm.toolkit.fluxcd.io]
  # The values of bjw-s's common library. Whichever Service has the release's name, its ports are among these.
  match: { "spec.values.controllers[*].containers": "*" }
  unless: { spec.releaseName: "*", spec.targetNamespace: "*", spec.values.global.*Override: "*", spec.valuesFrom: "*" }
  makes:
    - at: spec.values.service
      kind: Service
      name: "{object.metadata.name}"
      has:
        port: ["self[*].ports[*].port", "self[*].ports"]
        port number: "self[*].ports[*].port"
      open:
        {
          "self[*].clusterIP": None,
          "self[*].type": ExternalName,
          spec.postRenderers: "*",
          spec.values.rawResources: "*",
        }
