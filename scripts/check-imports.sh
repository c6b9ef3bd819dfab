#!/bin/bash
# Fails if an import crosses a boundary the wrong way. docs/architecture.md gives the boundaries.
set -euo pipefail
cd "$(dirname "$0")/.."

# One to a line: FILE "OURS" or FILE <ANOTHER'S>.
imports=$(grep -rE '^\s*#\s*include' --include='*.[ch]' --include='*.cu' --include='*.cuh' \
    kernels engine api server sample tests | sed -E 's/:\s*#\s*include\s*/ /; s/([">])\s.*/\1/')
status=0

# complain RULE OFFENDERS
complain() {
    [[ $2 ]] || return 0
    printf '%s\n' "$1:" "$2" >&2
    status=1
}

# allow RULE FILES IMPORTS: those files may have no other imports. Both are regular expressions.
allow() {
    complain "$1" "$(grep -E "^($2)" <<<"$imports" | grep -vE " ($3)\$")"
}

# refuse RULE FILES IMPORTS
refuse() {
    complain "$1" "$(grep -E "^($2)[^ ]* ($3)" <<<"$imports")"
}

# The rules after these two would be blind to any other spelling.
ours='(kernels|engine|api|server|sample|tests)/'
allow 'Our headers are named from the root' '' "\"$ours(\\w+/)*\\w+\\.(h|cuh)\"|<\\w[^.]*(\\.h)?>"
refuse 'Our headers are named in quotes' '' "<$ours"

allow 'Imports run server -> api -> engine -> kernels' server/ '"(server|api|engine|kernels)/.*|<.*'
allow 'Imports run api -> engine -> kernels' api/ '"(api|engine|kernels)/.*|<.*'
allow 'Imports run engine -> kernels' engine/ '"(engine|kernels)/.*|<.*'
allow 'The kernels import nothing above them' kernels/ '"kernels/.*|<.*'
allow 'The sample needs only the engine' sample/ '"(sample|engine|kernels)/.*|<.*'
refuse 'Sockets and SQL belong to server/' 'api/|engine/|sample/' '<(microhttpd|curl/|uv\.h|sqlite3|libpq)'

# The numerical core has to build on a GPU host that has none of our packages.
core='kernels/|engine/(nn/|vgg/|mesa/|(error|random|watch)\.)'
libc='<(assert|dlfcn|float|libgen|limits|math|std\w+|string|sys/\w+|time|unistd)\.h>'
devices='<(omp|immintrin|dnnl\w*|cuda\w*|cublas\w*|cudnn)\.h>|<cstd\w+>'
allow 'The numerical core needs only itself, libc and its devices' "$core" "\"($core).*|$libc|$devices"

# Files at the top of engine/ and server/ are left out: some serve the folders, and some join them.
edges=$(sed -nE 's#^(\w+/\w+)/\S+ "(\w+/\w+)/.*#\1 \2#p' <<<"$imports" | sort -u)
complain 'No folders import each other in a ring' "$(tsort <<<"$edges" 2>&1 >/dev/null)"

exit "$status"
