#!/bin/sh
# What a program has written to a file survives an error that ends all ranks inside a statement.
set -eu
hpfc=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cat > fails.f90 <<'END'
program fails
  character(len=4) :: word = 'word'
  open (10, file='log.txt')
  write (10, '(a)') 'kept'
  write (10, *) number()
contains
  integer function number()
    read (word, *) number
  end function number
end program fails
END
"$hpfc" fails.f90 -o fails

for ranks in 1 3; do
    rm -f log.txt
    status=0
    mpiexec -n "$ranks" ./fails > output.txt 2> errors.txt || status=$?
    test "$status" = 2
    test "$(cat log.txt)" = kept
    test ! -s output.txt
    test "$(cat errors.txt)" = "At line 8 of file fails.f90
Fortran runtime error: Bad integer for item 1 in list input"
done
