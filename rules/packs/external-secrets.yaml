- id: external-secrets/nothing-to-fetch
  outcome: breaks
  summary: An ExternalSecret has neither `data` nor `dataFrom`.
  why: The operator's webhook refuses it, even when its template needs no value.
  help: add `data` or `dataFrom`, beside `target` and not inside it
  source: &validator https://github.com/external-secrets/external-secrets/blob/main/apis/externalsecrets/v1/externalsecret_validator.go
  kinds: &kinds [ExternalSecret.external-secrets.io]
  at: spec
  unless: { "self.data[0]": "*", "self.dataFrom[0]": "*" }
  assert: "false"
  message: the ExternalSecret has no `data` and no `dataFrom`
  effect: the operator's webhook refuses it

- id: external-secrets/two-ways-to-fetch
  outcome: breaks
  summary: One item of `dataFrom` has both `extract` and `find`.
  why: The operator's webhook refuses the ExternalSecret.
  help: start another item with `-`
  source: *validator
  kinds: *kinds
  at: ["spec.dataFrom[*]"]
  match: { self.extract: "*", self.find: "*" }
  assert: "false"
  message: this item has both `extract` and `find`
  effect: the operator's webhook refuses the ExternalSecret

- id: external-secrets/policies-clash
  outcome: breaks
  summary: "An ExternalSecret has `deletionPolicy: Delete` for a Secret that it does not own."
  why: The operator's webhook refuses it.
  help: "use `creationPolicy: Owner`, or another `deletionPolicy`"
  source: *validator
  kinds: *kinds
  at: spec.target.deletionPolicy
  match: { self: Delete, spec.target.creationPolicy: [Merge, None, CreateOrMerge] }
  assert: "false"
  message: "`Delete` cannot go with `creationPolicy: {object.spec.target.creationPolicy}`"
  effect: the operator's webhook refuses the ExternalSecret

- id: external-secrets/key-fetched-twice
  outcome: breaks
  summary: Two items of an ExternalSecret's `data` have one `secretKey`.
  why: The operator's webhook refuses it under the default `deletionPolicy`.
  help: rename one, or remove it
  source: *validator
  kinds: *kinds
  at: spec.data
  match: { "self[1]": "*" }
  unless: { spec.target.deletionPolicy: [Delete, Merge], "self[*].secretKey": "*${*" }
  let:
    keys: self.map(item, item.?secretKey.orValue(''))
    repeated: keys.filter(key, key != '' && keys.indexOf(key) != keys.lastIndexOf(key))
  assert: size(repeated) == 0
  message: "two items have the `secretKey` `{repeated[0]}`"
  effect: the operator's webhook refuses the ExternalSecret
- id: external-secrets/store-not-found
  summary: An ExternalSecret names a store that is not there.
  why: The kind defaults to SecretStore, which must be in the same namespace. With no such store, nothing is fetched.
  effect: the Secret is never made
  help: correct the store's name or kind
  source: https://external-secrets.io/latest/api/externalsecret/
  kinds: [ExternalSecret.external-secrets.io, PushSecret.external-secrets.io]
  refers:
    at:
      - spec.secretStoreRef.name
      - spec.secretStoreRefs[*].name
      - spec.data[*].sourceRef.storeRef.name
      - spec.dataFrom[*].sourceRef.storeRef.name
    to: [SecretStore.external-secrets.io, ClusterSecretStore.external-secrets.io]
    kindAt: ^.kind
- id: external-secrets/secret
  kinds: [ExternalSecret.external-secrets.io]
  makes:
    # A template's keys take the place of the fetched ones, unless it merges.
    - match: { spec.target.template.data: "*" }
      unless: { spec.target.template.mergePolicy: Merge }
      kind: Secret
      name: &target ["{object.spec.target.name}", "{self}"]
      has: { key: spec.target.template.data }
      open: { spec.target.template.templateFrom: "*", spec.target.creationPolicy: [Merge, None] }
    - unless: { spec.target.template.data: "*" }
      kind: Secret
      name: *target
      has: &fetched { key: ["spec.data[*].secretKey", spec.target.template.data] }
      open: &more
        spec.dataFrom[*]: "*"
        spec.target.template.templateFrom: "*"
        spec.target.creationPolicy: [Merge, None]
    - { match: { spec.target.template.mergePolicy: Merge }, kind: Secret, name: *target, has: *fetched, open: *more }
    - match: { spec.target.manifest: "*" }
      kind: "*"
      name: *target
    # Its annotations may have it copied.
    - match: { spec.target.template.metadata.annotations: "*" }
      kind: Secret
      name: *target
      namespace: "*"
      maybe: true
    - at: metadata.annotations["reflector.v1.k8s.emberstack.com/reflection-allowed"]
      kind: Secret
      name: ["{object.spec.target.name}", "{object.metadata.name}"]
      namespace: "*"
      maybe: true
- id: external-secrets/cluster-secret
  kinds: [ClusterExternalSecret.external-secrets.io]
  makes:
    - kind: Secret
      name: ["{object.spec.externalSecretSpec.target.name}", "{object.spec.externalSecretName}", "{self}"]
      namespace: "*"
- id: external-secrets/pushed-secret
  kinds: [PushSecret.external-secrets.io]
  # Its store may be another namespace of this cluster.
  makes:
    - at: ["spec.data[*].match.remoteRef.remoteKey", spec.selector.secret.name]
      kind: Secret
      name: "{self}"
      namespace: "*"
      maybe: true
