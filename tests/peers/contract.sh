#!/bin/bash
# Holds a daemon of its own to openapi.yaml: a client generated from that runs a job, and then
# Schemathesis tries every route.
#
#     pip install schemathesis openapi-python-client prometheus-client
#     make && tests/peers/contract.sh [FLAGS FOR st run]
set -euo pipefail
here=$(realpath "$(dirname "$0")")
build=$(realpath "${BUILD:-build}")
scratch=$(mktemp -d)
cd "$scratch"
# Made-up URLs must lead nowhere, and made-up jobs into no real queue.
unset STELE_ALLOW_HOSTS STELE_DATABASE STELE_STORE

key=$("$build/stele" keys create --data data 2>/dev/null)
"$build/stele" serve --data data --listen 127.0.0.1:0 --drain 0 >out 2>log &
daemon=$!
trap 'kill $daemon; wait; rm -r "$scratch"' EXIT
until url=$(grep -o 'http://.*' out); do kill -0 $daemon && sleep 0.1; done

openapi-python-client generate --url "$url/openapi.yaml" --meta none --output-path stele_client
PYTHONPATH=$scratch${PYTHONPATH:+:$PYTHONPATH} python "$here/client.py" "$url" "$key" "$build/sample"

# No schema can say that a string must be a picture or name an upload, so 422 is a right answer.
cat >schemathesis.toml <<'TOML'
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "3xx", "404", "409", "422", "429"]
TOML
st run "$url/openapi.yaml" --header "Authorization: Bearer $key" "$@"
