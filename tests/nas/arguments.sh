#!/bin/sh
# SP and BT time a short run without verifying it, and refuse bad arguments with status 2.
set -eu
bin=$(dirname "$1")

refuse() {
    status=0
    message=$("$@" 2>&1) || status=$?
    echo "$*: status $status"
    test "$status" -eq 2
    echo "$message" | grep -q 'CLASS \[STEPS\]'
}

for program in "$bin/nas-sp-serial" "$bin/nas-bt-serial" "$bin/nas-sp" "$bin/nas-bt"; do
    output=$("$program" S 3)
    echo "$output" | grep 'Steps = 3$'
    echo "$output" | grep 'Time in seconds = '
    if echo "$output" | grep Verification; then exit 1; fi

    refuse "$program"
    refuse "$program" X
    refuse "$program" SW
    refuse "$program" S 0
    refuse "$program" S many
    refuse "$program" S 3 4
done
