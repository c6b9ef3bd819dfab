# The daemons that answer clients. They run no jobs, and need no weights.
apiVersion: apps/v1
kind: Deployment
metadata: {name: stele-front}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: stele, app.kubernetes.io/component: front}
  template:
    metadata:
      labels: {app.kubernetes.io/name: stele, app.kubernetes.io/component: front}
    spec:
      containers:
        - name: stele
          image: stele
          args: [serve, --role=serve]
          # Time for the Service to stop sending requests here.
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          resources:
            requests: {cpu: 500m, memory: 1Gi, ephemeral-storage: 20Gi}
            limits: {memory: 4Gi}
---
apiVersion: v1
kind: Service
metadata: {name: stele}
spec:
  selector: {app.kubernetes.io/name: stele, app.kubernetes.io/component: front}
  ports: [{name: http, port: 80, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: stele-front}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: stele, app.kubernetes.io/component: front}
