- id: istio/gateway-not-found
  summary: A VirtualService names a Gateway that is not there.
  why: A bare name means the VirtualService's own namespace. Its routes are then bound to no gateway.
  effect: the gateway answers these hosts with 404
  help: write it as `namespace/name`
  source: https://istio.io/latest/docs/reference/config/networking/virtual-service/#VirtualService
  kinds: [VirtualService.networking.istio.io]
  refers:
    at: spec.gateways[*]
    to: Gateway.networking.istio.io
    form: path
    # The older notation is a DNS name.
    unless: { self: [mesh, "*.*"] }
