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
        # No worker may have a model that a job names, so jobs that wait for one count for only six
        # hours after the last such job came, started or ended.
        query: >-
          SELECT COALESCE(SUM(jobs), 0) FROM tallies
          WHERE status = 'running' OR status = 'accepted' AND (needs NOT LIKE '%model:%' OR needs IN (
            SELECT needs FROM tallies WHERE to_timestamp(latest / 1e6) > now() - INTERVAL '6 hours'))
        targetQueryValue: "20"
      authenticationRef: {name: stele}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: stele}
spec:
  secretTargetRef: [{parameter: connection, name: stele, key: STELE_DATABASE}]
