# Three mistakes, for the picture in docs/findings.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: app
          image: registry.example/web:1.4
          ports: [{ name: http, containerPort: 8080 }]
          readynessProbe:
            httpGet: { path: /ready, port: http }
          volumeMounts:
            - { name: setings, mountPath: /etc/web }
      volumes:
        - { name: settings, configMap: { name: web } }
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
spec:
  selector: { app: web }
  ports:
    - { port: 80, targetPort: web }
