- id: gateway-api/parent-not-found
  summary: A route names a Gateway, or a listener of one, that is not there.
  why: A parent is looked for in the route's own namespace unless another is given. A route with no parent serves nothing.
  effect: the route attaches to nothing, and gets no traffic
  help: give the Gateway's name and `namespace`, and the name of one of its listeners
  source: https://gateway-api.sigs.k8s.io/reference/spec/#parentreference
  kinds:
    - HTTPRoute.gateway.networking.k8s.io
    - GRPCRoute.gateway.networking.k8s.io
    - TLSRoute.gateway.networking.k8s.io
    - TCPRoute.gateway.networking.k8s.io
    - UDPRoute.gateway.networking.k8s.io
    - HelmRelease.helm.toolkit.fluxcd.io
  refers:
    at: ["spec.parentRefs[*].name", "$values.parentRefs[*].name"]
    to: Gateway.gateway.networking.k8s.io
    kindAt: ^.kind
    groupAt: ^.group
    namespaceAt: [^.namespace, spec.targetNamespace]
    needs: { listener: ^.sectionName, port: ^.port }
- id: gateway-api/listeners
  kinds: [Gateway.gateway.networking.k8s.io]
  has:
    listener: spec.listeners[*].name
    port: spec.listeners[*].port
- id: gateway-api/policy-target-not-found
  summary: A policy names a Gateway, a route or a Service that is not there.
  why: A policy attaches only to a target in its own namespace. With none, what it asks for, such as a login, is not applied.
  effect: the policy applies to nothing
  help: use the kind and the name of an object in this namespace
  source: https://gateway-api.sigs.k8s.io/reference/policy-attachment/
  kinds:
    - BackendTLSPolicy.gateway.networking.k8s.io
    - SecurityPolicy.gateway.envoyproxy.io
    - BackendTrafficPolicy.gateway.envoyproxy.io
    - ClientTrafficPolicy.gateway.envoyproxy.io
    - EnvoyExtensionPolicy.gateway.envoyproxy.io
  refers:
    - at: &targets [spec.targetRef.name, "spec.targetRefs[*].name"]
      to: Gateway.gateway.networking.k8s.io
      kindAt: ^.kind
      needs: { listener: ^.sectionName }
    - { at: *targets, to: [HTTPRoute.gateway.networking.k8s.io, GRPCRoute.gateway.networking.k8s.io], kindAt: ^.kind }
    - { at: *targets, to: Service, kindAt: ^.kind, needs: { port: ^.sectionName } }
