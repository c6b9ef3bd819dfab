#!/bin/bash
# features.sh BUILD [CASE]: seconds for every feature, as a whole process and as a request to a warm
# service. CASE is a folder with image.png, mask.png, truth.png and transcription.txt; by default the
# sample. Small is its top left quarter, and tenfold is ten copies of it, damage and all. Needs vips.
set -euo pipefail
stele=$(realpath "$1/stele")
case=$(realpath "${2:-$1/sample}")
scratch=$(mktemp -d)
cd "$scratch"
"$stele" serve --listen 127.0.0.1:0 --data data >out 2>log &
trap 'kill $!; wait; rm -r "$scratch"' EXIT
until url=$(grep -o 'http://.*' out); do kill -0 $! && sleep 0.1; done

call() { curl --silent --show-error --fail --noproxy '*' "$@"; }

make_inputs() {
    mkdir small usual tenfold
    for name in image mask truth; do
        local file=$case/$name.png
        vips crop "$file" "small/$name.png" 0 0 $(($(vipsheader -f width "$file") / 2)) \
            $(($(vipsheader -f height "$file") / 2))
        cp "$file" usual
        vips replicate "$file" "tenfold/$name.png" 2 5
    done
    for size in small usual tenfold; do
        vips linear $size/mask.png $size/none.png 0 0 --uchar
        cp "$case/transcription.txt" $size
    done
}

# The faster of two runs, or with `once` the first.
seconds() {
    local TIMEFORMAT=%R runs=2
    if [[ $1 == once ]]; then runs=1 && shift; fi
    for ((; runs > 0; runs--)); do
        { time "$@" >/dev/null 2>errors; } 2>&1 || { cat errors >&2 && exit 1; }
    done | sort -n | awk 'NR == 1 { printf " %8.3f", $1 }'
}

# row TITLE KIND OUTPUT NAME=VALUE...: a value with a dot in it is a file of the size's.
row() {
    printf '%-26s' "$1"
    for size in small usual tenfold; do
        local flags=(${3:+--output "$3"}) fields=()
        for setting in image=image.png "${@:4}"; do
            local name=${setting%%=*} value=${setting#*=} file=
            [[ $value != *.* ]] || file=@ value=$size/$value
            flags+=("--$name=$value") fields+=(-F "$name=$file$value")
        done
        seconds "$stele" "$2" "${flags[@]}"
        seconds call "${fields[@]}" "$url/v1/$2"
    done
    echo
}

# served TITLE RUNS PATH: what only a service gives. JOB and HASH stand for the size's own.
served() {
    printf '%-26s' "$1"
    for size in small usual tenfold; do
        local path=${3/JOB/$(cat $size/job)}
        printf ' %8s' -
        seconds ${2:+"$2"} call "$url${path/HASH/$(sha256sum $size/image.png | cut -c-64)}"
    done
    echo
}

make_inputs
printf '%-26s %17s %17s %17s\n%-26s' '' small usual tenfold ''
printf ' %8s' command HTTP command HTTP command HTTP
printf '\n%-26s%s%s\n' start-up "$(seconds "$stele" --version)" "$(seconds call "$url/healthz")"
for format in png tiff jp2; do
    row "decode, and encode as $format" restore "out.$format" mask=none.png "format=$format"
done
row detect detect out.png
row align align out.json mask=mask.png transcription=transcription.txt
row "surface, no texture steps" restore out.png mask=mask.png method=surface iterations=0
row "strokes, no texture steps" restore out.png mask=mask.png iterations=0
row auto restore out.png mask=mask.png
row "auto, with a reading" restore out.png mask=mask.png transcription=transcription.txt
row "mesa, 10 steps" restore out.png mask=mask.png method=mesa iterations=10
row "seam and grain" evaluate '' mask=mask.png
row "picture and text metrics" evaluate '' mask=mask.png reference=truth.png

for size in small usual tenfold; do
    call -F image=@$size/image.png -F mask=@$size/mask.png -H 'Prefer: wait=600' --output /dev/null \
        --write-out '%header{location}' "$url/v1/jobs" >$size/job
done
served "first tile" once /iiif/HASH/0,0,256,256/max/0/default.jpg
served "next tile" once /iiif/HASH/64,64,256,256/max/0/default.jpg
for document in report report.html bag iiif/manifest.json; do
    served "$document" '' "JOB/$document"
done
