#!/bin/bash
# Fails if a relative link in a Markdown file names a file or a heading that does not exist.
set -euo pipefail
cd "$(dirname "$0")/.."

prose() { awk '/^ *```/ { code = !code } !code' "$1"; }

# As GitHub makes them from the headings.
anchors() { prose "$1" | sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p}'; }

status=0
for page in *.md docs/*.md; do
    while IFS='#' read -r path anchor; do
        target=$(dirname "$page")/${path:-${page##*/}}
        if [[ ! -e $target ]] || { [[ $anchor ]] && ! grep -qxF -- "$anchor" <(anchors "$target"); }; then
            echo "$page: broken link to $path${anchor:+#$anchor}" >&2
            status=1
        fi
    done < <(prose "$page" | grep -oP '\]\(\K[^):]+(?=\))')
done
exit "$status"
