- id: cert-manager/certificate-secret
  outcome: breaks
  summary: A Certificate owns the Secret that its `secretName` names.
  why: >-
    A Secret holds one certificate. Of two Certificates that name it, cert-manager issues only one, and older releases
    reissue both in turn without end.
  help: give each Certificate a `secretName` of its own
  source: https://github.com/cert-manager/cert-manager/blob/master/internal/controller/certificates/certificates.go
  kinds: [Certificate.cert-manager.io]
  at: spec.secretName
  by: cert-manager
  implies:
    # People write the Secret too, to give it annotations or a stand-in certificate.
    - { apiVersion: v1, kind: Secret, name: "{self}", existing: adopted }

- id: cert-manager/certificate-without-names
  outcome: breaks
  summary: A Certificate names nothing that it is for.
  why: cert-manager's webhook needs a common name or one alternative name.
  help: add `dnsNames`
  source: &certificate https://github.com/cert-manager/cert-manager/blob/master/internal/apis/certmanager/validation/certificate.go
  kinds: [Certificate.cert-manager.io]
  at: spec
  unless:
    self.dnsNames[0]: "*"
    self.commonName: "*"
    self.literalSubject: "*"
    self.ipAddresses[0]: "*"
    self.uris[0]: "*"
    self.emailAddresses[0]: "*"
  assert: has(self.otherNames)
  message: the Certificate has no `dnsNames`, `commonName` or other name
  effect: cert-manager's webhook refuses it

- id: cert-manager/common-name-too-long
  outcome: breaks
  summary: A Certificate's `commonName` is over 64 characters.
  why: X.509 allows no more, and cert-manager's webhook refuses it.
  help: remove `commonName`, and keep the name in `dnsNames`
  source: *certificate
  kinds: [Certificate.cert-manager.io]
  at: spec.commonName
  unless: { self: "*${*" }
  assert: size(self) <= 64
  message: "`commonName` may have at most 64 characters"
  effect: cert-manager's webhook refuses it

- id: cert-manager/renews-before-issue
  outcome: breaks
  summary: A Certificate's `renewBefore` is not shorter than its `duration`.
  why: cert-manager's webhook refuses it. Without a `duration`, a certificate lasts 90 days.
  help: shorten `renewBefore`, or remove it to renew after two thirds of the duration
  source: *certificate
  kinds: [Certificate.cert-manager.io]
  at: spec.renewBefore
  let:
    lifetime: object.spec.?duration.orValue('2160h')
  when: "[self, lifetime].all(text, text.matches('^([0-9]+[hms])+$'))"
  assert: duration(self) < duration(lifetime)
  message: "`renewBefore` is `{self}`, and the certificate lasts `{lifetime}`"
  effect: cert-manager's webhook refuses it
- id: cert-manager/issuer-not-found
  summary: A Certificate, an Ingress or a Gateway names an issuer that is not there.
  why: The kind defaults to Issuer, which must be in the same namespace. With no such issuer, cert-manager waits for ever.
  effect: no certificate is issued
  help: correct the issuer's name or kind
  source: https://cert-manager.io/docs/usage/certificate/
  kinds: [Certificate.cert-manager.io, Ingress.networking.k8s.io, Gateway.gateway.networking.k8s.io]
  refers:
    - at: spec.issuerRef.name
      to: &issuers [Issuer.cert-manager.io, ClusterIssuer.cert-manager.io]
      kindAt: ^.kind
      groupAt: ^.group
    - at: metadata.annotations["cert-manager.io/issuer"]
      to: *issuers
      kindAt: ^["cert-manager.io/issuer-kind"]
      groupAt: ^["cert-manager.io/issuer-group"]
    - at: metadata.annotations["cert-manager.io/cluster-issuer"]
      to: [ClusterIssuer.cert-manager.io, Issuer.cert-manager.io]
- id: cert-manager/secrets
  kinds:
    - Certificate.cert-manager.io
    - Issuer.cert-manager.io
    - ClusterIssuer.cert-manager.io
    - Bundle.trust.cert-manager.io
    - Ingress.networking.k8s.io
    - Gateway.gateway.networking.k8s.io
  makes:
    - at: spec.secretName
      match: { spec.secretTemplate: "*" }
      kind: Secret
      name: "{self}"
      # Its annotations may have it copied.
      namespace: "*"
      maybe: true
    - { at: spec.acme.privateKeySecretRef.name, kind: Secret, name: "{self}", namespace: "*" }
    - { match: { kind: Bundle }, kind: [ConfigMap, Secret], name: "{self}", namespace: "*" }
    - at: &served ["spec.tls[*].secretName", "spec.listeners[*].tls.certificateRefs[*].name"]
      match: { 'metadata.annotations["cert-manager.io/cluster-issuer"]': "*" }
      kind: Secret
      name: "{self}"
    - { at: *served, match: { 'metadata.annotations["cert-manager.io/issuer"]': "*" }, kind: Secret, name: "{self}" }
    - { at: *served, match: { 'metadata.annotations["kubernetes.io/tls-acme"]': "*" }, kind: Secret, name: "{self}" }
- id: cert-manager/injected-certificate-not-found
  summary: "`cert-manager.io/inject-ca-from` names a Certificate that is not there."
  why: kustomize does not rewrite the annotation when it moves or renames the Certificate. The CA bundle then stays empty.
  effect: no CA is injected, so the API server does not trust the webhook
  help: write the Certificate's `namespace/name` as it is built
  source: https://cert-manager.io/docs/concepts/ca-injector/
  kinds:
    - APIService.apiregistration.k8s.io
    - MutatingWebhookConfiguration.admissionregistration.k8s.io
    - ValidatingWebhookConfiguration.admissionregistration.k8s.io
  refers:
    at: metadata.annotations["cert-manager.io/inject-ca-from"]
    to: Certificate.cert-manager.io
    form: path
