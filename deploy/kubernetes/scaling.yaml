# One worker for each twenty jobs that wait or run, and none for an empty queue.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: stele-workers}
spec:
  scaleTargetRef: {name: stele-workers}
  minReplicaCount: 0
  maxReplicaCount: 8
  pollingInterval: 5
  cooldownPeriod: 600
  triggers:
    - type: postgresql
      metadata:
        query: SELECT COALESCE(SUM(jobs), 0) FROM tallies WHERE status IN ('accepted', 'running')
        targetQueryValue: "20"
      authenticationRef: {name: stele}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: stele}
spec:
  secretTargetRef: [{parameter: connection, name: stele, key: STELE_DATABASE}]
