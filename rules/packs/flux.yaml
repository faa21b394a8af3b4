- id: flux/instance-name
  outcome: breaks
  summary: A FluxInstance or FluxReport is not named `flux`.
  why: The Flux operator supports one of each, under that name. Recent CRDs refuse any other.
  help: name it `flux`
  source: https://github.com/controlplaneio-fluxcd/flux-operator/blob/main/api/v1/fluxinstance_types.go
  kinds: [FluxInstance.fluxcd.controlplane.io, FluxReport.fluxcd.controlplane.io]
  names: [flux]
  effect: the operator ignores it, or its CRD refuses it

# Each chart's groups, and the value that turns its CRDs off, are those of the chart's own repository.
- id: flux/chart-crds
  outcome: out-of-order
  summary: A HelmRelease brings its chart's CRDs only once Flux has installed it.
  why: >-
    Flux tries every object of a Kustomization before it applies any. A resource beside the HelmRelease that brings its
    CRD fails that try, so the chart is never installed.
  help: move the resources to a Flux Kustomization that `dependsOn` the one with the HelmRelease
  source: https://github.com/thaum-xyz/ankhmorpork/pull/1102
  kinds: [HelmRelease.helm.toolkit.fluxcd.io]
  # A chart's source is, by custom, named after it.
  at: [spec.chart.spec.chart, spec.chartRef.name]
  # The chart then goes to another cluster.
  unless: { spec.kubeConfig: "*" }
  by: the chart `{self}`
  installs:
    - match: { self: cert-manager, spec.values.crds.enabled: true }
      crds: [cert-manager.io, acme.cert-manager.io]
    - match: { self: cert-manager, spec.values.installCRDs: true }
      crds: [cert-manager.io, acme.cert-manager.io]
    - match: { self: cloudnative-pg }
      unless: { spec.values.crds.create: false }
      crds: [postgresql.cnpg.io]
    # Crossplane installs them itself, as it starts.
    - match: { self: crossplane }
      crds: [apiextensions.crossplane.io, pkg.crossplane.io]
    - match: { self: eck-operator }
      unless: { spec.values.installCRDs: false }
      crds:
        - agent.k8s.elastic.co
        - apm.k8s.elastic.co
        - beat.k8s.elastic.co
        - elasticsearch.k8s.elastic.co
        - kibana.k8s.elastic.co
        - logstash.k8s.elastic.co
    - match: { self: external-secrets }
      unless: { spec.values.installCRDs: false }
      crds: [external-secrets.io, generators.external-secrets.io]
    - match: { self: gatekeeper }
      unless: &skipped { spec.install.crds: Skip, spec.install.skipCRDs: true }
      crds: [config.gatekeeper.sh, mutations.gatekeeper.sh, templates.gatekeeper.sh]
    - match: { self: homer-k8s }
      unless: *skipped
      crds: [homer.bananaops.io]
    - match: { self: keda }
      unless: { spec.values.crds.install: false }
      crds:
        [ScaledObject.keda.sh, ScaledJob.keda.sh, TriggerAuthentication.keda.sh, ClusterTriggerAuthentication.keda.sh]
    - match: { self: kube-prometheus-stack }
      unless: { spec.install.crds: Skip, spec.install.skipCRDs: true, spec.values.crds.enabled: false }
      crds: [monitoring.coreos.com]
    - match: { self: kyverno }
      unless: { spec.values.crds.install: false }
      crds: [kyverno.io]
    - match: { self: longhorn }
      crds: [longhorn.io]
    - match: { self: metallb }
      unless: { spec.values.crds.enabled: false }
      crds: [metallb.io]
    - match: { self: prometheus-operator-crds }
      crds: [monitoring.coreos.com]
    - match: { self: sealed-secrets }
      unless: *skipped
      crds: [SealedSecret.bitnami.com]
    - match: { self: traefik }
      unless: *skipped
      crds: [traefik.io]

- id: flux/oci-repository-type
  outcome: breaks
  summary: "A HelmRepository has an `oci://` URL and not `type: oci`."
  why: Flux stalls the repository, and no release can get a chart from it.
  help: "add `type: oci`"
  source: https://github.com/fluxcd/source-controller/blob/main/internal/controller/helmrepository_controller.go
  kinds: [HelmRepository.source.toolkit.fluxcd.io]
  at: spec.url
  match: { self: "oci://*" }
  unless: { spec.type: oci }
  assert: "false"
  message: "an `oci://` URL needs `type: oci`"
  effect: Flux fetches no chart from it

- id: flux/tag-in-url
  outcome: breaks
  summary: An OCIRepository's URL has a tag or a digest.
  why: Flux takes the version only from `ref`, and stalls the repository.
  help: move it to `spec.ref`
  source: https://github.com/fluxcd/source-controller/blob/main/internal/controller/ocirepository_controller.go
  kinds: [OCIRepository.source.toolkit.fluxcd.io]
  at: spec.url
  match: { self: "oci://*/*:*" }
  unless: { self: "*${*" }
  assert: "false"
  message: the URL must not have a tag or a digest
  effect: Flux fetches nothing from it
