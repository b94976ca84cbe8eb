! Strided, triangular and diagonal loops, and reads that move at another pace than the loop.
! PROCS: 1 3 4
! FLAGS: -Werror=replicated
! DUMP-NOT cp: scalar
program strides
  implicit none
  integer, parameter :: m = 26, n = 2 * m + 1
  real(8) :: fine(-2:n, 0:n), coarse(0:m + 1, 0:m + 1)
  integer :: big(0:n, 0:n), small(0:m + 1, 0:m + 1), i, j
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: fine, coarse, big, small
  forall (i = -2:n, j = 0:n) fine(i, j) = mod(i * j + 3 * i + 40, 17)
  forall (i = 0:n, j = 0:n) big(i, j) = mod(i * i + j, 19)
  coarse = 1
  small = 2
  forall (i = 1:m, j = 1:m)
    coarse(i, j) = fine(2 * i - 1, 2 * j) + 2 * fine(2 * i, 2 * j - 1) + 3 * fine(2 * i + 1, 2 * j + 1)
    small(i, j) = big(2 * i, 2 * j) - big(2 * i + 1, 2 * j - 2)
  end forall
  forall (i = -1:n, j = 0:n) fine(i, j) = fine(i, j) + coarse(i / 2, j / 2) - 2 * coarse((i + 1) / 2, (j + 1) / 2)
  big(1:n:2, 0:n:2) = small(0:m, 1:)
  big(0:n:3, 1) = small(3:20, 4)
  do j = 0, n
    do i = j + 2, n
      fine(i, j) = fine(i, j) + 100
    end do
    do i = max(0, j - 3), min(n, j + 5)
      big(i, j) = 2 * big(i, j)
    end do
  end do
  forall (i = 0:n) big(i, i) = -i
  forall (i = 0:n) fine(n - i, i) = i
  print '(28f6.0)', fine, coarse
  print '(27i4)', big, small
end program
