#!/bin/bash
# gmic.sh CASES: `auto` as a whole process beside G'MIC's inpainting, case by case in turn. CASES is
# a folder of cases, each with image.png, mask.png and exemplar-N.png.
set -euo pipefail
shopt -s nullglob
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

seconds() {
    local TIMEFORMAT=%R
    { time "$@" >"$scratch/log" 2>&1; } 2>&1 || { cat "$scratch/log" >&2 && exit 1; }
}

for folder in "$1"/*/; do
    exemplars=("$folder"/exemplar-*.png)
    seconds "${BUILD:-build}/stele" restore "$folder/image.png" --mask "$folder/mask.png" \
        "${exemplars[@]/#/--exemplar=}" --output "$scratch/stele.png"
    seconds gmic "$folder/image.png" "$folder/mask.png" 'inpaint_matchpatch[0]' '[1],0,9,10,5' \
        'output[0]' "$scratch/gmic.png"
done | paste - - | awk '{ ours += $1; theirs += $2; if ($1 > most) most = $1 }
    END { printf "Stele %.2f s, at most %.2f; G\047MIC %.2f s; ratio %.2f\n",
          ours / NR, most, theirs / NR, theirs / ours }'
