! Nests that share data become one kernel, unless one reads the other's result at a distance.
! PROCS: 1 3
! FLAGS: -Werror=replicated
! DUMP cp: on a: 3 nests, 1 groups
! DUMP cp: on b: 2 nests, 2 groups
! FLAGS: -Werror=replicated -fno-fuse
! DUMP cp: on a: 3 nests, 3 groups
program fusion
  implicit none
  integer, parameter :: n = 19, m = 5
  real(8), dimension(n, m) :: a, b, c
  integer :: i, j
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: a, b, c
  forall (i = 1:n, j = 1:m) a(i, j) = mod(3 * i + j * j, 11)
  b = 2 * a + 1
  c = a * b
  print '(19f6.0)', c

  b(2:n, :) = b(2:n, :) + a(1:n - 1, :)
  c(2:n, :) = b(1:n - 1, :)
  print '(19f6.0)', c
end program
