- id: config-map-not-found
  summary: A pod names a ConfigMap, or a key of one, that is not there.
  why: The server does not look for it. The kubelet does, and never starts the container.
  effect: the pod never starts, or lacks the file
  help: correct the name or the key, or mark the reference `optional`
  source: https://kubernetes.io/docs/concepts/configuration/configmap/#configmaps-and-pods
  kinds: &pods
    - Pod
    - ReplicationController
    - Deployment.apps
    - StatefulSet.apps
    - DaemonSet.apps
    - ReplicaSet.apps
    - Job.batch
    - CronJob.batch
    - Rollout.argoproj.io
    - DeploymentConfig.apps.openshift.io
  refers:
    at:
      - $containers.env[*].valueFrom.configMapKeyRef.name
      - $containers.envFrom[*].configMapRef.name
      - $pod.spec.volumes[*].configMap.name
      - $pod.spec.volumes[*].projected.sources[*].configMap.name
    to: [ConfigMap, Secret]
    needs: &keys { key: [^.key, "^.items[*].key", $subPaths] }
    optional: &optional { ^.optional: true }
    always: [kube-root-ca.crt, openshift-service-ca.crt, istio-ca-root-cert]
- id: secret-not-found
  summary: A pod names a Secret, or a key of one, that is not there.
  why: The server does not look for it. The kubelet does, and never starts the container.
  effect: the pod never starts, or lacks the file
  help: correct the name or the key, or mark the reference `optional`
  source: https://kubernetes.io/docs/concepts/configuration/secret/#using-a-secret
  kinds: *pods
  refers:
    - at:
        - $containers.env[*].valueFrom.secretKeyRef.name
        - $containers.envFrom[*].secretRef.name
        - $pod.spec.volumes[*].secret.secretName
        - $pod.spec.volumes[*].projected.sources[*].secret.name
      to: [Secret, ConfigMap]
      needs: *keys
      optional: *optional
    # The kubelet pulls without one that is missing.
    - at: $pod.spec.imagePullSecrets[*].name
      to: Secret
      optional: { self: "*" }
- id: claim-not-found
  summary: A pod mounts a PersistentVolumeClaim that is not there.
  why: The scheduler waits for the claim, so the pod stays pending.
  effect: the pod stays pending
  help: correct `claimName`
  source: https://kubernetes.io/docs/concepts/storage/persistent-volumes/#claims-as-volumes
  kinds: *pods
  refers:
    at: $pod.spec.volumes[*].persistentVolumeClaim.claimName
    to: PersistentVolumeClaim
- id: volume-not-found
  summary: A claim names a PersistentVolume that is not there, or that lacks its class or an access mode.
  why: A claim is bound to the volume that it names only when the volume has all that it asks for.
  effect: the claim stays pending
  help: give the claim and the volume the same class and access modes
  source: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/volume/persistentvolume/pv_controller.go
  # A claim that is bound stays so when its volume is edited.
  severity: warning
  kinds: [PersistentVolumeClaim]
  refers:
    at: spec.volumeName
    to: PersistentVolume
    needs: { class: ^.storageClassName, access mode: "^.accessModes[*]" }
- id: account-not-found
  summary: A pod runs as a ServiceAccount that is not there.
  why: The workload is stored, and the server then refuses each of its pods.
  effect: no pod can be created
  help: correct `serviceAccountName`
  source: https://kubernetes.io/docs/reference/access-authn-authz/service-accounts-admin/#serviceaccount-admission-controller
  kinds: *pods
  refers:
    at: [$pod.spec.serviceAccountName, $pod.spec.serviceAccount]
    to: ServiceAccount
    always: [default, builder, deployer, pipeline]
- id: class-not-found
  summary: An object names a storage, ingress, gateway, priority or runtime class that is not there.
  why: No controller takes the object up, or its pods are refused.
  help: correct the name of the class
  source: https://kubernetes.io/docs/concepts/storage/persistent-volumes/#class-1
  kinds:
    - Pod
    - Deployment.apps
    - StatefulSet.apps
    - DaemonSet.apps
    - Job.batch
    - CronJob.batch
    - PersistentVolumeClaim
    - Ingress.networking.k8s.io
    - Gateway.gateway.networking.k8s.io
  refers:
    - { at: $pod.spec.priorityClassName, to: PriorityClass.scheduling.k8s.io, always: [system-*] }
    - { at: $pod.spec.runtimeClassName, to: RuntimeClass.node.k8s.io }
    - { at: spec.ingressClassName, to: IngressClass.networking.k8s.io }
    - { at: spec.gatewayClassName, to: GatewayClass.gateway.networking.k8s.io }
    # A claim that is bound by hand needs no class of that name.
    - at: [spec.storageClassName, "spec.volumeClaimTemplates[*].spec.storageClassName"]
      to: StorageClass.storage.k8s.io
      optional: { ^.volumeName: "*", ^.selector: "*" }
