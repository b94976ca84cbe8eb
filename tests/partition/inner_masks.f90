! Conditions in an inner loop have a path for full masks, and cheap ones on data have no branch.
! PROCS: 1 3
! FLAGS: -Werror=replicated
! DUMP-NOT cp: scalar
program inner_masks
  implicit none
  integer, parameter :: n = 103
  integer(8) :: x(n), near(n), far(n), d, s, t, total
!HPF$ DISTRIBUTE (BLOCK) :: x, near, far
  integer :: p, q

  forall (p = 1:n) x(p) = mod(37*p, 101)
  total = 0
  do p = 1, n
    s = 0
    t = 0
    do q = 1, n
      if (q == p) cycle
      d = x(q) - x(p)
      s = s + 1000/(q - p)
      if (d > 9) t = t + d
    end do
    near(p) = s
    far(p) = t
    if (t > s) total = total + t
  end do
  print *, near(::9), far(::9), total
end program
