#!/bin/sh
# --list in its three formats, HPF_PROFILE and HPF_REPORT_COPIES.
# shellcheck source=tests/tools/prelude
. "$(dirname "$0")/prelude"

"$hpfc" -O0 -w --list listed.f90 -o listed
holds listed.lst "    12 PC    |   do j = 2, n - 1" \
    "^ communication: shift of 'a', caused by line 14: 1 below and 1 above on axis 2; 384 bytes" \
    "dependence: 'table' is written at line 34, and may be read at line 34 in a later iteration" \
    "put !HPF\$ INDEPENDENT before the loop" "(rung 4: replicated execution)" \
    "mapping: (BLOCK, BLOCK); shadow: (0, 1:1)"

copy="hpf copy: $(at listed.f90 copy)"
mpiexec -n 4 ./listed >plain 2>silence
test ! -s silence || fail "reports that nobody asked for: $(cat silence)"
HPF_REPORT_COPIES=1 ./listed >/dev/null 2>silence
test ! -s silence || fail "one rank communicates: $(cat silence)"
HPF_REPORT_COPIES=1 HPF_PROFILE=1 HPF_STATS=1 mpiexec -n 4 ./listed >profiled 2>profile
cmp plain profiled || fail "the reports change the output"
holds profile "hpf profile: 4 ranks" \
    "$copy: call of 'flatten', argument 'y' (array 'c'): 4608 bytes" \
    "$copy: return from 'flatten', argument 'y' (array 'c'): 4608 bytes"
test "$(grep -c 'hpf copy' profile)" -eq 2 || fail "copies are reported by several ranks"
grep -Eq "% +4 +[01] +3[89][0-9] +1  $(at listed.f90 stencil)\$" profile || fail "the stencil: $(cat profile)"
holds profile "hpf stats: messages=$(awk '/^ *[0-9.]+%/ { n += $5 } END { print n }' profile) "

"$hpfc" -w -S --list=json --list-ranks=6 --list-profile=profile listed.f90
python3 "$root/tests/tools/listing.py"

# Loops that hpfc rewrites are explained as they were written.
"$hpfc" -S --list flat.f90
holds flat.lst "    10 R     |     do j = 1, ny" "the innermost loop runs through them all" \
    "dependence: 'u' is written at line 15, and is"

# The option travels in an object file, and the listing is named after the program.
"$hpfc" -O0 -w -c --list=json listed.f90
"$hpfc" -S listed.o -o linked.c
holds linked.json '"status": "parallelized"'

refuses "'pdf' is no valid value" --list=pdf listed.f90
refuses "'0' is no valid value" --list=html --list-ranks=0 listed.f90
refuses "holds no profile" --list-profile=plain listed.f90
refuses "error" -Werror=replicated --list listed.f90 -o refused
test ! -e refused.lst || fail "a failure leaves a listing"
