#!/bin/sh
# Separate compilation: make -j, module files, archives, and objects of another version.
# shellcheck source=tests/driver/prelude
. "$(dirname "$0")/prelude"

mkdir src modules
echo "integer, parameter :: n = 10" >src/size.inc
printf "module sizes\ninclude 'size.inc'\nend module\n" >src/sizes.f90
cat >src/grid.f90 <<'END'
module grid
  use sizes
  integer :: a(n)
!HPF$ DISTRIBUTE a(BLOCK)
contains
  subroutine fill
    forall (i = 1:n) a(i) = i*i
  end subroutine
end module
END
cat >src/total.f90 <<'END'
      integer function total(v,
     &                       n)
      integer v(n)
      total = sum(v)
      end
END
cat >src/main.f90 <<'END'
use grid
integer, external :: total
call fill
call report(total(a, n))
end
END
printf "subroutine report(k)\nprint '(a,i0)', 'library ', k\nend\n" >src/report.f90
printf "subroutine report(k)\nprint '(a,i0)', 'own ', k\nend\n" >src/own.f90
printf "subroutine unused\ncall defined_nowhere\nend\n" >src/unused.f90
printf "print *, 'another main program'\nend\n" >src/other.f90
tab=$(printf '\t')
cat >Makefile <<END
program: main.o grid.o libparts.a
$tab\$(FC) -o \$@ main.o grid.o -L. -lparts -lm
libparts.a: other.o total.o report.o unused.o
$tab\$(AR) rcs \$@ \$^
%.o: src/%.f90
$tab\$(FC) -O1 -w -J modules \$(FORM) -c \$<
total.o: FORM = -ffixed-form
grid.o: sizes.o
main.o: grid.o
END

make -s -j 4 FC="$hpfc"
prints "library 385" mpiexec -n 3 ./program
test -f modules/grid.mod
readelf -h main.o | grep -q 'REL (Relocatable file)'

# The objects hold all that the link needs.
mv src/own.f90 .
rm -r src
"$hpfc" -O1 -w own.f90 main.o grid.o sizes.o libparts.a -o overridden
prints "own 385" ./overridden

printf "use grid\nprint *, n\nend\n" >user.f90
refuses "user.f90:1:" -c user.f90
"$hpfc" -I modules -c user.f90
version=$("$hpfc" --version | cut -d ' ' -f 2)
older=$(echo "$version" | tr 0-9 9)
LC_ALL=C sed "s/^$version\$/$older/" main.o >old.o
refuses "'old.o' was made by hpfc $older, and this is hpfc $version: rebuild it" old.o grid.o
LC_ALL=C sed "s/^$version\$/$older/" modules/grid.mod >grid.mod
refuses "grid.mod' was made by hpfc $older" -c user.f90
head -c 100 modules/grid.mod >grid.mod
refuses "grid.mod' is damaged: rebuild it" -c user.f90
printf "module grid\nend module\n" >theirs.f90
rm grid.mod
gfortran -c theirs.f90
refuses "grid.mod' was made by another compiler" -c user.f90
