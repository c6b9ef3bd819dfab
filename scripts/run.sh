#!/bin/bash
# Serves in the foreground, and once the service is ready prints a request for the sample.
set -euo pipefail

build=$(realpath "$1")
address=${STELE_LISTEN:-127.0.0.1:8080}

# A file as curl's -F takes it, quoted for the shell.
part() {
    local path=$build/sample/$2
    [[ $path != *[,\;]* ]] || path=\"$path\"
    printf ' -F %q' "$1=@$path"
}

print_request() {
    printf '\nStele is ready. Open http://%s/ in a browser.\n' "$address"
    printf 'Or, in another terminal, restore the sample with:\n\n'
    printf 'curl --fail-with-body%s' "${http_proxy:+ --noproxy '*'}"
    part image image.png
    part mask mask.png
    part transcription transcription.txt
    part exemplar exemplar-1.png
    part exemplar exemplar-2.png
    printf ' -o restored.png %q\n\n' "http://$address/v1/restore"
    printf 'The undamaged stone is %s. Ctrl-C stops the service.\n\n' "$build/sample/truth.png"
}

# $$ is the service by then. If it could not listen, it ends and has said why.
announce() {
    while sleep 0.5 && kill -0 $$ 2>/dev/null; do
        if curl --silent --fail --noproxy '*' --max-time 5 "http://$address/readyz" >/dev/null; then
            print_request
            return
        fi
    done
}

(announce &)
exec "$build/stele" serve
