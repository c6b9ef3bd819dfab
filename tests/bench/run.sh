#!/usr/bin/env bash
# run.sh PROGRAM DEVICE: a table of PROGRAM's time for an evaluation with its L-BFGS step.
#
#   CASES      a folder of cases, each with image, mask and exemplar-N as .png or .ppm;
#              without it, one seeded picture
#   PEER       a command that takes a case's folder and prints "seconds": N, timed beside each
#   METHOD     mesa-paper (the default) or mesa
#   PRECISION  auto (the default) or fp32
set -euo pipefail
shopt -s nullglob
step=("$1" "$2" "${PRECISION:-auto}" "${METHOD:-mesa-paper}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

as_netpbm() {
    [ -e "$1/image.ppm" ] && echo "$1" && return
    rm -f "$scratch"/*.ppm
    for png in "$1"/{image,mask,exemplar-*}.png; do
        vips copy "$png" "$scratch/$(basename "$png" .png).ppm"
    done
    echo "$scratch"
}

peer_seconds() {
    [ -z "${PEER:-}" ] || bash -c "$PEER \"\$1\"" peer "$1" | sed -n 's/.*"seconds": *\([0-9.e+-]*\).*/\1/p'
}

measure() {
    local ours peer
    if [ -z "${CASES:-}" ]; then
        ours=$("${step[@]}")
        echo "seeded $ours"
        return
    fi
    for image in "$CASES"/*/image.png "$CASES"/*/image.ppm; do
        local folder=${image%/*}
        [ "$image" = "$folder/image.ppm" ] && [ -e "$folder/image.png" ] && continue
        ours=$("${step[@]}" "$(as_netpbm "$folder")")
        peer=$(peer_seconds "$folder")
        echo "$(basename "$folder" | tr ' ' _) $ours $peer"
    done
}

measure | awk -v title="${step[*]:1}" '
    function row(name, ours, setup, peer) {
        printf "%-26s %10.3f %10.0f", name, 1000 * ours, 1000 * setup
        if (peer) printf " %10.3f %6.1fx", 1000 * peer, peer / ours
        print ""
        fflush()
    }
    NR == 1 { printf "%-26s %10s %10s%s\n", title, "step ms", "set-up ms", $4 ? "    peer ms   ratio" : "" }
    { row($1, $2, $3, $4); ours += $2; setup += $3; peer += $4 }
    END {
        if (NR > 1) row("mean", ours / NR, setup / NR, peer / NR)
        if (!NR) { print "no case was timed" > "/dev/stderr"; exit 1 }
    }'
