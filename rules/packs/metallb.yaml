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
- id: metallb/pool-not-found
  summary: An advertisement or a Service names an IPAddressPool that is not there.
  why: MetalLB passes over the name in an advertisement, so the pool's addresses are not announced. A Service gets no address.
  effect: the addresses are not announced, or not given out
  help: correct the name of the pool
  source: https://github.com/metallb/metallb/blob/main/internal/config/config.go
  kinds: [L2Advertisement.metallb.io, BGPAdvertisement.metallb.io, Service]
  refers:
    at:
      - spec.ipAddressPools[*]
      - metadata.annotations["metallb.io/address-pool"]
      - metadata.annotations["metallb.universe.tf/address-pool"]
    to: IPAddressPool.metallb.io
    namespace: "*"
