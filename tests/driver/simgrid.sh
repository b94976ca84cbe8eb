#!/bin/sh
# A program built with SimGrid's smpicc runs on the simulated cluster, and gives gfortran's answer.
set -eu
hpfc=$1
root=$(cd "$(dirname "$0")/../.." && pwd)
source=$root/tests/sweep/multi.f90
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

gfortran "$source" -o serial
XDG_CACHE_HOME=$scratch "$hpfc" -O1 --mpicc=smpicc "$source" -o simulated
./serial >expected
timeout 60 smpirun -platform "$root/bench/cluster.xml" --log=root.threshold:warning -np 6 \
    ./simulated >actual
cmp expected actual
