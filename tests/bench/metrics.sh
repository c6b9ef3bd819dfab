#!/usr/bin/env bash
# metrics.sh PICTURE REFERENCE: seconds for SSIM and LPIPS, beside scikit-image's and the `lpips`
# package's. Each is the fastest of three runs, on decoded pictures and with the weights loaded.
# Stele skips what the two share, so for its worst case give pictures that differ everywhere.
#
#   STELE_MODELS  a folder with the heads, and VGG16, AlexNet or both
#   PYTHON        one that tests/peers/metrics.py runs in (default: python3)
set -euo pipefail
root=$(dirname "$0")/../..
make -s -C "$root" build/bench-metrics >&2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

peers=$("${PYTHON:-python3}" "$root/tests/peers/metrics.py" time "$1" "$2")
printf '%-12s %9s %9s %7s\n' metric stele peer ratio
while read -r metric peer; do
    rm -f "$scratch"/*
    case $metric in
    lpips_vgg) ln -s "$(realpath "$STELE_MODELS")"/{vgg16,lpips-vgg}.safetensors "$scratch" ;;
    lpips_alex) ln -s "$(realpath "$STELE_MODELS")"/{alexnet,lpips-alex}.safetensors "$scratch" ;;
    esac
    STELE_MODELS=$scratch "$root/build/bench-metrics" "$1" "$2" |
        awk -v metric="$metric" -v peer="$peer" \
            'index(metric, $1) == 1 {printf "%-12s %9.4f %9.4f %6.1fx\n", metric, $2, peer, peer / $2}'
done <<<"$peers"
