#!/bin/bash
# embed.sh NAME=FILE...: prints the C that defines api/web.h's table.
set -euo pipefail

declare -A media_types=(
    [css]='text/css; charset=utf-8'
    [html]='text/html; charset=utf-8'
    [js]='text/javascript; charset=utf-8'
    [png]='image/png'
    [svg]='image/svg+xml'
    [txt]='text/plain; charset=utf-8'
)

echo '#include "api/web.h"'
rows=()
for pair; do
    name=${pair%%=*} symbol=web_${#rows[@]}
    printf 'static const unsigned char %s[] = {\n#embed "%s"\n};\n' "$symbol" "$(realpath "${pair#*=}")"
    rows+=("{\"$name\", \"${media_types[${name##*.}]}\", $symbol, sizeof $symbol},")
done
printf '%s\n' 'const stele_web_file stele_web_files[] = {' "${rows[@]}" '{0}};'
