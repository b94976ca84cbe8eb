#!/bin/sh
# --check=consistency: arguments and COMMON blocks, at run time and, if certain, when compiling.
# shellcheck source=tests/tools/prelude
. "$(dirname "$0")/prelude"

"$hpfc" -O0 --check=consistency consistency.f -o program 2>warnings
agrees consistency.f

certain() {
    stops "1 3" "$@"
    shift
    grep -F '[-Wcheck]' warnings >known
    holds known "$@"
}

stops "1 3" 1 "consistency.f:18: check failed: the argument 'x' of 'fill' (consistency.f:34)" \
    "has the extent 9 on axis 1, but the actual 'a' (consistency.f:4) is distributed and has 10"
stops "1 3" 2 "has 24 elements, but the actual 'work' (consistency.f:4) has 20"
stops "1 3" 3 "has 12 elements" "has 11 from the element given on"
certain 4 "'list' of 'counts' (consistency.f:39) is INTEGER(4), but the actual 'work'" "is REAL(4)"
certain 5 "COMMON /field/ differs between 'retype' and 'consis'" \
    "'count' (consistency.f:44) is REAL(4), but 'n' (consistency.f:3) is INTEGER(4)"
certain 6 "'v' (consistency.f:50) is mapped (CYCLIC), but 'v' (consistency.f:4) is mapped (BLOCK)"
certain 7 "has the length 12" "has 8"
certain 8 "'y' of 'flat' (consistency.f:62) has rank 1" "has rank 2"
certain 9 "'z' of 'dealt' (consistency.f:73) is described as (CYCLIC)" \
    "the actual 'u' (consistency.f:9) is mapped (BLOCK)"
test "$(wc -l <known)" -eq 6 || fail "other warnings: $(cat known)"
