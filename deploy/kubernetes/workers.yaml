# The daemons that run jobs, with a GPU each. scaling.yaml sets their number.
apiVersion: apps/v1
kind: Deployment
metadata: {name: stele-workers}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: stele, app.kubernetes.io/component: workers}
  template:
    metadata:
      labels: {app.kubernetes.io/name: stele, app.kubernetes.io/component: workers}
    spec:
      # Longer than --drain, so that a job that is still running goes back in the queue at once.
      terminationGracePeriodSeconds: 630
      tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
      initContainers:
        - name: weights
          image: stele-cuda
          args: [models, fetch]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: state, mountPath: /var/lib/stele}]
      containers:
        - name: stele
          image: stele-cuda
          args: [serve, --role=work, --drain=10m]
          resources:
            requests: {cpu: "4", memory: 16Gi, ephemeral-storage: 20Gi}
            limits: {memory: 16Gi, nvidia.com/gpu: 1}
