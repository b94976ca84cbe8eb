#!/bin/sh
# Sources within the limits compile, and those past them are refused with a located error.
# shellcheck source=tests/driver/prelude
. "$(dirname "$0")/prelude"

# lines COUNT FORMAT: the format with each of 1..COUNT for {1}, and the number before it for {0}.
lines() {
    python3 -c 'import sys
for i in range(int(sys.argv[1])):
    print(sys.argv[2].replace(r"\n", "\n").format(i, i + 1), end="")' "$@"
}

accepted() {
    cat >source.f90
    "$hpfc" -S source.f90 || fail "$1 is refused"
}

refused() {
    cat >source.f90
    refuses "$1" source.f90
    echo "$message" | grep -qE '^[a-z0-9.]+:[0-9]+:[0-9]+: error' || fail "'$1' has no place"
    test "${#message}" -lt 30000 || fail "'$1' comes with ${#message} characters"
    test ! -e a.out
}

echo "x = y$(lines 4000 '+y'); end" | accepted 'a long sum'
echo "print *, '$(lines 100000 'x')'; end" | accepted 'a long string'
echo "select case (i); case (0$(lines 20000 ',{1}')); end select; end" | accepted 'a long CASE list'
echo "if (i < 0) then $(lines 10000 '\nelse if (i == {1}) then; j = i'); end if; end" |
    accepted 'a long IF'
echo "character(1000) :: s(10000000) = 'a'; print *, s(1); end" | accepted 'a large table'

echo "x = y$(lines 50000 '+y'); end" | refused 'nested more than 5000 deep'
echo "x = $(lines 50000 '(')1$(lines 50000 ')'); end" | refused 'nested too deep'
echo "$(lines 50000 'x') = 1; end" | refused 'at most 255 characters'
lines 2000 'do\n' | refused 'constructs are nested more than 1000 deep'
lines 20000 'x = )\n' | refused 'further errors are not shown'
echo "$(lines 2000 'parameter (k{0} = k{1})\n') ; end" | refused 'depend on later ones more than'
echo "f0(x) = x $(lines 40 '\nf{1}(x) = f{0}(x) + f{0}(x + 1)'); y = f40(y); end" |
    refused 'expands to more than'
echo "type t0; real x; end type $(lines 40 '\ntype t{1}; type(t{0}) a, b; end type'); end" |
    refused 'more than 100000 parts'
echo "subroutine s $(lines 300 '\nentry e{1}'); end" | refused 'at most 200 entries'
echo 'real a(10**9, 10**9); end' | refused 'larger than any memory'
echo 'integer :: a(10**8) = [(i, i = 1, 10**8)]; end' | refused 'too large'
for depth in $(seq 30); do
    lines 2 "include '$((depth + 1)).inc'\n" >"$depth.inc"
done
: >31.inc
echo "include '1.inc'" | refused 'includes files more than'
echo "include 'source.f90'" | refused 'includes itself'
truncate -s 50G huge.inc
echo "include 'huge.inc'" | refused 'at most 64 MiB'
ln -s /dev/zero endless.f90
refuses 'at most 64 MiB' endless.f90
lines 2 '#include "source.F90"\n' >source.F90
refuses 'nested depth' source.F90
