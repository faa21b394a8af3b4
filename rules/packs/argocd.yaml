- id: argocd/instance-name
  outcome: breaks
  severity: warning
  summary: An ArgoCD's name is over 29 characters, which older operators cannot run.
  why: >-
    The operator makes the StatefulSet NAME-application-controller, whose pods cannot be created once that is over 52
    characters. Operators built after June 2026 shorten the name themselves.
  help: shorten the name, or upgrade the operator
  source: https://github.com/argoproj-labs/argocd-operator/commit/24a34887
  kinds: [ArgoCD.argoproj.io]
  at: metadata.name
  unless: { spec.controller.enabled: false }
  assert: size(self + '-application-controller') <= 52
  message: with a name of over 29 characters, the StatefulSet `{self}-application-controller` is over 52
  effect: unless the operator is recent, the application controller gets no pod, and nothing syncs

- id: argocd/config-map-label
  outcome: breaks
  severity: warning
  summary: "One of Argo CD's ConfigMaps lacks the label `app.kubernetes.io/part-of: argocd`."
  why: >-
    Argo CD finds its settings, known hosts, certificates and signing keys by that label, so without it the ConfigMap
    is not found. `argocd-rbac-cm` and `argocd-cmd-params-cm` are read by name, and do not need it.
  help: "add the label `app.kubernetes.io/part-of: argocd`"
  source: https://github.com/argoproj/argo-cd/blob/master/util/settings/settings.go
  kinds: [ConfigMap]
  at: metadata.name
  match:
    self: [argocd-cm, argocd-ssh-known-hosts-cm, argocd-tls-certs-cm, argocd-gpg-keys-cm]
  assert: object.metadata.?labels[?'app.kubernetes.io/part-of'].orValue('') == 'argocd'
  message: "`{self}` lacks the label `app.kubernetes.io/part-of: argocd`"
  effect: Argo CD does not find it

- id: argocd/chart-without-revision
  outcome: breaks
  summary: An Application's source names a chart and no `targetRevision`.
  why: Argo CD marks the Application as invalid, and never syncs it.
  help: set `targetRevision` to the chart's version, or to `"*"` for the newest
  source: &permissions https://github.com/argoproj/argo-cd/blob/master/util/argo/argo.go
  kinds: [Application.argoproj.io]
  at: &sources [spec.source, "spec.sources[*]"]
  match: { self.chart: "*" }
  unless: { self.targetRevision: "*" }
  assert: self.chart == ''
  message: the chart `{self.chart}` has no `targetRevision`
  effect: Argo CD never syncs the Application

- id: argocd/source-without-path
  outcome: breaks
  summary: An Application's source has none of `path`, `chart` and `ref`.
  why: Argo CD marks the Application as invalid, and never syncs it.
  help: set `path`, to `.` for the root of the repository
  source: *permissions
  kinds: [Application.argoproj.io]
  at: *sources
  match: { self.repoURL: "*" }
  unless: { self.path: "*", self.chart: "*", self.ref: "*" }
  # With `sources`, Argo CD does not read `source`.
  assert: has(object.spec.sources) && has(object.spec.source)
  message: the source has no `path` and no `chart`
  effect: Argo CD never syncs the Application

- id: argocd/two-destinations
  outcome: breaks
  summary: An Application's destination has both a `name` and a `server`.
  why: Argo CD marks the Application as invalid, and never syncs it.
  help: keep one of the two
  source: *permissions
  kinds: [Application.argoproj.io]
  at: spec.destination.name
  match: { spec.destination.server: "*" }
  assert: self == '' || object.spec.destination.server == ''
  message: the destination has both `name` and `server`
  effect: Argo CD never syncs the Application

- id: argocd/cluster-name-as-server
  outcome: breaks
  summary: A destination has `in-cluster` as its `server`.
  why: That is the cluster's name. Argo CD looks a `server` up by its URL, and finds no cluster.
  help: "write `name: in-cluster`, or `server: https://kubernetes.default.svc`"
  source: *permissions
  kinds: [Application.argoproj.io, ApplicationSet.argoproj.io]
  at: [spec.destination.server, spec.template.spec.destination.server]
  match: { self: in-cluster }
  assert: "false"
  message: "`in-cluster` is the name of a cluster, and `server` takes a URL"
  effect: Argo CD never syncs the Application

- id: argocd/project-not-found
  summary: An Application names an AppProject that is not there.
  why: The server stores the Application, and Argo CD never syncs it.
  effect: the Application is invalid, and is never synced
  help: correct the name
  source: https://argo-cd.readthedocs.io/en/stable/user-guide/projects/
  kinds: [Application.argoproj.io, ApplicationSet.argoproj.io]
  refers:
    at: [spec.project, spec.template.spec.project]
    to: AppProject.argoproj.io
    namespace: "*"
    always: [default]
    closed: true
