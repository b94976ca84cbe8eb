#!/bin/sh
# SP and BT reach NASA's class S norms, serially and on square, prime and other rank counts.
set -eu
bin=$(dirname "$1")

verify() {
    echo "$*"
    output=$(timeout 60 "$@" S) || { echo "$output"; exit 1; }
    echo "$output" | grep 'Verification = SUCCESSFUL'
}

for name in sp bt; do
    verify "$bin/nas-$name-serial"
    for ranks in 1 2 3 4 6 7 9 16; do
        verify mpiexec -n "$ranks" "$bin/nas-$name"
    done
done
