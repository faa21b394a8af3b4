- id: traefik/middleware-not-found
  summary: A Traefik route names a Middleware that is not there.
  why: It is looked for in the route's own namespace unless another is given. Traefik drops a router that lacks a middleware.
  effect: Traefik drops the route, and answers with 404
  help: give the Middleware's name and `namespace`
  source: https://doc.traefik.io/traefik/reference/routing-configuration/kubernetes/crd/http/ingressroute/
  kinds:
    - IngressRoute.traefik.io
    - Middleware.traefik.io
    - IngressRoute.traefik.containo.us
    - Middleware.traefik.containo.us
  refers:
    - at: &used ["spec.routes[*].middlewares[*].name", "spec.chain.middlewares[*].name"]
      match: { apiVersion: traefik.io/* }
      to: Middleware.traefik.io
      namespaceAt: ^.namespace
    - {
        at: *used,
        match: { apiVersion: traefik.containo.us/* },
        to: Middleware.traefik.containo.us,
        namespaceAt: ^.namespace,
      }
