#!/bin/bash
# Checks deploy/ with the real tools. Needs systemd-analyze, and on PATH conda-forge's docker-compose,
# kustomize, kubernetes-client, kubernetes-server and etcd. The API server listens on loopback.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill -KILL; rm -r "$work"' EXIT

docker-compose -f deploy/compose/compose.yaml config --quiet
docker-compose -f deploy/compose/compose.yaml -f deploy/compose/cuda.yaml config --quiet

sed "s|@BINDIR@|$PWD/build|" deploy/systemd/stele.service >"$work/stele.service"
systemd-analyze verify --man=no "$work/stele.service"
systemd-analyze security --offline=true --threshold=25 "$work/stele.service" | tail -n 1

openssl genrsa -out "$work/key" 2048 2>/dev/null
token=$(openssl rand -hex 16)
echo "$token,admin,1,system:masters" >"$work/tokens"
etcd --data-dir "$work/etcd" --listen-client-urls http://127.0.0.1:32379 \
    --advertise-client-urls http://127.0.0.1:32379 --listen-peer-urls http://127.0.0.1:32380 &>"$work/etcd.log" &
kube-apiserver --etcd-servers http://127.0.0.1:32379 --cert-dir "$work" --token-auth-file "$work/tokens" \
    --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port 32443 --endpoint-reconciler-type none \
    --service-account-issuer stele --service-account-key-file "$work/key" \
    --service-account-signing-key-file "$work/key" &>"$work/api.log" &
kubectl=(kubectl --server https://127.0.0.1:32443 --token "$token" --certificate-authority "$work/apiserver.crt")
for _ in {1..120}; do
    "${kubectl[@]}" get --raw /readyz &>/dev/null && break
    sleep 1
done

# KEDA's two objects are left out: only its own definitions could check them.
"${kubectl[@]}" apply -f deploy/kubernetes/namespace.yaml
kustomize build deploy/kubernetes | awk -v RS='---\n' -v ORS='---\n' '!/keda\.sh/' |
    "${kubectl[@]}" apply --dry-run=server --validate=strict --warnings-as-errors -f -
