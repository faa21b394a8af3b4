- id: flux/dependency-not-found
  summary: A Flux Kustomization or HelmRelease depends on one that is not there.
  why: Flux waits for it for ever. With no `namespace`, it looks in the dependant's own.
  effect: Flux waits for it, and applies nothing
  help: correct the name, or give its `namespace`
  source: https://fluxcd.io/flux/components/kustomize/kustomizations/#dependencies
  kinds: [&kustomization Kustomization.kustomize.toolkit.fluxcd.io, &release HelmRelease.helm.toolkit.fluxcd.io]
  unless: &suspended { spec.suspend: true }
  refers:
    - match: { kind: Kustomization }
      at: spec.dependsOn[*].name
      to: [*kustomization, *release]
      namespaceAt: ^.namespace
      closed: true
    - match: { kind: HelmRelease }
      at: spec.dependsOn[*].name
      to: [*release, *kustomization]
      namespaceAt: ^.namespace
      closed: true

- id: flux/source-not-found
  summary: A Flux object names a source that is not there.
  why: It has nothing to build from. With no `namespace`, Flux looks in the object's own.
  effect: Flux reports that the source is not found, and applies nothing
  help: correct the name or the kind, or give its `namespace`
  source: https://fluxcd.io/flux/components/kustomize/kustomizations/#source-reference
  kinds:
    - *kustomization
    - *release
    - HelmChart.source.toolkit.fluxcd.io
    - ArtifactGenerator.source.extensions.fluxcd.io
    - ImagePolicy.image.toolkit.fluxcd.io
    - ImageUpdateAutomation.image.toolkit.fluxcd.io
  unless: *suspended
  refers:
    - at: [spec.sourceRef.name, spec.chart.spec.sourceRef.name, spec.chartRef.name, "spec.sources[*].name"]
      to:
        - &git GitRepository.source.toolkit.fluxcd.io
        - &oci OCIRepository.source.toolkit.fluxcd.io
        - &helm HelmRepository.source.toolkit.fluxcd.io
        - &chart HelmChart.source.toolkit.fluxcd.io
        - &bucket Bucket.source.toolkit.fluxcd.io
        - ExternalArtifact.source.toolkit.fluxcd.io
      kindAt: ^.kind
      namespaceAt: ^.namespace
      closed: true
    - at: spec.imageRepositoryRef.name
      to: &images ImageRepository.image.toolkit.fluxcd.io
      namespaceAt: ^.namespace
      closed: true

- id: flux/values-not-found
  summary: A HelmRelease's `valuesFrom` or a Kustomization's `substituteFrom` names a ConfigMap, a Secret or a key that is not there.
  why: Unless the entry is `optional`, Flux stops. It looks only in the object's own namespace, and for values under the key `values.yaml`.
  effect: Flux stops, and applies nothing
  help: correct the name or the key, or mark the entry `optional`
  source: https://fluxcd.io/flux/components/helm/helmreleases/#values-references
  kinds: [*release, *kustomization]
  unless: *suspended
  refers:
    - at: spec.valuesFrom[*].name
      to: [ConfigMap, Secret]
      kindAt: ^.kind
      needs: { key: ^.valuesKey }
      defaults: { key: values.yaml }
      optional: &optional { ^.optional: true }
    - at: spec.postBuild.substituteFrom[*].name
      to: [ConfigMap, Secret]
      kindAt: ^.kind
      optional: *optional

- id: flux/watched-object-not-found
  summary: A Flux Receiver or Alert names an object or a Provider that is not there.
  why: The webhook then triggers nothing for that object, and the alert is never sent.
  effect: it is never triggered, or never sent
  help: correct the name, or remove the entry
  source: https://fluxcd.io/flux/components/notification/receivers/#resources
  severity: warning
  kinds: [Receiver.notification.toolkit.fluxcd.io, Alert.notification.toolkit.fluxcd.io]
  unless: *suspended
  refers:
    - at: ["spec.resources[*].name", "spec.eventSources[*].name"]
      to: [*kustomization, *release, *git, *oci, *helm, *bucket, *images]
      kindAt: ^.kind
      namespaceAt: ^.namespace
      closed: true
    - at: spec.providerRef.name
      to: Provider.notification.toolkit.fluxcd.io
      closed: true

- id: flux/sync-objects
  kinds: [FluxInstance.fluxcd.controlplane.io]
  makes:
    - at: spec.sync.url
      kind: &synced [*kustomization, *git, *oci, *bucket]
      name: ["{object.spec.sync.name}", "{object.metadata.namespace}", flux-system]

# The values of the chart that makes the FluxInstance may stand anywhere.
- id: flux/instance-chart-objects
  kinds: [*release]
  makes:
    - at: [metadata.name, spec.chart.spec.chart, spec.chartRef.name]
      match: { self: flux-instance }
      kind: *synced
      name: ["{object.spec.values.instance.sync.name}", flux-system]
      namespace: ["{object.spec.targetNamespace}"]

- id: flux/generated-artifacts
  kinds: [ArtifactGenerator.source.extensions.fluxcd.io]
  makes:
    - at: spec.artifacts[*].name
      kind: ExternalArtifact.source.toolkit.fluxcd.io
      name: "{self}"
    # One artifact for each folder that a pattern matches.
    - at: spec.pathPattern
      kind: ExternalArtifact.source.toolkit.fluxcd.io
      name: "*"

- id: flux/release-charts
  kinds: [*release]
  makes:
    - at: spec.chart.spec.chart
      kind: *chart
      name: "*-{object.metadata.name}"
      namespace: "*"
