#!/bin/sh
# Objects from gfortran and C: their calling convention, and what runs on rank 0 alone.
# shellcheck source=tests/driver/prelude
. "$(dirname "$0")/prelude"

cat >theirs.f90 <<'END'
subroutine once(text, n, tail)
  character(*) :: text
  integer :: n, tail(3), base
  common /shared/ base
  print '(a,i0)', text, base
  text(1:1) = 'X'
  n = n + 1
  tail = tail + 10
  base = base + 1
  call back(n)
end
subroutine shaped(a, absent)
  real :: a(0:, :)
  real, optional :: absent
  if (.not. present(absent)) a(0, :) = size(a, 1)
end
function label(n)
  character(5) :: label
  write (label, '(i5.5)') n
end
complex(8) function twice(z)
  complex(8) :: z
  twice = 2*z
end
function ramp(n)
  real :: ramp(n)
  ramp = [(i, i=1, n)]
end
subroutine grow(list)
  integer, allocatable :: list(:)
  list = [list, 9]
end
subroutine quit
  stop 3
end
block data
  integer :: base
  common /shared/ base
  data base /7/
end
END
cat >ours.c <<'END'
static int calls;
int count_calls(int step) { return calls += step; }
END
cat >main.f90 <<'END'
module log
  integer :: called_back = 0
end module
use log
interface
  subroutine shaped(a, absent)
    real :: a(0:, :)
    real, optional :: absent
  end
  function ramp(n)
    real :: ramp(n)
  end
  subroutine grow(list)
    integer, allocatable :: list(:)
  end
  integer function count_calls(step) bind(c)
    integer, value :: step
  end
end interface
character(4) :: text = 'abc '
character(5) :: label
complex(8) :: twice
integer :: n = 1, v(5) = 0, base, seen(6)
!HPF$ DISTRIBUTE seen(BLOCK)
integer, allocatable :: list(:)
real :: a(4, 2) = 0
common /shared/ base
call once(text, n, v(n + 1))
call shaped(a(::2, :))
list = [1, 2]
call grow(list)
n = n + count_calls(5)
! Every rank computes a part of this from its own copies.
seen = n + sum(v) + base + called_back + int(sum(a)) + ichar(text(1:1)) + sum(list)
print '(a,1x,a,6i4,2f4.1,3f4.1)', text, label(n), seen, twice((1d0, 2d0)), ramp(3)
if (command_argument_count() > 0) call quit
end
subroutine back(n)
  use log
  called_back = n
  print '(a,i0)', 'called back with ', n
end
END
gfortran -c theirs.f90
gfortran -J "$TMPDIR" main.f90 theirs.o ours.c -o serial
"$hpfc" -O1 -Wno-replicated main.f90 theirs.o ours.c 2>warnings
grep -q "main.f90:31:1: warning: 'grow' runs on every rank" warnings
test "$(grep -c warning: warnings)" -eq 1
expected=$(./serial)
prints "$expected" ./a.out
prints "$expected" mpiexec -n 3 ./a.out
status=0
actual=$(timeout 60 mpiexec -n 3 ./a.out stop 2>errors) || status=$?
test "$status $actual $(cat errors)" = "3 $expected STOP 3" || fail "STOP in foreign code: $status"

# A numerical library runs on every rank.
cat >blas.c <<'END'
#include <stdio.h>
void dscal_(const int *n, const double *factor, double *x, const int *step)
{
    for (int i = 0; i < *n; i++)
        x[i * *step] *= *factor;
    fputs("scaled\n", stderr);
}
END
printf "real(8) :: x(2) = 1\ncall dscal(2, 3d0, x, 1)\nprint '(2f4.1)', x\nend\n" >scale.f90
"$hpfc" -c blas.c
ar rcs libblas.a blas.o
"$hpfc" -O0 scale.f90 -L . -l blas
prints " 3.0 3.0" mpiexec -n 3 ./a.out 2>errors
test "$(grep -c scaled errors)" -eq 3

# The main program may be foreign.
printf "void greet_(int *);\nint main(void) { greet_(&(int){5}); return 0; }\n" >start.c
printf "subroutine greet(n)\nprint '(i0)', n\nend\n" >greet.f90
"$hpfc" -O0 start.c greet.f90
prints 5 mpiexec -n 2 ./a.out
