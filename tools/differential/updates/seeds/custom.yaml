# The resources are stored under this CRD less its constraints and rules, and updated under all of it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: pools.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Pool, plural: pools }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [owner]
              x-kubernetes-validations:
                - { rule: "has(self.zone) == has(oldSelf.zone)", message: zone cannot come or go }
              properties:
                owner: { type: string, maxLength: 8 }
                zone: { type: string, maxLength: 20 }
                tier:
                  {
                    type: string,
                    default: gold,
                    enum: [gold, tin],
                    x-kubernetes-validations: [{ rule: self == oldSelf }],
                  }
                note:
                  { type: string, nullable: true, maxLength: 20, x-kubernetes-validations: [{ rule: self == oldSelf }] }
                size: { type: integer, maximum: 100, x-kubernetes-validations: [{ rule: self >= oldSelf }] }
                depth:
                  type: integer
                  x-kubernetes-validations:
                    - { rule: "self <= 5 || (oldSelf.hasValue() && self <= oldSelf.value())", optionalOldSelf: true }
                window:
                  type: object
                  minProperties: 1
                  x-kubernetes-validations: [{ rule: self.low <= self.high }]
                  properties:
                    low: { type: integer, default: 1 }
                    high: { type: integer, default: 9 }
                    text: { type: string, pattern: "^[a-z]+$" }
                source:
                  type: object
                  oneOf: [{ required: [git] }, { required: [url] }]
                  properties: { git: { type: string }, url: { type: string, format: uri } }
                hosts:
                  type: array
                  maxItems: 4
                  items: { type: string, maxLength: 300, x-kubernetes-validations: [{ rule: self.size() < 5 }] }
                tags:
                  type: array
                  maxItems: 200
                  x-kubernetes-list-type: set
                  x-kubernetes-validations: [{ rule: self == oldSelf }]
                  items: { type: string, maxLength: 300, pattern: "^[a-z]+$" }
                limits:
                  type: object
                  maxProperties: 5
                  additionalProperties:
                    { type: integer, minimum: 1, x-kubernetes-validations: [{ rule: self <= oldSelf }] }
                disks:
                  type: array
                  maxItems: 4
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    x-kubernetes-validations: [{ rule: "self.bus != 'ide' || has(self.size)" }]
                    properties:
                      name: { type: string, maxLength: 8 }
                      bus: { type: string, maxLength: 20, default: scsi }
                      size: { type: integer, maximum: 50, x-kubernetes-validations: [{ rule: self >= oldSelf }] }
---
apiVersion: example.com/v1
kind: Pool
metadata: { name: valid }
spec:
  owner: ada
  zone: a
  note: first
  size: 10
  depth: 3
  window: { low: 2, text: a }
  source: { git: main }
  hosts: [a, b]
  tags: [a, b]
  limits: { cpu: 4, disks: 2 }
  disks: [{ name: a, size: 10 }, { name: b, bus: ide, size: 20 }]
---
apiVersion: example.com/v1
kind: Pool
metadata: { name: outgrown }
spec:
  owner: somebody-else
  tier: lead
  size: 500
  depth: 9
  window: { low: 20, text: A }
  source: { git: main, url: "https://example.com" }
  hosts: [a, too-long]
  tags: [A, b]
  limits: { cpu: 0 }
  disks: [{ name: a, size: 90 }, { name: b, bus: ide }]
