! Loops that cannot be partitioned run on every rank, with a warning that gives the reason.
! A loop that only feeds I/O draws none.
! PROCS: 1 2 3
program replicated
  implicit none
  integer, parameter :: n = 12
  integer :: a(n), b(n), i, seen(0:2)
!HPF$ DISTRIBUTE (BLOCK) :: a, b
  forall (i = 1:n) a(i) = mod(5 * i, 13)
  seen = 1
! WARNING: runs on every rank: 'seen' is not distributed, and an element that one iteration sets
  do i = 1, n
    b(i) = seen(mod(a(i), 3))
    seen(mod(i, 3)) = a(n + 1 - i)
  end do
! WARNING: runs on every rank: the jump at line 18 leaves it early
  do i = 1, n
    if (a(i) == 1) exit
    a(i) = a(i) + b(i)
  end do
! WARNING: runs on every rank: one iteration may use an element of 'b' that another sets
  do i = 2, n
    b(i) = b(i) + b(i / 2)
  end do
  do i = 1, n
    print *, a(i), b(i)
  end do
end program
