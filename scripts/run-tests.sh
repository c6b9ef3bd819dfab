#!/bin/bash
# run-tests.sh PROGRAM FOLDER: runs each file of tests in FOLDER, as many at once as there are cores.
set -euo pipefail

# Spinning threads would take their neighbours' time.
export OMP_WAIT_POLICY=passive

# shellcheck disable=SC2016
sed -n 's/^TESTS(\(.*\))$/\1/p' "$2"/*.c | xargs -P "$(nproc)" -I '{}' bash -c '
    output=$(CK_RUN_CASE=$2 "$1" 2>&1)
    status=$?
    printf "%s (%s s)\n%s\n" "$2" "$SECONDS" "$output"
    exit $status' run "$1" '{}'
