#!/bin/sh
# A test of sizes at run time makes scratch in COMMON private, and a safe path serves other sizes.
# shellcheck source=tests/tools/prelude
. "$(dirname "$0")/../tools/prelude"

"$hpfc" -O0 -Werror --auto --list scratch.f -o program
holds program.lst "mapping: (MULTI, MULTI)" "mapping: private" "pipelined"
gfortran -w -std=legacy scratch.f -o serial
for sizes in "40 40 40" "30 20 25" "20 30 25" "20 30 40"; do
    # shellcheck disable=SC2086
    prints "$(./serial $sizes)" mpiexec -n 3 ./program $sizes
done

# Values that a fast path did not keep are never used.
if mpiexec -n 3 ./program 40 40 20 2>report; then
    fail "a safe path follows a fast one"
fi
holds report "values of 'work'" "-fno-guard-scratch"

"$hpfc" --suggest scratch.f | patch -s
holds scratch.inc "DISTRIBUTE u(MULTI,MULTI)"
"$hpfc" -O0 -w -fno-guard-scratch scratch.f -o program
prints "$(./serial 40 40 20)" mpiexec -n 3 ./program 40 40 20
