resources: [service.yaml, ingress.yaml]
