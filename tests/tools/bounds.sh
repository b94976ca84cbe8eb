#!/bin/sh
# --check=bounds: each kind of reference, on one rank and on several.
# shellcheck source=tests/tools/prelude
. "$(dirname "$0")/prelude"

"$hpfc" -O0 -w --check=bounds bounds.f90 -o program
agrees bounds.f90

fails() {
    number=$1 mark=$2
    shift 2
    stops "1 3" "$number" "$(at bounds.f90 "$mark"): check failed: " "$@"
}

fails 1 stencil "subscript 1 of 'b' is 13, outside its bounds 1:12, in b(i + 1, j)"
fails 2 downwards "subscript 2 of 'b' is 0, outside its bounds 1:8"
fails 3 replicated "subscript 1 of 'small' is 6, outside its bounds 1:5"
fails 4 indirect "subscript 1 of 'w' is 99, outside its bounds 1:12"
fails 5 unallocated "'late' is not allocated"
fails 6 inlined "subscript 1 of 'line' is -1, outside its bounds 0:11" \
    "in 'shift', called at bounds.f90:40"
fails 7 conditional "subscript 1 of 'w' is 13"
fails 8 periodic "subscript 1 of 'w' is 13"
fails 9 section "subscript 1 of 'w' is 13"
fails 10 pointer "'far' is not associated"
fails 11 component "subscript 1 of 'boxes%cells' is 4, outside its bounds 1:3"
fails 12 substring "the substring 2:9 of 'text' is outside its bounds 1:8"
fails 13 output "subscript 1 of 'small' is 6"
holds output "so far so good"
fails 14 table "subscript 1 of 'w' is 0"

refuses "'bound' is no valid value of '--check='" --check=bound bounds.f90

# Checks leave the kernels of SP as they are: the same groups, as fused and as vectorised.
sources=$(sed "s|^|$root/nas-sp-bt/|" "$root/nas-sp-bt/sp.sources")
for check in -w --check; do
    # shellcheck disable=SC2086
    "$hpfc" "$check" -S -o /dev/null --dump=cp $sources | grep -E 'group|kernel|CHECK' >"plan$check"
done
holds plan-w "vectors along"
cmp plan-w plan--check || fail "checks change the kernels of SP"
