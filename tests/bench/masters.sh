#!/bin/bash
# Times a 48-bit master with 1% masked against `vips copy`, at the usual size and at ten times the
# pixels with the same damage, and the refusal of a file that declares a billion pixels.
#   tests/bench/masters.sh PHOTOGRAPH [WIDTH HEIGHT]     Needs vips, GNU time and 10 GB in TMPDIR.
set -euo pipefail

photograph=$1 width=${2:-7200} height=${3:-5400}
stele=${STELE:-build/stele}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

measure() {
    local label=$1
    shift
    command time -f "$label: %e s, %U s user, %S s system, %M kB" "$@"
}

# The photograph, enlarged and given the grain that enlarging lacks.
make_master() {
    vips thumbnail "$photograph" "$folder/a.v" "$width" --height "$height" --size force
    vips colourspace "$folder/a.v" "$folder/b.v" rgb16
    vips gaussnoise "$folder/a.v" "$width" "$height" --sigma 400 --mean 0 --seed 1
    vips add "$folder/b.v" "$folder/a.v" "$folder/c.v"
    vips cast "$folder/c.v" "$folder/a.v" ushort
    vips copy "$folder/a.v" "$folder/usual.tif[profile=p3]" --interpretation rgb16
    rm "$folder"/?.v
}

# A chip and a scratch.
make_mask() {
    local w=$((width / 100)) h=$((height / 100))
    echo "<svg xmlns='http://www.w3.org/2000/svg' width='$2' height='$3'>
      <rect width='100%' height='100%'/>
      <ellipse cx='$((40 * w))' cy='$((45 * h))' rx='$((5 * w))' ry='$((4 * h))' fill='white'/>
      <path d='M$((15 * w)) $((80 * h))l$((70 * w)) -$((20 * h))v$((h * 55 / 100))l-$((70 * w)) $((20 * h))z'
        fill='white'/></svg>" >"$folder/mask.svg"
    vips extract_band "$folder/mask.svg[unlimited]" "$folder/$1.png" 0
}

compare() {
    sync
    measure "$1, vips copy" vips copy "$folder/$1.tif" "$folder/copy.tif"
    rm "$folder/copy.tif"
    measure "$1, stele" "$stele" restore "$folder/$1.tif" --mask "$folder/$1.png" -o "$folder/out.tif"
    rm "$folder/out.tif"
}

make_master
make_mask usual "$width" "$height"
compare usual

vips replicate "$folder/usual.tif" "$folder/tenfold.tif" 2 5
make_mask tenfold $((2 * width)) $((5 * height))
compare tenfold

vips black "$folder/billion.tif[tile,compression=ccittfax4,bitdepth=1,tile_width=2048,tile_height=2048]" 40000 25000
measure "a billion pixels, refused" "$stele" restore "$folder/billion.tif" --mask "$folder/usual.png" \
    -o "$folder/out.tif" || [ $? = 2 ]
