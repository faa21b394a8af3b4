- id: kyverno/generated-objects
  kinds: [ClusterPolicy.kyverno.io, Policy.kyverno.io]
  makes:
    - at: ["spec.rules[*].generate.name", "spec.rules[*].generate.foreach[*].name"]
      # A name that is all variable would excuse every reference in the cluster.
      unless: { self: "{{*}}" }
      kind: "*"
      name: "{self}"
      namespace: "*"
      maybe: true
