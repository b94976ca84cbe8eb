#!/bin/sh
# The test runner passes a true expectation of each kind, and fails a false one.
set -eu
hpfc=$1
runner=$(dirname "$0")/../run
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# expect VERDICT STATEMENT COMMENT...: a program of one statement, with the comments above it.
expect() {
    verdict=$1 statement=$2
    shift 2
    printf '%s\n' 'program case' 'implicit none' '! PROCS: 1' "$@" "$statement" end \
        >"$scratch/case.f90"
    "$runner" "$hpfc" "$scratch/case.f90" >"$scratch/log" || true
    grep -q "^$verdict " "$scratch/log" && return
    echo "expected $verdict for:"
    cat "$scratch/case.f90" "$scratch/log"
    exit 1
}

number="print '(f6.4)', 1.5"
expect ok "$number"
expect ok "$number" '! OUTPUT: 1.5000'
expect FAIL "$number" '! OUTPUT: 1.5001'
expect FAIL "$number" '! OUTPUT: 1.5000' '! OUTPUT: 1.5000'
expect ok "$number" '! OUTPUT: 1.5001' '! TOLERANCE: 1e-3'
expect FAIL "$number" '! OUTPUT: 1.5100' '! TOLERANCE: 1e-3'
expect FAIL "$number" '! ERROR: anything'
expect FAIL "$number" '! WARNING: anything'
expect FAIL "$number" '! FLAGS:' '! FLAGS: --no-such-option'
expect ok 'stop 3' '! EXIT: 3' '! STDERR 1: STOP 3'
expect FAIL 'stop 3'
expect FAIL 'stop 3' '! EXIT: 3' '! STDERR 1: STOP 4'
expect FAIL 'stop 3' '! EXIT: 3' '! STDERR 2: STOP 3'
expect ok 'undeclared = 1' '! ERROR: undeclared'
expect FAIL 'undeclared = 1' '! ERROR: something else'
expect FAIL 'undeclared = 1' '! ERROR: undeclared' 'continue'
