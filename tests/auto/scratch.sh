#!/bin/sh
# A test of sizes at run time makes scratch in COMMON private, and a safe path serves other sizes.
# shellcheck source=tests/tools/prelude
. "$(dirname "$0")/../tools/prelude"

# agrees_on SIZES...: ./program prints what gfortran's does for each.
agrees_on() {
    gfortran -w -std=legacy scratch.f -o serial
    for sizes; do
        # shellcheck disable=SC2086
        prints "$(./serial $sizes)" mpiexec -n 3 ./program $sizes
    done
}

# The sizes change, so a safe path may read what a fast one left.
"$hpfc" -O0 -Werror --auto --list scratch.f -o program
holds program.lst "mapping: (MULTI, MULTI)" "pipelined"
agrees_on "40 40 40" "30 20 25" "20 30 25" "20 30 40" "40 40 20" "35 30 3"

# They are set once, so nothing is kept.
"$hpfc" --suggest scratch.f | patch -s
holds scratch.inc "DISTRIBUTE u(MULTI,MULTI)"
sed -i '/filled = later/d' scratch.f
"$hpfc" -O0 -Werror --list scratch.f -o program
holds program.lst "mapping: private" "pipelined"
agrees_on "40 40 0" "30 20 0" "20 30 0"
