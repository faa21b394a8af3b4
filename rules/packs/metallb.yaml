- id: metallb/pool-address
  outcome: breaks
  summary: An address of an IPAddressPool is neither a CIDR nor a range.
  why: MetalLB's webhook refuses the pool. One address needs `/32`.
  help: write `192.0.2.10/32` or `192.0.2.10-192.0.2.20`
  source: https://github.com/metallb/metallb/blob/main/internal/config/config.go
  kinds: [IPAddressPool.metallb.io]
  at: ["spec.addresses[*]"]
  unless: { self: "*${*" }
  assert: "self.contains('-') ? self.split('-', 2).all(end, isIP(end.trim())) : self.contains('/') && isIP(self.split('/')[0])"
  message: "`{self}` is no CIDR, and no range of two whole addresses"
  effect: MetalLB's webhook refuses the pool
