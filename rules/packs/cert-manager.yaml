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
