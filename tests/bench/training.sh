#!/bin/bash
# A training step of each network beside PyTorch's best, at the sizes that jobs train and then at the
# published ones. Fails if any is slower. Arguments go to tests/peers/training.py, such as
# `--device cuda`. PYTHON names an interpreter that has torch and safetensors.
set -euo pipefail
cd "$(dirname "$0")/../.."

make build/bench-training >&2
status=0
for size in small published; do
    "${PYTHON:-python3}" -B tests/peers/training.py time "$@" --size "$size" || status=1
done
exit "$status"
