! Nests can share a scratch array without NEW, unless something else reads it.
! PROCS: 1 2 3
! FLAGS: -Werror=replicated
program shared_scratch
  implicit none
  integer, parameter :: n = 19
  integer :: u(n, n), line(n), kept(n), i, j
!HPF$ DISTRIBUTE u(BLOCK, BLOCK)
  forall (i = 1:n, j = 1:n) u(i, j) = mod(3 * i + j * j, 11)
  do j = 1, n
    line = u(:, j)**2
    u(2:n, j) = line(2:n) - line(1:n - 1)
  end do
  do i = 1, n
    line = 2 * u(i, :)
    u(i, 2:n) = line(2:n) + line(1:n - 1)
  end do
  ! this one is replicated, so its loops run one by one
  do j = 1, n
    kept = u(:, j) + 1
    u(2:n, j) = kept(2:n) - kept(1:n - 1)
  end do
  u(1, :) = kept
  print '(19i5)', u
end program
