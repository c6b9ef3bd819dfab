#!/bin/bash
# The service under load, with a key, while a job runs and many wait. Needs curl, wrk and weights.
#
#     make && tests/bench/service.sh
#     JOBS=2000 RUN=200 STREAMS=100 MEGABYTES=50 SECONDS_EACH=2 tests/bench/service.sh
#
# STELE_DATABASE and STELE_STORE choose other back ends, which must be empty.
set -euo pipefail
: "${BUILD:=build}" "${JOBS:=100000}" "${RUN:=10000}" "${STREAMS:=1000}" "${MEGABYTES:=1000}"
: "${SECONDS_EACH:=10}"
# 16 x 16 and black: as a mask it marks nothing, so the job is over at once.
png=iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAAAAAA6mKC9AAAADUlEQVR4nGNgGAXIAAABEAABoJMRpQAAAABJRU5ErkJggg==

scratch=$(mktemp -d)
export STELE_DATA=$scratch/data
key="Authorization: Bearer $("$BUILD/stele" keys create 2>/dev/null)"
"$BUILD/stele" serve --listen 127.0.0.1:0 --drain 0 >"$scratch/out" 2>"$scratch/log" &
daemon=$!
trap 'kill $daemon; wait; rm -r "$scratch"' EXIT
until url=$(grep -o 'http://.*' "$scratch/out"); do kill -0 $daemon && sleep 0.1; done

call() { curl --silent --show-error --no-progress-meter --fail --noproxy '*' -H "$key" "$@"; }
metric() { call "$url/metrics" | awk -v name="$1" '$1 == name { print $2 }'; }
await() { until (($(metric "$1") >= $2)); do sleep 0.2; done; }
megabytes() { awk -v name="$1:" '$1 == name { printf "%.1f", $2 / 1024 }' "/proc/$2/status"; }
load() {
    wrk --threads 1 --connections 16 --duration "$SECONDS_EACH" --latency -H "$key" "$@" |
        awk '/Requests\/sec/ { rate = $2 } $1 == "99%" { p99 = $2 } /Non-2xx|errors/ { bad = bad $0 }
             END { printf "%d a second, p99 %s%s\n", rate, p99, bad }'
}
until call "$url/readyz" >/dev/null 2>&1; do sleep 0.1; done

job=$url$(call -F "image=@$BUILD/sample/image.png" -F "mask=@$BUILD/sample/mask.png" \
    -F method=mesa-paper -F init=noise -F iterations=100000 -F tolerance=0 \
    --output /dev/null --write-out '%header{location}' "$url/v1/jobs")
await stele_workers_busy 1
call --parallel --parallel-max 16 --json "{\"image\": \"$png\", \"mask\": \"$png\"}" \
    "$url/v1/jobs?seed=[1-$JOBS]" >/dev/null
echo "Jobs waiting: $(metric 'stele_jobs{kind="restore",status="accepted"}')"

echo "Status requests: $(load "$job")"

cat >"$scratch/submit.lua" <<LUA
count = 0
function request()
    count = count + 1
    wrk.headers["Content-Type"] = "application/json"
    return wrk.format("POST", nil, nil,
        '{"image": "$png", "mask": "$png", "transcription": {"text": "' .. count .. '"}}')
end
LUA
echo "Submissions, each with a new file: $(load --script "$scratch/submit.lua" "$url/v1/jobs")"

truncate --size "${MEGABYTES}MB" "$scratch/large"
echo 5 >/proc/$daemon/clear_refs # Starts the peak afresh.
before=$(megabytes VmRSS $daemon)
call -F "image=@$scratch/large" -F "mask=@$BUILD/sample/mask.png" "$url/v1/jobs" >/dev/null
echo "A multipart upload of $MEGABYTES MB: from $before MB to a peak of $(megabytes VmHWM $daemon) MB"

# One curl holds at most 300 connections.
listeners=()
for ((first = 1; first <= STREAMS; first += 250)); do
    last=$((first + 249 < STREAMS ? first + 249 : STREAMS))
    call --parallel --parallel-immediate --parallel-max 250 --output "$scratch/stream-#1" \
        "$job/events?[$first-$last]" &
    listeners+=($!)
done
await stele_http_waiting "$STREAMS"
echo "Status requests beside $STREAMS streams: $(load "$job"); $(megabytes VmRSS $daemon) MB"
call -X POST "$job/cancel" >/dev/null
wait "${listeners[@]}"
echo "Streams that heard the end: $(grep -l '^id: dismissed' "$scratch"/stream-* | wc -l)"

for done in $((RUN / 10)) $((RUN / 10 + RUN)); do
    await 'stele_jobs{kind="restore",status="successful"}' "$done"
    worker=$(pgrep --parent $daemon --newest)
    echo "After $done jobs: daemon $(megabytes VmRSS $daemon) MB, worker $(megabytes VmRSS "$worker") MB"
done