- id: role-not-found
  summary: A binding names a role that is not there.
  why: A binding may be stored before its role is. Until the role appears, it grants nothing.
  effect: the binding grants nothing
  help: correct `roleRef`; the binding must be deleted for that to change
  source: https://kubernetes.io/docs/reference/access-authn-authz/rbac/#rolebinding-and-clusterrolebinding
  kinds: &bindings [RoleBinding.rbac.authorization.k8s.io, ClusterRoleBinding.rbac.authorization.k8s.io]
  refers:
    at: roleRef.name
    to: [ClusterRole.rbac.authorization.k8s.io, Role.rbac.authorization.k8s.io]
    kindAt: ^.kind
    always: [cluster-admin, admin, edit, view, "system:*", extension-apiserver-authentication-reader]
- id: subject-not-found
  summary: A binding names a ServiceAccount, or an OpenShift Group, that is not there.
  why: The server does not check that a subject exists. The grant goes to nobody, and the one that was meant is refused.
  effect: the one that was meant does not get the role
  help: correct the subject's name
  source: https://kubernetes.io/docs/reference/access-authn-authz/rbac/#referring-to-subjects
  kinds: *bindings
  refers:
    - at: subjects[*].name
      to: ServiceAccount
      kindAt: ^.kind
      namespaceAt: ^.namespace
      always: [default]
      # `binding-wrong-namespace` weighs that, with the binding's other subjects.
      without: [namespace]
    - { at: "subjects[*].name", to: Group.user.openshift.io, kindAt: ^.kind, always: ["system:*"] }
- id: scale-target-not-found
  summary: An autoscaler names a workload that is not there.
  why: The autoscaler is stored, reports the fault in its status, and scales nothing.
  effect: nothing is scaled
  help: correct the target's kind or name
  source: https://kubernetes.io/docs/concepts/workloads/autoscaling/horizontal-pod-autoscale/
  kinds: [HorizontalPodAutoscaler.autoscaling, VerticalPodAutoscaler.autoscaling.k8s.io, ScaledObject.keda.sh]
  refers:
    at: [spec.scaleTargetRef.name, spec.targetRef.name]
    to: [Deployment.apps, StatefulSet.apps, DaemonSet.apps, Rollout.argoproj.io]
    kindAt: ^.kind
    groupAt: ^.apiVersion
- id: backend-not-found
  summary: An Ingress, a route, a webhook or a Rollout names a Service, or a port of one, that is not there.
  why: A route names the Service's own `port`, not the container's. With no such Service or port, its requests fail.
  effect: requests for it get an error
  help: use the name of a Service, and one of its `ports`
  source: https://kubernetes.io/docs/concepts/services-networking/ingress/#ingress-rules
  kinds:
    - Ingress.networking.k8s.io
    - HTTPRoute.gateway.networking.k8s.io
    - GRPCRoute.gateway.networking.k8s.io
    - TLSRoute.gateway.networking.k8s.io
    - TCPRoute.gateway.networking.k8s.io
    - UDPRoute.gateway.networking.k8s.io
    - IngressRoute.traefik.io
    - IngressRouteTCP.traefik.io
    - IngressRouteUDP.traefik.io
    - IngressRoute.traefik.containo.us
    - IngressRouteTCP.traefik.containo.us
    - IngressRouteUDP.traefik.containo.us
    - VirtualService.networking.istio.io
    - Route.route.openshift.io
    - HTTPProxy.projectcontour.io
    - Rollout.argoproj.io
    - StatefulSet.apps
    - APIService.apiregistration.k8s.io
    - MutatingWebhookConfiguration.admissionregistration.k8s.io
    - ValidatingWebhookConfiguration.admissionregistration.k8s.io
  refers:
    - at: &backend ["spec.rules[*].http.paths[*].backend.service.name", spec.defaultBackend.service.name]
      to: Service
      needs: { port: &port [^.port.number, ^.port.name] }
      unless:
        # The AWS controller then takes the name for that of an action.
        ^.port.name: use-annotation
        spec.ingressClassName: &nginx ["*nginx*", "*internal*", "*external*", public, private]
        metadata.annotations["nginx.ingress.kubernetes.io/*"]: "*"
        metadata.annotations["kubernetes.io/ingress.class"]: *nginx
    # ingress-nginx also takes the number of a `targetPort`.
    - {
        at: *backend,
        match: { spec.ingressClassName: *nginx },
        to: Service,
        needs: &either { port or targetPort: *port },
      }
    - {
        at: *backend,
        match: { 'metadata.annotations["kubernetes.io/ingress.class"]': *nginx },
        to: Service,
        needs: *either,
      }
    - {
        at: *backend,
        match: { 'metadata.annotations["nginx.ingress.kubernetes.io/*"]': "*" },
        to: Service,
        needs: *either,
      }
    - at: ["spec.rules[*].backendRefs[*].name", "spec.routes[*].services[*].name"]
      to: Service
      kindAt: ^.kind
      groupAt: ^.group
      namespaceAt: ^.namespace
      needs: { port: ^.port }
    - at:
        - spec.http[*].route[*].destination.host
        - spec.tcp[*].route[*].destination.host
        - spec.tls[*].route[*].destination.host
      to: Service
      form: host
      needs: { port: ^.port.number }
    - { at: [spec.to.name, "spec.alternateBackends[*].name", "spec.strategy[*].*Service"], to: Service }
    - at: ["webhooks[*].clientConfig.service.name", spec.service.name]
      to: Service
      namespaceAt: ^.namespace
      needs: { port: ^.port }
    # Most StatefulSets do well without theirs, so this only shows that the Service is in use.
    - { at: spec.serviceName, to: Service, optional: { self: "*" } }
