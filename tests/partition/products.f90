! Kernels with inner loops run in blocks of rows and vectors, and the rest point by point.
! PROCS: 1 2 4
! FLAGS: -Werror=replicated
! DUMP c: block_x_end
program products
  implicit none
  integer, parameter :: m = 77, n = 19, l = 6
  real(8) :: a(m, l), b(l, n), c(m, n), d(m, n, 3)
  integer :: i, j, k, p
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: a, b, c
!HPF$ DISTRIBUTE d(*, *, BLOCK)
  forall (i = 1:m, k = 1:l) a(i, k) = mod(i * k + i, 7)
  forall (k = 1:l, j = 1:n) b(k, j) = mod(j * k + 2 * j, 5)
  forall (i = 1:m, j = 1:n) c(i, j) = i - j
  d = 1
  do j = 2, n
    do k = 1, l
      do i = 3, m - 1
        c(i, j) = c(i, j) + a(i, k) * b(k, j) + i
      end do
    end do
  end do
  do p = 1, 3
    do j = 1, n - 4 * p
      do k = 1, l
        d(:, j, p) = d(:, j, p) + a(:, k) * b(k, j) * p
      end do
    end do
  end do
  print '(20f6.0)', c, d
end program
