- id: sealed-secrets/secret
  kinds: [SealedSecret.bitnami.com]
  makes:
    - kind: Secret
      name: "{self}"
      has: { key: [spec.encryptedData, spec.template.data] }
      open: { 'spec.template.metadata.annotations["sealedsecrets.bitnami.com/patch"]': "*" }
    # Its annotations may have it copied.
    - { match: { spec.template.metadata.annotations: "*" }, kind: Secret, name: "{self}", namespace: "*", maybe: true }
- id: sops/secrets
  kinds: [SopsSecret.isindir.github.com]
  makes:
    - { at: "spec.secretTemplates[*].name", kind: Secret, name: "{self}" }
