! A scratch line that is read at offsets is recomputed and takes no storage.
! PROCS: 1 2 5
! FLAGS: -Werror=replicated
! DUMP-NOT comm: scratch
! FLAGS: -Werror=replicated -fno-replicate
! DUMP comm: scratch of 1 fields: flux
program contraction
  implicit none
  integer, parameter :: n = 19, m = 5
  real(8) :: u(n, m), v(n, m), speed(n), flux(n)
  integer :: i, j
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: u, v
  forall (i = 1:n, j = 1:m) u(i, j) = mod(3 * i + j * j, 11)
  v = 0
  do j = 1, m
    do i = 1, n
      speed(i) = u(i, j) / 4
    end do
    do i = 1, n
      flux(i) = speed(i) * u(i, j)
    end do
    do i = 2, n - 1
      v(i, j) = flux(i + 1) - flux(i - 1)
    end do
  end do
  print '(19f7.2)', v
end program
