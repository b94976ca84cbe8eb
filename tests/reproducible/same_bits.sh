#!/bin/sh
# With --reproducible the output is the same on any number of ranks and threads.
source=$(realpath "$(dirname "$0")/arithmetic.f90")
# shellcheck source=tests/driver/prelude
. "$(dirname "$0")/../driver/prelude"

export OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive
"$hpfc" -O2 --reproducible -fopenmp -c "$source" -o arithmetic.o
"$hpfc" arithmetic.o -o arithmetic
timeout 60 ./arithmetic hashes >expected
for ranks in 2 3 4 7; do
    timeout 60 mpiexec -n $ranks ./arithmetic hashes >actual
    diff expected actual || fail "$ranks ranks differ"
done
for threads in 2 3; do
    OMP_NUM_THREADS=$threads HPF_GRAIN=3 timeout 60 mpiexec -n $((4 - threads)) ./arithmetic hashes >actual
    diff expected actual || fail "$threads threads differ"
done
