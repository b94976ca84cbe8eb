#!/bin/sh
# A failure on any rank ends all of them, with one message and with the earlier output complete.
# shellcheck source=tests/driver/prelude
. "$(dirname "$0")/prelude"

cat >fails.f90 <<'END'
program fails
  interface
    pure integer function fault(how, i)
      integer, intent(in) :: how, i
    end function
  end interface
  character(len=20) :: mode
  real, allocatable :: a(:, :), r(:)
  integer :: b(30), how, i, stats(2)
!HPF$ DISTRIBUTE a(*, BLOCK)
!HPF$ DISTRIBUTE b(BLOCK)
  call get_command_argument(1, mode)
  open (10, file='log')
  write (10, '(i0)') (i, i = 1, 1000)
  print '(a)', 'early'
  how = findloc(['crash', 'kill '], mode, 1)
  forall (i = 1:30) b(i) = fault(how, i)
  select case (mode)
  case ('distributed')
    allocate (a(10**8, 10**8))
  case ('replicated')
    allocate (r(10_8**16))
  case ('stat')
    allocate (a(10**8, 10**8), stat=stats(1))
    allocate (r(10_8**16), stat=stats(2))
    if (all(stats > 0) .and. .not. (allocated(a) .or. allocated(r))) error stop 'no room'
  case ('missing')
    open (11, file='absent', status='old')
  case ('full')
    open (11, file='/dev/full', form='unformatted')
    write (11) (b, i = 1, 10000)
  case ('limited')
    open (11, file='long', form='unformatted', access='stream')
    write (11, pos=10**9) (b, i = 1, 10000)
  case ('automatic')
    call use_automatic(10_8**15 + how)
  case ('full_at_end')
    open (11, file='/dev/full', form='unformatted')
    write (11) b
    stop
  case ('stop')
    do i = 1, 30
      if (b(i) > 15) stop 7
    end do
  end select
  if (allocated(a)) a = 1
  if (allocated(r)) r = 1
  if (sum(b) > 0) print *, 'late', sum(a), sum(r)
contains
  subroutine use_automatic(n)
    integer(8) :: n
    real :: work(n)
    read *, work
  end subroutine
end program
END
cat >fault.c <<'END'
#include <signal.h>
#include <unistd.h>

int fault_(const int *how, const int *i)
{
    if (*how > 0 && *i == 30) {
        usleep(200000);
        raise(*how == 1 ? SIGSEGV : SIGKILL);
    }
    return *i;
}
END
"$hpfc" -w -O0 fails.f90 fault.c -o fails

# ends MODE STATUS TEXT: an empty STATUS is any but 0, and an empty TEXT leaves it to mpiexec.
ends() {
    rm -f log
    status=0
    timeout 60 mpiexec -n 3 ./fails "$1" >output 2>errors || status=$?
    case $status in 0 | 124) fail "$1 exits with $status" ;; esac
    test "$status" -eq "${2:-$status}" || fail "$1 exits with $status"
    test -z "$3" || test "$(grep -c "$3" errors)" -eq 1 || fail "$1 says '$(cat errors)'"
    seq 1000 | cmp - log || fail "$1 loses output to a file"
    test "$(grep -e early -e late output)" = early || fail "$1 prints '$(cat output)'"
}

ends crash 139 'Program received signal SIGSEGV'
ends kill '' ''
ends distributed 2 'cannot allocate'
ends replicated 2 "Not enough memory to allocate 'r'"
ends stat 1 'ERROR STOP no room'
ends missing 2 "Cannot open file 'absent'"
ends full 2 'No space left on device'
ends full_at_end 2 'No space left on device'
ends automatic 2 'Error allocating'
(ulimit -f 1000000 && ends limited 2 'File too large')
ends stop 7 'STOP 7'

# No processor has both of these extensions.
if test "$(uname -m)" = x86_64; then
    echo 'real a(64); call random_number(a); print *, sum(a*a); end' >wide.f90
    "$hpfc" -march=skylake-avx512 -mxop wide.f90 -o wide
    status=0
    timeout 60 mpiexec -n 3 ./wide 2>errors || status=$?
    test "$status" -eq 2 || fail "a program for another processor exits with $status"
    test "$(grep -c 'which this one lacks' errors)" -eq 1 || fail "it says '$(cat errors)'"
fi
