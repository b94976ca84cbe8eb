#!/bin/sh
# Options, outputs that must not be overwritten, and failures that leave nothing behind.
# shellcheck source=tests/driver/prelude
. "$(dirname "$0")/prelude"

mkdir "a folder" headers
echo "integer, parameter :: base = 40" >headers/base.inc
cat >"a folder/my \$program.F90" <<'END'
program main
include 'base.inc'
#ifdef EXTRA
  print '(i0,a)', base + EXTRA, '/' // '/'
#else
  print '(i0,1x,i0)', base, kind(1.0)
#endif
end
END
source="a folder/my \$program.F90"
printf "print '(a)', 'hello'\nend\n" >hello.f90

"$hpfc" --version | grep -q '^hpfc [0-9]'
"$hpfc" --help | grep -q -- '-Werror=NAME'
"$hpfc" -I headers -DEXTRA=2 -O1 -Wall -Wextra -std=f2008 "$source"
prints "42//" ./a.out
"$hpfc" -Iheaders -DEXTRA=2 -U EXTRA -fdefault-real-8 -O0 "$source" -o "my program"
prints "40 8" mpiexec -n 2 "./my program"
"$hpfc" -E -DEXTRA=7 "$source" | grep -q 'base + 7'
cp hello.f90 free.f
"$hpfc" -ffree-form -fsyntax-only free.f
printf "      print *, %65s 1\n      end\n" "" >wide.f
"$hpfc" -ffixed-line-length-132 -fsyntax-only wide.f
refuses "wide.f:1:" -fsyntax-only wide.f

"$hpfc" -S hello.f90
grep -qF '/* hello.f90:1 */' hello.c
"$hpfc" -S -g hello.f90 -o traced --time 2>seconds
grep -q '^#line 1 "hello.f90"' traced.c
objdump --dwarf=decodedline traced | grep -q '^hello.f90  *1 '
grep -q '^C compiler .* s$' seconds
prints hello ./traced
"$hpfc" --dump=front -S hello.f90 -o /dev/null | grep -q hello

cat >serial.f90 <<'END'
integer a(9)
!HPF$ DISTRIBUTE a(BLOCK)
do i = 1, 9
  a(i) = i
end do
print *, a(9)
end
END
"$hpfc" -fno-partition -S serial.f90 2>&1 | grep -q 'warning: .*every rank'
refuses "serial.f90:3:1: error" -fno-partition -Werror=replicated -S serial.f90
refuses "serial.f90:3:1: error" -fno-partition -Werror -S serial.f90
prints "" sh -c "\"\$0\" -fno-partition -Wno-replicated -Werror -S serial.f90 2>&1" "$hpfc"
prints "" sh -c "\"\$0\" -fno-partition -w -S serial.f90 2>&1" "$hpfc"

printf "call missing(1)\nend\n" >undefined.f90
printf "subroutine part\nend\n" >part.f90
echo "int kept;" >part.c
ln -s hello.f90 link
before=$(find . -type f -exec cksum {} + | sort)
refuses "no input files"
refuses "unknown option '--frobnicate'" --frobnicate hello.f90
refuses "'-o' needs a value" hello.f90 -o
refuses "no valid value of '--dump='" --dump=nothing hello.f90
refuses "no valid value of '-O'" -O7x hello.f90
refuses "absent.f90" absent.f90
refuses "would overwrite a source" hello.f90 -o hello.f90
refuses "would overwrite a source" hello.f90 -o link
refuses "would overwrite a source" -c hello.f90 -o part.f90
refuses "would overwrite a source" -S part.f90
refuses "would overwrite a source" -Iheaders "$source" -o headers/base.inc
refuses "-o needs a single source" -c hello.f90 part.f90 -o both.o
refuses "undefined.f90:1:1: error: no source, object file or library defines 'missing'" undefined.f90
refuses "there is no main program" part.f90
refuses "no-such-compiler" --mpicc=no-such-compiler hello.f90
refuses "nowhere/program" hello.f90 -o nowhere/program
(ulimit -f 1 && refuses "File too large" -c "$source" -Iheaders)
(ulimit -f 1 && refuses "File too large" -S serial.f90)
# shellcheck disable=SC2016 # the child's own process
refuses "'sh' did not finish" --mpicc='sh -c "kill -KILL \$$"' hello.f90
if "$hpfc" --help 2>"$scratch/errors" >/dev/full; then fail "lost output is no failure"; fi
grep -q 'cannot write to standard output' "$scratch/errors"
test "$before" = "$(find . -type f -exec cksum {} + | sort)" || fail "a failure changed a file"
test -z "$(ls "$TMPDIR")" || fail "temporary files are left"
