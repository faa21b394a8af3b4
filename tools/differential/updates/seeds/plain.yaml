# Objects that leave most to their defaults, which is where an apply leaves something behind.
apiVersion: v1
kind: Service
metadata: { name: plain }
spec:
  selector: { app: web }
  ports: [{ port: 80 }]
---
apiVersion: v1
kind: Service
metadata: { name: twins }
spec:
  type: NodePort
  selector: { app: dns }
  ports: [{ name: tcp, port: 53 }, { name: udp, port: 53, protocol: UDP }]
---
apiVersion: v1
kind: Service
metadata: { name: local }
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  sessionAffinity: ClientIP
  selector: { app: web }
  ports: [{ name: web, port: 80 }, { name: tls, port: 443 }]
---
apiVersion: v1
kind: Service
metadata: { name: headless }
spec:
  clusterIP: None
  selector: { app: web }
---
apiVersion: v1
kind: Service
metadata: { name: bare }
spec:
  clusterIP: None
  ports: [{ port: 80 }]
---
apiVersion: v1
kind: Service
metadata: { name: dual }
spec:
  ipFamilyPolicy: PreferDualStack
  ipFamilies: [IPv4, IPv6]
  ports: [{ port: 80 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: plain }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web, tier: front } }
    spec:
      hostNetwork: true
      containers:
        - name: web
          image: web
          ports: [{ name: tcp, containerPort: 53 }, { name: udp, containerPort: 53, protocol: UDP }]
          readinessProbe: { httpGet: { port: 80 } }
      volumes: [{ name: scratch }]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: plain }
spec:
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec: { containers: [{ name: agent, image: "agent:1" }] }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: plain }
spec:
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec: { containers: [{ name: db, image: "db:1" }] }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 2Gi } } }
---
apiVersion: v1
kind: ReplicationController
metadata: { name: plain }
spec:
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "web:1" }] }
---
apiVersion: batch/v1
kind: Job
metadata: { name: plain }
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{ name: work, image: "work:1" }]
---
apiVersion: batch/v1
kind: Job
metadata: { name: suspended }
spec:
  suspend: true
  template:
    metadata: { labels: { app: work } }
    spec:
      restartPolicy: Never
      nodeSelector: { disk: ssd }
      containers: [{ name: work, image: "work:latest" }]
---
apiVersion: v1
kind: Pod
metadata: { name: plain }
spec:
  containers: [{ name: web, image: web, resources: { limits: { memory: 1Gi } } }]
---
apiVersion: v1
kind: Pod
metadata: { name: gated }
spec:
  schedulingGates: [{ name: example.com/wait }]
  nodeSelector: { disk: ssd }
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{ matchExpressions: [{ key: zone, operator: In, values: [a] }] }]
  containers: [{ name: web, image: "web:1" }]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: static }
spec: { storageClassName: "", accessModes: [ReadWriteOnce], resources: { requests: { storage: 2Gi } } }
---
apiVersion: v1
kind: Secret
metadata: { name: frozen }
immutable: true
data: { a: YQ== }
stringData: { b: b }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: frozen }
immutable: true
data: { a: a }
binaryData: { b: Yg== }
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: { name: plain.example.com }
spec: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: plain }
spec: { podSelector: {} }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: plain }
spec: { scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }, maxReplicas: 3 }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: slice }
spec:
  {
    driver: gpu.example.com,
    nodeName: a,
    pool: { name: a, generation: 1, resourceSliceCount: 1 },
    devices: [{ name: gpu }],
  }
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: { name: 192.0.2.7 }
spec: { parentRef: { group: example.com, resource: gates, namespace: shop, name: web } }
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: { name: started }
eventTime: "2024-05-01T10:00:00.000000Z"
action: Start
reason: Started
type: Normal
reportingController: example.com/starter
reportingInstance: starter
