#!/bin/sh
# --check=assertions: false directives, and values that differ between ranks.
# shellcheck source=tests/tools/prelude
. "$(dirname "$0")/prelude"

cat >rank.c <<'END'
#include <stdlib.h>
int rank_if(int wanted) { return wanted ? atoi(getenv("PMI_RANK")) : 0; }
END
"$hpfc" -O0 -w --check=assertions assertions.f90 rank.c -o program
agrees assertions.f90 rank.c

place() {
    at assertions.f90 "$1"
}

stops "1 3" 1 "$(place recurrence): check failed: INDEPENDENT is false" \
    "iteration i = 7 writes a(7) at assertions.f90:25, and iteration i = 8 reads it"
stops "1 3" 2 "$(place scatter): check failed: INDEPENDENT is false" \
    "iteration i = 3 writes b(10)" "iteration i = 9 writes it"
stops "1 3" 3 "$(place scalar): check failed" "iteration i = 1 writes t" "iteration i = 2 reads it"
stops "2 3" 4 "$(place stale): check failed: stale shadow" "since it was copied at assertions.f90:43"
stops 3 5 "$(place far): check failed: LOCAL at assertions.f90:46 is false" \
    "b(6) lies on rank 1, but the statement runs with a(4) on rank 0"
stops 3 6 "$(place elsewhere): check failed: RESIDENT at" "c(2) lies on rank 1"
stops 3 7 "$(place differs): check failed: replicated values differ" \
    "the result of 'rank_if' is 0 on rank 0 and 1 on rank 1"
# One rank holds everything, and agrees with itself.
for fault in 4 5 6 7; do
    prints "$(PMI_RANK=0 ./serial $fault)" mpiexec -n 1 ./program $fault
done

sed -i '/a(i-back)/s/back/6/' assertions.f90
"$hpfc" -O0 -w --check=assertions assertions.f90 rank.c -o program
stops "1 3" 1 "$(place forall): check failed" "iteration i = 1 reads b(2)" "i = 2 writes it"
