#!/bin/bash
# warm.sh CASES [WORKERS]: `auto` on a warm service, from request to reply, one case at a time and
# then with every worker busy. CASES is a folder of cases, each with image.png, mask.png and
# exemplar-N.png. In the first pass a case's exemplars may be new to the worker; after it, none is.
set -euo pipefail
shopt -s nullglob
cases=("$1"/*/) workers=${2:-1}
scratch=$(mktemp -d)
"${BUILD:-build}/stele" serve --listen 127.0.0.1:0 --data "$scratch/data" --workers "$workers" \
    >"$scratch/out" 2>"$scratch/log" &
daemon=$!
trap 'kill $daemon; wait; rm -r "$scratch"' EXIT
until url=$(grep -o 'http://.*' "$scratch/out"); do kill -0 $daemon && sleep 0.1; done
until curl --silent --fail --noproxy '*' "$url/readyz" >/dev/null; do sleep 0.1; done

# restore AT_ONCE FOLDER...: prints the seconds that each took.
restore() {
    local words=() folder exemplar
    for folder in "${@:2}"; do
        words+=(--next --silent --show-error --fail --noproxy '*' --output /dev/null
            --write-out '%{time_total}\n' -F "image=@$folder/image.png" -F "mask=@$folder/mask.png")
        for exemplar in "$folder"/exemplar-*.png; do words+=(-F "exemplar=@$exemplar"); done
        words+=("$url/v1/restore")
    done
    curl --no-progress-meter --fail-early --parallel --parallel-immediate --parallel-max "$1" "${words[@]:1}"
}

summary() {
    sort -n | awk -v title="$1" '{ sum += each[NR] = 1000 * $1 }
        END { printf "%s: mean %.0f ms, from %.0f to %.0f\n", title, sum / NR, each[1], each[NR] }'
}

restore 1 "${cases[0]}" >/dev/null
restore 1 "${cases[@]}" | summary "First pass"
restore $((2 * workers)) "${cases[@]}" "${cases[@]}" >/dev/null
restore 1 "${cases[@]}" | summary "Again"
began=$EPOCHREALTIME
restore $((2 * workers)) "${cases[@]}" "${cases[@]}" "${cases[@]}" >/dev/null
awk -v count=$((3 * ${#cases[@]})) -v began="$began" -v now="$EPOCHREALTIME" -v workers="$workers" \
    'BEGIN { printf "%d at once: %.1f cases a second\n", workers, count / (now - began) }'
