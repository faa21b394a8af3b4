- id: openshift/cluster-setting-name
  outcome: breaks
  summary: One of OpenShift's cluster-wide settings is not named `cluster`.
  why: Its operator reads only the object of that name.
  help: name it `cluster`
  source: https://github.com/openshift/api/tree/master/config/v1
  kinds:
    - Build.config.openshift.io
    - Console.config.openshift.io
    - DNS.config.openshift.io
    - FeatureGate.config.openshift.io
    - Infrastructure.config.openshift.io
    - Ingress.config.openshift.io
    - Network.config.openshift.io
    - OAuth.config.openshift.io
    - Project.config.openshift.io
    - Proxy.config.openshift.io
  names: [cluster]
  effect: it is ignored

- id: openshift/egress-firewall-name
  outcome: breaks
  summary: An EgressFirewall is not named `default`.
  why: OVN-Kubernetes takes one for each namespace, and its CRD allows no other name.
  help: name it `default`
  source: https://github.com/ovn-org/ovn-kubernetes/blob/master/dist/templates/k8s.ovn.org_egressfirewalls.yaml.j2
  kinds: [EgressFirewall.k8s.ovn.org]
  names: [default]
  effect: it is refused, and no traffic is filtered

- id: openshift/unit-without-type
  outcome: breaks
  summary: A systemd unit in a MachineConfig has no ending such as `.service`.
  why: Ignition refuses the configuration, and the pool of machines is degraded.
  help: end the name in `.service`, `.timer`, `.mount` or another type
  source: https://github.com/coreos/ignition/blob/main/config/v3_2/types/unit.go
  kinds: [MachineConfig.machineconfiguration.openshift.io]
  at: ["spec.config.systemd.units[*].name"]
  unless: { self: ["*.service", "*.timer"] }
  assert: self.matches('[.](socket|device|mount|automount|swap|target|path|snapshot|slice|scope)$')
  message: the unit `{self}` has no type at the end of its name
  effect: the pool's configuration cannot be rendered
- id: openshift/secret-not-found
  summary: A setting of an OpenShift cluster names a Secret, or a key of one, that is not where its operator looks.
  why: Each of these operators reads Secrets from one namespace of its own, wherever the setting is.
  effect: the operator is degraded, and keeps what it had
  help: put the Secret into that namespace
  source: https://github.com/openshift/api/blob/master/operator/v1/types_ingress.go
  kinds:
    - IngressController.operator.openshift.io
    - APIServer.config.openshift.io
    - OAuth.config.openshift.io
    - MultiClusterObservability.observability.open-cluster-management.io
  refers:
    - { at: spec.defaultCertificate.name, to: Secret, namespace: openshift-ingress }
    - at:
        - spec.servingCerts.namedCertificates[*].servingCertificate.name
        - spec.identityProviders[*][*].clientSecret.name
        - spec.identityProviders[*].ldap.bindPassword.name
        - spec.identityProviders[*].htpasswd.fileData.name
      to: Secret
      namespace: openshift-config
    - at: spec.storageConfig.metricObjectStorage.name
      to: Secret
      namespace: open-cluster-management-observability
      needs: { key: ^.key }
