- id: cloudnative-pg/cluster-name
  outcome: breaks
  summary: A CloudNativePG Cluster's name is over 50 characters, or is no DNS label.
  why: The names of its Services, pods and Jobs are built on it, so the operator's webhook refuses any other.
  help: choose a shorter name, of lower-case letters, digits and `-`
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/webhook/v1/cluster_webhook.go
  kinds: [Cluster.postgresql.cnpg.io]
  at: metadata.name
  assert: &usable-name size(self) <= 50 && !self.contains('.') && self >= 'a'
  message: a Cluster's name may have at most 50 characters, must start with a letter, and must not hold a dot
  effect: the operator refuses the Cluster

- id: cloudnative-pg/cluster-objects
  outcome: breaks
  summary: CloudNativePG gives each Cluster the Services NAME-rw, NAME-ro and NAME-r, and the ServiceAccount NAME.
  why: >-
    The operator stops at a Service of such a name that is not its own. An account of that name it takes over, and
    lets it read the database's passwords.
  help: rename the Cluster or the other object
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/controller/cluster_create.go
  kinds: [Cluster.postgresql.cnpg.io]
  when: *usable-name
  by: CloudNativePG
  implies:
    - { apiVersion: v1, kind: Service, name: "{self}-rw" }
    - unless: { "spec.managed.services.disabledDefaultServices[*]": ro }
      apiVersion: v1
      kind: Service
      name: "{self}-ro"
    - unless: { "spec.managed.services.disabledDefaultServices[*]": r }
      apiVersion: v1
      kind: Service
      name: "{self}-r"
    - unless: { spec.serviceAccountName: "*" }
      apiVersion: v1
      kind: ServiceAccount
      name: "{self}"
      existing: shared

- id: cloudnative-pg/pooler-name
  outcome: breaks
  summary: A CloudNativePG Pooler has the name of its Cluster.
  why: Both would get a ServiceAccount, a Role and a RoleBinding of that name, so the operator's webhook refuses it.
  help: give the Pooler a name of its own
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/webhook/v1/pooler_webhook.go
  kinds: [Pooler.postgresql.cnpg.io]
  at: metadata.name
  assert: &own-name self != object.?spec.?cluster.?name.orValue('')
  message: the Pooler has the name of its Cluster, `{self}`
  effect: the operator refuses the Pooler

- id: cloudnative-pg/pooler-objects
  outcome: breaks
  summary: CloudNativePG gives each Pooler a Service, a Deployment and a ServiceAccount of the same name.
  why: A Pooler named like one of a Cluster's Services, such as NAME-rw, takes that Service and cuts the database off.
  help: give the Pooler a name that nothing else has, such as one with `pooler` in it
  source: https://github.com/cloudnative-pg/cloudnative-pg/issues/4964
  kinds: [Pooler.postgresql.cnpg.io]
  when: *own-name
  by: CloudNativePG
  implies:
    - { apiVersion: v1, kind: Service, name: "{self}" }
    - { apiVersion: apps/v1, kind: Deployment, name: "{self}" }
    - unless: { spec.serviceAccountName: "*" }
      apiVersion: v1
      kind: ServiceAccount
      name: "{self}"
      existing: shared

- id: cloudnative-pg/image-without-version
  outcome: breaks
  summary: A Cluster's `imageName` has no tag that starts with PostgreSQL's version.
  why: The operator reads the version from the tag, and its webhook refuses `latest` or a digest alone.
  help: use a tag such as `17.5`
  source: &webhook https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/webhook/v1/cluster_webhook.go
  kinds: [Cluster.postgresql.cnpg.io]
  at: spec.imageName
  unless: { self: "*${*" }
  assert: self == '' || self.split('@')[0].matches(':[0-9][^/]*$')
  message: the tag of `{self}` does not start with PostgreSQL's version
  effect: the operator's webhook refuses the Cluster

- id: cloudnative-pg/two-bootstraps
  outcome: breaks
  summary: A Cluster has both `initdb` and `recovery`.
  why: The operator's webhook takes only one way to start. A patch that adds one must set the other to null.
  help: keep one
  source: *webhook
  kinds: [Cluster.postgresql.cnpg.io]
  at: spec.bootstrap
  match: { self.initdb: "*", self.recovery: "*" }
  assert: "false"
  message: "`bootstrap` has both `initdb` and `recovery`"
  effect: the operator's webhook refuses the Cluster

- id: cloudnative-pg/source-not-defined
  outcome: breaks
  summary: A Cluster recovers from, or replicates, a source that is not among its `externalClusters`.
  why: The operator's webhook refuses the Cluster.
  help: add an item of that name to `externalClusters`
  source: *webhook
  kinds: [Cluster.postgresql.cnpg.io]
  at: [spec.bootstrap.recovery.source, spec.bootstrap.pg_basebackup.source, spec.replica.source]
  unless: { self: "*${*" }
  assert: self == '' || object.spec.?externalClusters.orValue([]).exists(one, one.name == self)
  message: no item of `externalClusters` is named `{self}`
  effect: the operator's webhook refuses the Cluster

- id: cloudnative-pg/fixed-parameter
  outcome: breaks
  summary: A Cluster sets a PostgreSQL parameter that the operator keeps for itself.
  why: The operator's webhook refuses the Cluster.
  help: remove it; libraries go in `spec.postgresql.shared_preload_libraries`
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/pkg/postgres/configuration.go
  kinds: [Cluster.postgresql.cnpg.io]
  at:
    - spec.postgresql.parameters.shared_preload_libraries
    - spec.postgresql.parameters.data_directory
    - spec.postgresql.parameters.hba_file
    - spec.postgresql.parameters.primary_conninfo
    - spec.postgresql.parameters.restore_command
    - spec.postgresql.parameters.synchronous_standby_names
  assert: self == ''
  message: the operator sets this parameter itself
  effect: the operator's webhook refuses the Cluster
- id: cloudnative-pg/secrets
  kinds: [Cluster.postgresql.cnpg.io]
  makes:
    - { kind: Secret, name: "{self}-app" }
    - { kind: Secret, name: "{self}-superuser" }
    - { kind: Secret, name: "{self}-ca" }
    - { kind: Secret, name: "{self}-server" }
    - { kind: Secret, name: "{self}-replication" }
    # The annotations that they inherit may have them copied.
    - {
        match: { spec.inheritedMetadata.annotations: "*" },
        kind: Secret,
        name: "{self}-*",
        namespace: "*",
        maybe: true,
      }
- id: cloudnative-pg/cluster-not-found
  summary: A backup, a Pooler or a Database names a CloudNativePG Cluster that is not there.
  why: The Cluster must be in the same namespace. With none, the operator does nothing for the object.
  effect: the operator does nothing for it
  help: use the name of a Cluster in this namespace
  source: https://cloudnative-pg.io/documentation/current/backup/
  kinds:
    - ScheduledBackup.postgresql.cnpg.io
    - Backup.postgresql.cnpg.io
    - Pooler.postgresql.cnpg.io
    - Database.postgresql.cnpg.io
  refers: { at: spec.cluster.name, to: Cluster.postgresql.cnpg.io }
