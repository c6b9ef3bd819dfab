# Needs a Secret named stele, and KEDA: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: stele
resources: [namespace.yaml, front.yaml, workers.yaml, scaling.yaml]
patches:
  - path: daemon.yaml
    target: {kind: Deployment}
images:
  - {name: stele, newName: registry.example.org/stele, newTag: 0.3.0}
  - {name: stele-cuda, newName: registry.example.org/stele-cuda, newTag: 0.3.0}
