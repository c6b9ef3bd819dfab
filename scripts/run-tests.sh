#!/bin/bash
# run-tests.sh BUILD FOLDER/FILE...: runs those files of tests side by side, in that order.
set -euo pipefail

run_one() {
    local TIMEFORMAT='%1R s, %1U + %1S s of CPU' output status=0
    if [[ $2 == browser/* ]]; then
        output=$({ time STELE_PROGRAM=$1/stele node "tests/$2.test.mjs"; } 2>&1) || status=$?
    else
        output=$({ time CK_INCLUDE_TAGS=tests/$2.c "$1/${2%/*}-tests"; } 2>&1) || status=$?
    fi
    printf '%s: %s\n%s\n' "$2" "${output##*$'\n'}" "${output%$'\n'*}"
    return $((status != 0))
}
export -f run_one

# Spinning threads would take their neighbours' time.
export OMP_WAIT_POLICY=passive

# One more than the cores, since some mostly wait for their servers.
printf '%s\n' "${@:2}" | xargs -P $(($(nproc) + 1)) -n 1 bash -c 'run_one "$@"' run "$1"