- id: tls-secret-not-found
  summary: An Ingress, a Gateway or a route names a certificate's Secret that is not there.
  why: The proxy then serves its default certificate, or refuses the listener, and clients see a TLS error.
  effect: clients get the wrong certificate, or none
  help: use the name of a Secret in this namespace
  source: https://kubernetes.io/docs/concepts/services-networking/ingress/#tls
  kinds:
    - Ingress.networking.k8s.io
    - Gateway.gateway.networking.k8s.io
    - IngressRoute.traefik.io
    - IngressRoute.traefik.containo.us
    - TLSStore.traefik.io
  refers:
    - at: ["spec.tls[*].secretName", spec.tls.secretName, spec.defaultCertificate.secretName]
      to: Secret
      # A proxy picks a certificate by its hosts, from whichever namespace it came.
      without: [namespace]
    - at: spec.listeners[*].tls.certificateRefs[*].name
      to: Secret
      kindAt: ^.kind
      namespaceAt: ^.namespace
- id: resource-reference-not-found
  summary: A custom resource names a Secret or a ConfigMap, or a key of one, that is not there.
  why: Operators spell such references as pods do. One that cannot read what it is pointed at stops, and says so only in a status or a log.
  effect: its operator cannot read it
  help: correct the name or the key
  source: https://github.com/kubernetes/community/blob/master/contributors/devel/sig-architecture/api-conventions.md#object-references
  kinds: "*"
  # These hold values and templates for other namespaces.
  unless:
    kind: [HelmRelease, Application, ApplicationSet, "*Policy", "*Template", ResourceSet, Composition, HelmChart, Test]
  refers:
    - at:
        - $spec.secretKeyRef.name
        - $spec.secretRef.name
        - $spec.*SecretRef.name
        - $spec.*Secret.name
        - $spec.secret.secretName
      to: Secret
      namespaceAt: ^.namespace
      needs: *keys
      optional: *optional
      without: [namespace]
    - at: [$spec.configMap*.name, $spec.*ConfigMap*.name]
      to: ConfigMap
      namespaceAt: ^.namespace
      needs: *keys
      optional: *optional
      without: [namespace]
    # A name beside a key is a Secret's, whatever the field is called.
    - at: $spec.name
      match: { ^.key: "*" }
      unless: { ^.type: "*", ^.value: "*", ^.operator: "*" }
      to: Secret
      kindAt: ^.kind
      namespaceAt: ^.namespace
      needs: *keys
      optional: *optional
      without: [namespace, name]
- id: values-reference-not-found
  summary: A HelmRelease's values name a Secret, a ConfigMap or a claim that is not there.
  why: Charts pass such values on to their pods, which then never start.
  effect: the chart's pods never start
  help: correct the name or the key
  source: https://kubernetes.io/docs/concepts/configuration/secret/#using-a-secret
  kinds: [HelmRelease.helm.toolkit.fluxcd.io]
  unless: { spec.kubeConfig: "*" }
  refers:
    - at:
        - $values.secretKeyRef.name
        - $values.secretRef.name
        - $values.secret.secretName
        - $values.existingSecret
        - $values.existingSecret.name
        - $values.existingSecretName
        - $values.envFromSecret
      to: Secret
      namespaceAt: &released [^.namespace, spec.targetNamespace]
      needs: *keys
      optional: *optional
    - at: [$values.configMapKeyRef.name, $values.configMapRef.name, $values.configMap.name, $values.existingConfigMap]
      to: ConfigMap
      namespaceAt: *released
      needs: *keys
      optional: *optional
    - at: [$values.existingClaim, $values.persistentVolumeClaim.claimName]
      to: PersistentVolumeClaim
      namespaceAt: spec.targetNamespace
    # As the common library of bjw-s, and the charts on it, spell a volume.
    - {
        at: &volume "spec.values.persistence[*].name",
        match: { ^.type: secret },
        to: [Secret, ConfigMap],
        namespaceAt: spec.targetNamespace,
      }
    - { at: *volume, match: { ^.type: configMap }, to: [ConfigMap, Secret], namespaceAt: spec.targetNamespace }
- id: address-not-found
  summary: A setting holds the DNS name of a Service, or a port of one, that is not there.
  why: A name such as `db.shop.svc` is only text to the server. After a move or a rename, the program cannot connect.
  effect: the program cannot connect
  help: correct the name, the namespace or the port
  source: https://kubernetes.io/docs/concepts/services-networking/dns-pod-service/#services
  kinds: "*"
  # What these hold may be for another cluster.
  unless: { kind: [Application, ApplicationSet], spec.kubeConfig: "*" }
  refers: { at: $addresses, to: Service, form: text }
