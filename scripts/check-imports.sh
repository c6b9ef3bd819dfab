#!/bin/bash
# Fails if an import runs against server -> api -> engine -> kernels.
set -euo pipefail
cd "$(dirname "$0")/.."

status=0

# refuse PATTERN FOLDER...
refuse() {
    if grep -rnE "^\s*#\s*include\s*[\"<]($1)" "${@:2}"; then status=1; fi
}

refuse '\.\./' kernels engine api server sample tests
refuse 'tests/|sample/' kernels engine api server
refuse 'server/|microhttpd|sqlite3|uv\.h|curl/' kernels engine api sample
refuse 'api/' kernels engine
refuse 'engine/' kernels
# The numerical core has to build on a GPU host that has none of these.
refuse 'glib|vips/|jansson|png\.h|openssl/|gsl/|tesseract/' kernels engine/nn engine/vgg engine/mesa

((status == 0)) || echo "These imports cross a boundary the wrong way." >&2
exit "$status"
