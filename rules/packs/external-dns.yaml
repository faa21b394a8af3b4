- id: external-dns/target-of-wrong-type
  outcome: breaks
  summary: A DNSEndpoint's A or AAAA record has a target that is no such address.
  why: The DNS provider refuses the record, or external-dns skips it.
  help: "use `recordType: CNAME` for a name"
  source: https://github.com/kubernetes-sigs/external-dns/blob/master/docs/sources/crd.md
  kinds: [DNSEndpoint.externaldns.k8s.io]
  at: ["spec.endpoints[*]"]
  match: { self.recordType: [A, AAAA], self.targets: "*" }
  # An alias record of Route 53 is an A record with a name.
  unless: { self.providerSpecific: "*", "self.targets[*]": ["*${*", "*.amazonaws.com", "*.cloudfront.net"] }
  assert: "self.targets.all(target, isIP(target) && ip(target).family() == (self.recordType == 'A' ? 4 : 6))"
  message: the {self.recordType} record has `{self.targets}` for its targets
  effect: the record is not published
