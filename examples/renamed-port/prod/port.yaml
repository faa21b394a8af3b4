# The README's mistake: this renames the port that the base's Ingress asks for.
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - name: http-web
      port: 80
